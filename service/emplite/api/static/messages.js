// What the page says about a result, or about the lack of one.
import { byId, element, percent } from "./page.js";
import { Unavailable } from "./service.js";
import { reword } from "./wording.js";

const SKIPPED = "Links, addresses, tags and list numbers are never marked.";
const LISTS = ["always", "never", "keep_together"];
const EDGE = "\0";

function whyNothingIsSelected({ text, words, request }) {
  if (!text.trim()) return "Type or paste some English text.";
  const candidates = words.filter((word) => !word.skipped);
  if (!candidates.length) return "There are no words to emphasise.";
  const best = Math.max(...candidates.map((word) => word.probability));
  if (best < request.threshold) {
    // Rounding up could name the threshold itself.
    const reached = percent(Math.floor(best * 100) / 100);
    return `No word reaches the threshold of ${percent(request.threshold)}. The best has ${reached}.`;
  }
  if (request.never) return "Nothing outside your Never list stands out enough to emphasise.";
  return "Nothing here stands out enough to emphasise.";
}

function notesOn(result) {
  const notes = result.warnings.map((warning) => reword(warning.message));
  if (!result.spans.length) notes.push(whyNothingIsSelected(result));
  if (result.words.some((word) => word.skipped)) notes.push(SKIPPED);
  return notes;
}

function problemWith({ error, slow }) {
  if (error instanceof Unavailable) return `Not scored: ${error.message}. Trying again…`;
  if (slow) return "The service is slow to answer. Still waiting…";
  return error && `Not scored: ${error.message}.`;
}

export function showMessages(state) {
  const problem = problemWith(state);
  const lines = problem ? [problem] : state.result ? notesOn(state.result) : [];
  // A screen reader would read out an unchanged message at every key.
  if (byId("message").textContent === lines.join("")) return;
  const className = problem ? "problem" : "";
  byId("message").replaceChildren(...lines.map((line) => element("p", { className }, line)));
}

/** As the service compares: without case, accents, spaces or commas. */
const squash = (text) =>
  text.normalize("NFKD").toUpperCase().replace(/[\p{M}\p{Cf}\s,]/gu, "").replace(/[‘’]/g, "'");

/** The entries of the user's own lists that stand nowhere in the text. */
function unmatched({ text, words, request }) {
  const edges = [0, ...words.flatMap(({ start, end }) => [start, end])];
  const parted = edges.map((edge, index) => squash(text.slice(edge, edges[index + 1]))).join(EDGE);
  const isInText = (entry) => {
    const letters = [...squash(entry).replace(/^\p{P}+|\p{P}+$/gu, "")];
    const spelling = letters.map((letter) => `\\u{${letter.codePointAt(0).toString(16)}}`).join(`${EDGE}*`);
    return letters.length && RegExp(`${EDGE}\\p{P}?${spelling}(\\p{P}S?)?${EDGE}`, "u").test(parted);
  };
  return LISTS.flatMap((list) => (request[list] ?? []).filter((entry) => !isInText(entry)));
}

export function showRules(result) {
  const total = LISTS.flatMap((list) => result.request[list] ?? []).length;
  const missing = unmatched(result);
  // The rules apply while they are folded away too.
  const share = missing.length ? `${total - missing.length} of ${total}` : total;
  byId("rule-count").textContent = total ? `${share} in use` : "";
  const names = missing.slice(0, 5).map((entry) => `“${entry}”`).join(", ") + (missing[5] ? " and others" : "");
  const hint = missing.some((entry) => /[,;]/.test(entry)) ? " Put each entry on a line of its own." : "";
  byId("rule-note").textContent = missing.length ? `${names} matched nothing in your text.${hint}` : "";
}
