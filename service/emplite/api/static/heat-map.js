// Each word with its probability. The words of one span share an outline, and below
// them the spans stand by the reason why they were picked.
import { byId, element, percent } from "./page.js";
import { REASONS } from "./wording.js";

function tile({ text, probability, selected, skipped }) {
  const item = element(
    "li",
    { className: selected ? "selected" : skipped ? "skipped" : "" },
    element(selected ? "strong" : "span", { className: "word" }, text),
    element("span", { className: "share" }, skipped ? "skipped" : percent(probability)),
  );
  if (!skipped) item.style.setProperty("--heat", percent(probability));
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
  const lines = Object.entries(REASONS).flatMap(([reason, wording]) => {
    const texts = spans.filter((span) => span.reason === reason).map((span) => span.text);
    return texts.length ? element("li", {}, `${wording}: `, element("strong", {}, texts.join(" · "))) : [];
  });
  byId("reasons").replaceChildren(...lines);
}
