// Joins the page's parts: an edit is scored, and its result is shown.
import { allowCopying, readFormat, showOutput } from "./copy.js";
import { offerSample } from "./examples.js";
import "./files.js";
import { showHeatMap } from "./heat-map.js";
import { keepUpToDate } from "./live.js";
import { showMessages, showRules } from "./messages.js";
import { labelOptions, offerModels, readOptions } from "./options.js";
import { byId } from "./page.js";
import { showPoster } from "./poster.js";
import { emphasize, fetchInfo } from "./service.js";
import { megabytes } from "./wording.js";

let shownResult = null;

async function load() {
  const text = byId("text").value;
  const request = { text, ...readOptions(), format: readFormat() };
  // The words that a threshold of 0 leaves out are those that the service never selects.
  const lowest = { text, unit: "word", threshold: 0, fields: ["words"] };
  const [result, everything] = await Promise.all([request, lowest].map(emphasize));
  const words = result.words.map((word, index) => ({
    ...word,
    skipped: !word.selected && !everything.words[index].selected,
  }));
  return { ...result, words, request };
}

async function describeService(name) {
  const { models } = await fetchInfo();
  const size = megabytes(models.find((model) => model.name === name).bundle_size_bytes);
  byId("about").textContent = `${name} · ${size} · the service stores none of your texts and files`;
  const before = readOptions().model;
  offerModels(models);
  if (readOptions().model !== before) update();
}

function show(state) {
  const { result, current, error, slow } = state;
  if (result !== shownResult) {
    for (const showPart of [showPoster, showHeatMap, showOutput, showRules]) showPart(result);
    // The footer can do without an answer; the next result asks again.
    if (result.model !== shownResult?.model || !byId("about").textContent) {
      describeService(result.model).catch(() => {});
    }
    shownResult = result;
  }
  const age = current || !result ? "current" : error || slow ? "old" : "updating";
  document.body.dataset.age = age;
  byId("age").textContent = { current: "", old: "Old result", updating: "Updating…" }[age];
  allowCopying(current && result.text.trim() !== "");
  showMessages(state);
}

const update = keepUpToDate({ load, show });

function edited() {
  labelOptions();
  update();
}

for (const id of ["input", "selection", "format"]) byId(id).addEventListener("input", edited);

// After Back, the browser fills in the controls again, later than this script runs.
addEventListener("pageshow", () => {
  offerSample();
  edited();
});
