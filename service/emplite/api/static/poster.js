// The preview: the text with each span set by its level, in the largest type that fits.
import { byId, element } from "./page.js";

const SMALLEST_PX = 15;
const LARGEST_SHARE_OF_WIDTH = 0.1;
const HEIGHT_SHARE_OF_WIDTH = { poster: 0.52, page: 0.7 };
const LONGEST_POSTER = { characters: 200, lines: 3 };

const poster = byId("poster");

/** At the smallest size the preview grows, and only then may a word break. Nothing is cut off. */
function fit() {
  const width = poster.clientWidth;
  const layout = poster.classList.contains("page") ? "page" : "poster";
  const tooWide = () => poster.scrollWidth > width;
  const tooTall = () => poster.offsetHeight > width * HEIGHT_SHARE_OF_WIDTH[layout];
  poster.classList.remove("breakable");
  let [fits, fails] = [SMALLEST_PX, Math.ceil(width * LARGEST_SHARE_OF_WIDTH)];
  while (fails - fits > 1) {
    const size = Math.floor((fits + fails) / 2);
    poster.style.fontSize = `${size}px`;
    if (tooWide() || tooTall()) fails = size;
    else fits = size;
  }
  poster.style.fontSize = `${fits}px`;
  poster.classList.toggle("breakable", tooWide());
}

export function showPoster({ text, spans }) {
  const nodes = [];
  let position = 0;
  for (const { start, end, level } of spans) {
    const mark = element("strong", { title: `Level ${level}` }, text.slice(start, end));
    mark.dataset.level = level;
    nodes.push(text.slice(position, start), mark);
    position = end;
  }
  poster.replaceChildren(...nodes, text.slice(position));
  const lines = text.trim().split("\n").length;
  const isPage = text.length > LONGEST_POSTER.characters || lines > LONGEST_POSTER.lines;
  poster.classList.toggle("page", isPage);
  byId("levels").hidden = spans.length === 0;
  fit();
}

addEventListener("resize", fit);
