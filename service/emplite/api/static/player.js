// Plays WebVTT cues in an empty frame, in about the look that the captions will have.
import { byId, element } from "./page.js";

const CUE = /^([\d:.]+) --> ([\d:.]+).*\n((?:.+\n?)+)/gm;
const [frame, play, seek] = ["frame", "play", "seek"].map(byId);

let cues = [];
let timer;

const seconds = (time) => time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);

/** The browser reads the cue's markup, and lets through only bold, italics and the like. */
function draw({ start, text }, now) {
  const line = element("span", {}, new VTTCue(0, 1, text).getCueAsHTML());
  const walker = document.createTreeWalker(line, ~NodeFilter.SHOW_ELEMENT);
  const unspoken = [];
  for (let node, from = start; (node = walker.nextNode()); ) {
    if (node.nodeName === "timestamp") from = seconds(node.data);
    else if (from > now) unspoken.push(node);
  }
  for (const node of unspoken) node.replaceWith(element("span", { className: "unspoken" }, node.data));
  return element("p", { dir: "auto" }, line);
}

function showAt(now) {
  seek.value = now;
  byId("clock").textContent = `${Math.floor(now / 60)}:${String(Math.floor(now % 60)).padStart(2, 0)}`;
  const showing = cues.filter(({ start, end }) => start <= now && now < end);
  frame.replaceChildren(...showing.map((cue) => draw(cue, now)));
}

function setPlaying(playing) {
  clearInterval(timer);
  play.textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  const from = seek.valueAsNumber < seek.max ? seek.valueAsNumber : cues[0].start;
  const started = performance.now();
  timer = setInterval(() => {
    const now = from + (performance.now() - started) / 1000;
    showAt(Math.min(now, seek.max));
    if (now >= seek.max) setPlaying(false);
  }, 30);
}

/** With no cues the player is put away. New cues in an open player keep its place. */
export function showCues(vtt, { to, cue_words, look, position, font, font_size, color } = {}) {
  const found = vtt.replace(/\r\n?/g, "\n").matchAll(CUE);
  cues = Array.from(found, ([, start, end, text]) => ({ start: seconds(start), end: seconds(end), text }));
  const wasOpen = !byId("player").hidden;
  byId("player").hidden = !cues.length;
  if (!cues.length) return setPlaying(false);
  look ??= to === "ass" && cue_words ? "outline" : "plain";
  frame.className = `${look} ${position ?? "bottom"} ${cue_words ? "upright" : ""}`;
  frame.style.fontFamily = `${JSON.stringify(font ?? "Arial")}, sans-serif`;
  frame.style.setProperty("--size", font_size ?? (cue_words ? 100 : 64));
  frame.style.setProperty("--mark", color ?? (look === "plain" ? "#fff" : "#ffd166"));
  seek.max = cues.reduce((latest, cue) => Math.max(latest, cue.end), 0);
  showAt(wasOpen ? seek.valueAsNumber : cues[0].start);
}

play.addEventListener("click", () => setPlaying(play.textContent === "Play"));
seek.addEventListener("input", () => {
  setPlaying(false);
  showAt(seek.valueAsNumber);
});
