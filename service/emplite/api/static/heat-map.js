// Each word with its probability. The words of one span share an outline.
import { byId, element, percent } from "./page.js";

function tile({ text, probability, selected, skipped }) {
  const item = element(
    "li",
    { className: selected ? "selected" : skipped ? "skipped" : "" },
    element(selected ? "strong" : "span", { className: "word" }, text),
    element("span", { className: "share" }, skipped ? "skipped" : percent(probability)),
  );
  if (!skipped) item.style.setProperty("--heat", probability);
  return item;
}

export function showHeatMap({ words, spans }) {
  const spanEnds = new Set(spans.map((span) => span.end));
  const tiles = words.map((word) => {
    const item = tile(word);
    item.classList.toggle("continues", word.selected && !spanEnds.has(word.end));
    return item;
  });
  byId("heat-map").replaceChildren(...tiles);
}
