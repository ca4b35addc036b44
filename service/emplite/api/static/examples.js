// The sample text, and the buttons that put in other examples.
import { recall, remember } from "./memory.js";
import { byId, element } from "./page.js";

const EXAMPLES = {
  Advert: "Free ice cream and live music in Central Park this Friday",
  Quote: "Small steps, taken daily, become long journeys.",
  Notice: "Please do not feed the ducks",
  Slide: "This quarter\n• Revenue grew 40%\n• We launched the mobile app\n• We opened in Hong Kong",
  Chat: "I can't believe we actually won! 🎉",
};
const [text, restore] = ["text", "restore"].map(byId);

let drafts = []; // the user's own texts that were replaced, the latest last

const ownText = () => (text.value && !Object.values(EXAMPLES).includes(text.value) ? [text.value] : []);

function keepDrafts(texts) {
  drafts = texts.filter((draft) => draft !== text.value);
  remember("drafts", drafts);
  restore.hidden = !drafts.length;
}

/** The sample is selected, so that typing replaces it. Text that is already there stays. */
export function offerSample() {
  text.value ||= EXAMPLES.Advert;
  if (text.value === EXAMPLES.Advert) text.select();
  keepDrafts(recall("drafts") ?? []);
}

function replaceText(replacement) {
  text.focus({ preventScroll: true });
  text.select();
  // Setting `value` would empty the browser's undo history, and no newer API keeps it.
  document.execCommand("insertText", false, replacement);
}

for (const [name, example] of Object.entries(EXAMPLES)) {
  const button = element("button", { type: "button" }, name);
  button.addEventListener("click", () => {
    drafts.push(...ownText());
    replaceText(example);
    button.focus();
  });
  restore.before(button);
}

// A phone has no key for undoing. The text that this replaces can be restored in its turn.
restore.addEventListener("click", () => {
  drafts.unshift(...ownText());
  replaceText(drafts.at(-1));
});
text.addEventListener("input", () => keepDrafts(drafts));
