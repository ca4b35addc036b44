// A dropped or chosen file: its marks are listed for review, and the ticked ones are downloaded.
import { acceptDrops } from "./drop.js";
import { EXTENSIONS, offerColumns, readFields, showFieldsOfType, splitName, startForm, TYPE_NAMES } from "./file-form.js";
import { readOptions } from "./options.js";
import { byId, element } from "./page.js";
import { showCues } from "./player.js";
import { readSkip, showChanges, tally } from "./review.js";
import { describeDocument, fetchInfo, markDocument } from "./service.js";
import { megabytes, reword } from "./wording.js";

const SLOW_MS = 5000;
const NEVER_PROSE = /^(image|audio|video)\/|pdf/;
const [form, picker, markButton, download] = ["file-form", "file", "mark", "download"].map(byId);

let file;
let listed; // the bytes, options and notes behind the list that is shown
let task = new AbortController();

function say(message, className = "") {
  Object.assign(byId("file-message"), { textContent: message, className });
}

/** Does one thing with the service, in place of the last. `step` returns what to say. */
async function attempt(failure, step) {
  task.abort();
  const { signal } = (task = new AbortController());
  const slow = setTimeout(() => signal.aborted || say("Still waiting for the service…"), SLOW_MS);
  const [message, className] = await step(signal).then(
    (message) => [message],
    (error) => [`${failure}: ${error.message}.`, "problem"],
  );
  clearTimeout(slow);
  if (signal.aborted) return;
  say(message, className);
  if (className && message.includes("Encoding")) byId("encoding").focus();
  if (className || !byId("review").contains(document.activeElement)) {
    byId("outcome").scrollIntoView({ block: "nearest" });
  }
}

/** Drops the result and any upload, so that nothing is left from another file or selection. */
function withdraw(message, className) {
  task.abort();
  showChanges([]);
  showCues("");
  [download.hidden, markButton.hidden] = [true, false];
  say(message, className);
}

async function readWithinLimit(type, signal) {
  // A browser reports an upload that is refused halfway as a lost connection.
  const { limits } = await fetchInfo(signal);
  const textLimit = ["pptx", "docx"].includes(type) ? Infinity : limits.max_document_text_bytes;
  const limit = Math.min(limits.max_document_bytes, textLimit);
  if (file.size > limit) {
    throw new Error(`the file has ${megabytes(file.size)}, which is over the limit of ${megabytes(limit)}`);
  }
  return file.arrayBuffer().catch(() => {
    throw new Error("the file cannot be read; if it has changed or moved, choose it again");
  });
}

async function propose(signal) {
  const { type, encoding } = readFields();
  if (!type) {
    const hint = form.hidden ? "" : ". If it is one of those under another name, choose that under Read as";
    throw new Error(`a file of this kind cannot be marked. These types can: ${TYPE_NAMES}${hint}`);
  }
  const bytes = await readWithinLimit(type, signal);
  if (type === "csv") {
    offerColumns((await describeDocument(bytes, { type, encoding, result: "columns" }, signal)).columns);
    if (!readFields().column) {
      byId("column").focus();
      return "Choose the column to mark, and press Mark.";
    }
  }
  const options = { ...readOptions(), ...readFields() };
  const listing = describeDocument(bytes, { ...options, result: "list" }, signal);
  const { changes, warnings } = await listing.catch((error) => {
    if (!error.message.startsWith("the list is over")) throw error;
    return { changes: [], warnings: [{ message: "The marks are too many to list; all are kept." }] };
  });
  listed = { bytes, options, notes: warnings.map(({ message }) => reword(message)) };
  showChanges(changes);
  download.hidden = false;
  if (document.activeElement === markButton) download.focus();
  markButton.hidden = true;
  return refresh(signal);
}

async function refresh(signal) {
  const { bytes, options, notes } = listed;
  const lines = [tally(), ...notes];
  if (options.to) {
    const { look, font, font_size, position, ...forAnyType } = options;
    await markDocument(bytes, { ...forAnyType, to: "vtt", skip: readSkip() }, signal)
      .then(async (vtt) => showCues(await vtt.text(), options))
      .catch((error) => lines.push(`No preview: ${error.message}.`));
  }
  return lines.join(" ").trim();
}

async function save(signal) {
  const { bytes, options } = listed;
  const [stem, extension = ""] = splitName(file.name);
  const name = `${stem}.bold${options.to && options.to !== options.type ? `.${options.to}` : extension}`;
  say(`Making ${name}…`);
  const href = URL.createObjectURL(await markDocument(bytes, { ...options, skip: readSkip() }, signal));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `${name} is downloaded.`;
}

function mark(event) {
  event?.preventDefault();
  withdraw("Marking…");
  attempt("Not marked", propose);
}

function take(files) {
  if (!files.length) return;
  file = files.length === 1 ? files[0] : undefined;
  form.hidden = !file || NEVER_PROSE.test(file.type);
  if (file) {
    startForm(file.name);
    mark();
  } else withdraw("Drop one file at a time.", "problem");
  byId("outcome").scrollIntoView({ block: "nearest" });
}

// A file can be large, so it is not sent again at every key.
function settingsChanged() {
  if (form.hidden) return;
  withdraw("Press Mark to use these settings.");
  showFieldsOfType();
}

acceptDrops(take);
byId("choose").addEventListener("click", () => picker.click());
picker.accept = EXTENSIONS;
picker.addEventListener("change", () => {
  take(picker.files);
  picker.value = ""; // or choosing the same file again would do nothing
});
for (const part of [form, byId("selection")]) part.addEventListener("input", settingsChanged);
byId("review").addEventListener("input", () => attempt("Not marked", refresh));
download.addEventListener("click", () => attempt("Not downloaded", save));
form.addEventListener("submit", mark);
