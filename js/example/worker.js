import { Emphasizer } from "emplite";

const loading = Emphasizer.load();

self.onmessage = async ({ data: text }) => {
  try {
    const emphasizer = await loading;
    const { formatted, warnings } = await emphasizer.emphasize(text, { format: "html" });
    self.postMessage({ html: formatted, note: warnings[0]?.message });
  } catch (error) {
    self.postMessage({ html: "", note: `Not scored: ${error.message}.` });
  }
};
