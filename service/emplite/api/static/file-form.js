// The form of a file: its type, and the fields that this type has.
import { byId, element } from "./page.js";

const [form, type, column] = ["file-form", "file-type", "column"].map(byId);
const types = [...type.options].filter((option) => option.value);

export const TYPE_NAMES = types.map((option) => option.text).join(", ");
export const EXTENSIONS = types.map((option) => option.dataset.extensions).join();

export const splitName = (name) => name.match(/^(.*?)(\.[^.]*)?$/s).slice(1);

/** The named fields, as options of the API. For captions, `to` is always there. */
export function readFields() {
  const fields = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
  if (!byId("captions").hidden) fields.to ??= type.value === "whisper" ? "srt" : type.value;
  return fields;
}

export function showFieldsOfType() {
  const showOnlyFor = (attribute, value) => {
    for (const part of form.querySelectorAll(`[${attribute}]`)) {
      part.hidden = (part.control ?? part).disabled = !part.matches(`[${attribute}~="${value}"]`);
    }
  };
  showOnlyFor("data-types", type.value);
  showOnlyFor("data-outputs", readFields().to);
}

export function offerColumns(names) {
  const [chosen, choices] = [column.value, [...new Set(names)].filter((name) => name.trim())];
  const options = choices.map((value) => element("option", { value, selected: value === chosen }, value));
  column.replaceChildren(...(choices.length === 1 ? [] : [new Option("Choose…", "")]), ...options);
}

/** The caption options stay, since an editor has many clips of one look. */
export function startForm(name) {
  const extension = splitName(name.toLowerCase())[1];
  type.value = types.find(({ dataset }) => dataset.extensions.split(",").includes(extension))?.value ?? "";
  byId("encoding").value = "";
  byId("file-name").textContent = name;
  offerColumns([]);
  showFieldsOfType();
}
