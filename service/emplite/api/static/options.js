// The controls of the selection, read as the options of the API.
import { recall, remember } from "./memory.js";
import { byId, percent } from "./page.js";

const [topM, density, threshold, model] = ["top-m", "density", "threshold", "model"].map(byId);

const unlessEmpty = (list) => (list.length ? list : undefined);

function lines(id) {
  const entries = byId(id).value.split("\n").map((line) => line.trim());
  return unlessEmpty(entries.filter(Boolean));
}

/** An option at its default is undefined, which leaves it out of a request. */
export function readOptions() {
  const preferred = byId("prefer").querySelectorAll(":checked");
  return {
    model: model.selectedIndex > 0 ? model.value : undefined,
    unit: byId("by-phrase").checked ? "phrase" : "word",
    top_m: topM.valueAsNumber || undefined,
    density: density.valueAsNumber || undefined,
    threshold: threshold.valueAsNumber || undefined,
    prefer: unlessEmpty(Array.from(preferred, (box) => box.value)),
    always: lines("always"),
    never: lines("never"),
    keep_together: lines("keep-together"),
  };
}

function label(slider, text) {
  slider.setAttribute("aria-valuetext", text);
  byId(`${slider.id}-value`).textContent = text;
}

export function labelOptions() {
  const options = readOptions();
  const unset = options.top_m || options.density || options.threshold ? "any" : "auto";
  label(topM, options.top_m ?? unset);
  label(density, options.density ? percent(options.density) : unset);
  label(threshold, options.threshold ? percent(options.threshold) : "none");
}

export function offerModels(models) {
  const chosen = model.value || recall("model");
  model.replaceChildren(...models.map(({ name }) => new Option(name, name, false, name === chosen)));
  byId("model-field").hidden = models.length < 2;
}

model.addEventListener("input", () => remember("model", model.value));

// A number and a density are two ways to say how much, and the service takes one of them.
topM.addEventListener("input", () => (density.value = 0));
density.addEventListener("input", () => (topM.value = 0));
