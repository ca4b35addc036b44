// The service speaks of fields and bytes. The page speaks of its own controls and of megabytes.
import { byId, percent } from "./page.js";

export const REASONS = {
  model: "Chosen by the model",
  always: "In your Always list",
  preferred: "Of a kind that you prefer",
  negation: "Kept with its negation",
  list: "Came with another item of its list",
};
const CONTROLS = { top_m: "How many", keep_together: "Keep together", cue_words: "Words in a cue", color: "Colour" };

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e5 ? 3 : 1)} MB`;
const typeName = (type) => [...byId("file-type")].find(({ value }) => value === type)?.text ?? type;
const controlName = (name) => CONTROLS[name] ?? name[0].toUpperCase() + name.slice(1).replace("_", " ");

const REWORDINGS = [
  [/name the file's `encoding`, such as [\w-]+/, "pick the right one in the Encoding list"],
  [/is (\w+), not (\w+); give its type as \w+/, (_, is, not) =>
    `is ${typeName(is)}, not ${typeName(not)}; choose ${typeName(is)} under Read as`],
  [/(?<=read as )\w+/, typeName],
  [/the body took over .*/, "the upload was too slow; check your connection"],
  [/the body is over/, "the text and its rules are over"],
  [/(\d[\d,]{4,}) bytes/g, (_, bytes) => megabytes(bytes.replaceAll(",", ""))],
  [/ \(max_\w+\)/, ""],
  [/(?<=threshold of )[\d.]*\d/, percent],
  [/`([a-z_]+)`/g, (_, name) => controlName(name)],
  [/`/g, ""],
];

export const reword = (message) => REWORDINGS.reduce((text, rule) => text.replace(...rule), message);
