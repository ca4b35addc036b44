// A file's marks, each in its context, with a box to untick.
import { byId, element, percent } from "./page.js";
import { REASONS } from "./wording.js";

const ROWS_AT_ONCE = 200;
const [list, more, all] = ["marks", "more-marks", "all-marks"].map(byId);

let changes = [];
let unticked = new Set();

function row({ number, place, text, context, start, end, probability, reason }) {
  const letters = [...context]; // the service counts code points
  const [before, after] = [letters.slice(0, start).join(""), letters.slice(end).join("")];
  const box = element("input", { type: "checkbox", value: number, checked: !unticked.has(number) });
  const words = element("span", { dir: "auto" }, before, element("mark", {}, text), after);
  const facts = element("small", {}, `${place} · ${REASONS[reason]} · ${percent(probability)}`);
  return element("li", {}, element("label", {}, box, words, facts));
}

function showMore() {
  list.append(...changes.slice(list.children.length, list.children.length + ROWS_AT_ONCE).map(row));
  more.hidden = list.children.length === changes.length;
}

export function showChanges(listed) {
  [changes, unticked] = [listed, new Set()];
  Object.assign(all, { checked: true, indeterminate: false });
  byId("review").hidden = !changes.length;
  list.replaceChildren();
  showMore();
}

export function tally() {
  const marks = `${changes.length.toLocaleString("en")} ${changes.length === 1 ? "mark" : "marks"}`;
  if (unticked.size) return `${(changes.length - unticked.size).toLocaleString("en")} of ${marks} kept.`;
  return changes.length ? `${marks}. Untick any that are wrong.` : "";
}

/** The option `skip`, in ranges, so that the address stays short. */
export function readSkip() {
  const numbers = [...unticked].sort((a, b) => a - b);
  const firsts = numbers.filter((number) => !unticked.has(number - 1));
  const lasts = numbers.filter((number) => !unticked.has(number + 1));
  return firsts.map((first, index) => `${first}-${lasts[index]}`).join() || undefined;
}

more.addEventListener("click", showMore);
list.addEventListener("input", ({ target }) => {
  unticked[target.checked ? "delete" : "add"](Number(target.value));
  all.checked = !unticked.size;
  all.indeterminate = unticked.size > 0 && unticked.size < changes.length;
});
all.addEventListener("input", () => {
  unticked = new Set(all.checked ? [] : changes.map((change) => change.number));
  for (const box of list.querySelectorAll("input")) box.checked = all.checked;
});
