// What the page says about a result, or about the lack of one.
import { byId, element, percent } from "./page.js";
import { Unavailable } from "./service.js";

const SKIPPED = "Links, addresses, placeholders and list numbers are never marked.";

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
  const notes = result.warnings.map((warning) => warning.message);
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
