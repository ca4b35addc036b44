// The sample text, and the buttons that put in other examples.
import { byId, element } from "./page.js";

const EXAMPLES = {
  Advert: "Free ice cream and live music in Central Park this Friday",
  Quote: "Small steps, taken daily, become long journeys.",
  Notice: "Please do not feed the ducks",
  Slide: "This quarter\n• Revenue grew 40%\n• We launched the mobile app\n• We opened in Hong Kong",
  Chat: "I can't believe we actually won! 🎉",
};
const [text, restore] = ["text", "restore"].map(byId);

let ownText = "";

/** The sample is selected, so that typing replaces it. Text that is already there stays. */
export function offerSample() {
  if (text.value) return;
  text.value = EXAMPLES.Advert;
  text.select();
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
    if (text.value && !Object.values(EXAMPLES).includes(text.value)) ownText = text.value;
    replaceText(example);
    restore.hidden = !ownText;
    button.focus();
  });
  byId("examples").append(button);
}

// A phone has no key for undoing.
restore.addEventListener("click", () => replaceText(ownText));
text.addEventListener("input", () => {
  if (text.value === ownText) restore.hidden = true;
});
