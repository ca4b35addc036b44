// Joins the page's parts: an edit is scored, and its result is shown.
import { allowCopying, readFormat, showOutput } from "./copy.js";
import { offerSample } from "./examples.js";
import { showHeatMap } from "./heat-map.js";
import { keepUpToDate } from "./live.js";
import { showMessages } from "./messages.js";
import { labelOptions, readOptions } from "./options.js";
import { byId } from "./page.js";
import { showPoster } from "./poster.js";
import { emphasize, fetchInfo } from "./service.js";

let shownResult = null;

async function load() {
  const text = byId("text").value;
  const request = { text, ...readOptions(), format: readFormat() };
  // The words that a threshold of 0 leaves out are those that the service never selects.
  const [result, everything] = await Promise.all([request, { text, threshold: 0 }].map(emphasize));
  const words = result.words.map((word, index) => ({
    ...word,
    skipped: !word.selected && !everything.words[index].selected,
  }));
  return { ...result, words, request };
}

async function describeService() {
  const { model } = await fetchInfo();
  const megabytes = (model.bundle_size_bytes / 1e6).toFixed(1);
  byId("about").textContent = `${model.name} · ${megabytes} MB · your texts and files are not stored`;
}

function show(state) {
  const { result, current, error, slow } = state;
  if (result !== shownResult) {
    for (const showPart of [showPoster, showHeatMap, showOutput]) showPart(result);
    // The footer can do without an answer; the next result asks again.
    if (result.model !== shownResult?.model || !byId("about").textContent) {
      describeService().catch(() => {});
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
