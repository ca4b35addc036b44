// The marked-up text, or the curl command that fetches it, and the Copy button.
import { byId } from "./page.js";
import { needsKey } from "./service.js";

const [format, output, button] = ["format", "output", "copy"].map(byId);

export const readFormat = () => (format.value === "curl" ? undefined : format.value);

function curlCommand(request) {
  const quoted = (value) => `'${value.replaceAll("'", "'\\''")}'`;
  return [
    `curl ${quoted(new URL("emphasize", location.href).href)}`,
    "-H 'Content-Type: application/json'",
    ...(needsKey() ? ['-H "Authorization: Bearer $EMPLITE_API_KEY"'] : []),
    `-d ${quoted(JSON.stringify(request))}`,
  ].join(" \\\n  ");
}

export function showOutput({ formatted, request }) {
  output.textContent = formatted ?? curlCommand(request);
  byId("key-hint").hidden = formatted !== undefined || !needsKey();
}

export function allowCopying(allowed) {
  button.disabled = !allowed;
  button.textContent = "Copy";
}

button.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(output.textContent);
    button.textContent = "Copied";
  } catch {
    // Pages on plain HTTP have no clipboard, except on localhost.
    getSelection().selectAllChildren(output);
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
});
