// Marks a dropped or chosen file, and offers the result for download.
import { acceptDrops } from "./drop.js";
import { readOptions } from "./options.js";
import { byId, element } from "./page.js";
import { fetchInfo, markDocument } from "./service.js";

const EXTENSIONS = {
  srt: [".srt"],
  vtt: [".vtt"],
  ass: [".ass", ".ssa"],
  whisper: [".json"],
  pptx: [".pptx", ".ppsx", ".potx", ".pptm"],
  markdown: [".md", ".markdown", ".mdx"],
  html: [".html", ".htm"],
  csv: [".csv", ".tsv"],
};
const HEADER_BYTES = 4096;
const SLOW_MS = 5000;

const [form, picker, type, column] = ["file-form", "file", "file-type", "column"].map(byId);
const [markButton, download] = ["mark", "download"].map(byId);

let file;
let upload = new AbortController();

const splitName = (name) => name.match(/^(.*?)(\.[^.]*)?$/s).slice(1);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function say(message, { problem = false } = {}) {
  Object.assign(byId("file-message"), { textContent: message, className: problem ? "problem" : "" });
}

/** Drops the result and any upload, so that no download is left from another file or selection. */
function withdraw() {
  upload.abort();
  upload = new AbortController();
  URL.revokeObjectURL(download.href);
  download.removeAttribute("href");
  download.hidden = true;
  markButton.hidden = false;
}

function showFieldsOfType() {
  for (const label of form.querySelectorAll("[data-types]")) {
    label.hidden = label.control.disabled = !label.dataset.types.split(" ").includes(type.value);
  }
}

/** Only suggestions: the service reads the header properly. */
async function suggestColumns() {
  const [header] = (await file.slice(0, HEADER_BYTES).text()).split(/[\r\n]/);
  const names = header.split(/[,;\t]/).map((name) => name.replaceAll('"', "").trim());
  const legible = names.filter((name) => /^[^\0\uFFFD]+$/.test(name)); // it may not be UTF-8
  byId("columns").replaceChildren(...legible.map((value) => element("option", { value })));
}

async function readWithinLimit(chosen) {
  // A browser reports an upload that is refused halfway as a lost connection.
  const { limits } = await fetchInfo();
  const textLimit = type.value === "pptx" ? Infinity : limits.max_document_text_bytes;
  const limit = Math.min(limits.max_document_bytes, textLimit);
  if (chosen.size > limit) {
    throw new Error(`the file has ${counted(chosen.size, "byte")}; the limit is ${counted(limit, "byte")}`);
  }
  return chosen.arrayBuffer().catch(() => {
    throw new Error("the file cannot be read; if it has changed or moved, choose it again");
  });
}

function offer({ marked, marks, warnings }, options) {
  const [stem, extension = ""] = splitName(file.name);
  download.download = `${stem}.bold${options.to ? `.${options.to}` : extension}`;
  download.href = URL.createObjectURL(marked);
  download.hidden = false;
  if (document.activeElement === markButton) download.focus();
  markButton.hidden = true;
  const outcome = `${download.download} is ready, with ${counted(marks, "mark")} added.`;
  say([outcome, ...warnings.map(({ message }) => message)].join(" "));
}

async function mark() {
  withdraw();
  const { signal } = upload;
  const fields = [...new FormData(form)].filter(([, value]) => value);
  const options = { ...readOptions(), ...Object.fromEntries(fields) };
  if (!options.type) return say("The name does not show what kind of file this is. Choose one.");
  if (options.type === "csv" && !options.column) return say("Name the column to mark.");
  say("Marking…");
  const slow = setTimeout(() => signal.aborted || say("Still waiting for the service…"), SLOW_MS);
  try {
    const answer = await markDocument(await readWithinLimit(file), options, signal);
    if (!signal.aborted) offer(answer, options);
  } catch (error) {
    if (!signal.aborted) say(`Not marked: ${error.message}.`, { problem: true });
  }
  clearTimeout(slow);
}

function take(files) {
  if (!files.length) return;
  file = files.length === 1 ? files[0] : undefined;
  form.hidden = !file;
  if (file) {
    const extension = splitName(file.name.toLowerCase())[1];
    form.reset();
    type.value = Object.keys(EXTENSIONS).find((name) => EXTENSIONS[name].includes(extension)) ?? "";
    byId("file-name").textContent = file.name;
    showFieldsOfType();
    suggestColumns().catch(() => {}); // `mark` reports a file that cannot be read
    mark();
    ({ "": type, csv: column })[type.value]?.focus();
  } else {
    withdraw();
    say("Drop one file at a time.", { problem: true });
  }
  byId("documents").scrollIntoView({ block: "nearest" });
}

// A file can be large, so it is not sent again at every key.
function settingsChanged() {
  if (!file) return;
  withdraw();
  showFieldsOfType();
  say("Press Mark to use these settings.");
}

acceptDrops(take);
byId("choose").addEventListener("click", () => picker.click());
picker.accept = Object.values(EXTENSIONS).flat().join();
picker.addEventListener("change", () => {
  take(picker.files);
  picker.value = ""; // or choosing the same file again would do nothing
});
for (const part of [form, byId("selection")]) part.addEventListener("input", settingsChanged);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  mark();
});
