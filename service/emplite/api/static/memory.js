// Keeps the text, the options and the key for the tab's life, so that a reload loses nothing.

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined; // storage can be blocked or full, and the page works without it
  }
}

export const recall = (name) => withStorage((storage) => JSON.parse(storage[location.pathname + name]));
export const remember = (name, value) =>
  withStorage((storage) => storage.setItem(location.pathname + name, JSON.stringify(value)));

const controls = document.querySelectorAll(":is(textarea, select, input):not([data-passing])");
const nameOf = (control) => control.id || control.name;
const stateOf = (control) => (/checkbox|radio/.test(control.type) ? "checked" : "value");

for (const control of controls) {
  const isTypedAlready = control.type === "textarea" && control.value;
  const saved = recall(nameOf(control));
  if (saved !== undefined && !isTypedAlready) control[stateOf(control)] = saved;
}

// One control can change another, so all are saved.
addEventListener("input", () => {
  for (const control of controls) remember(nameOf(control), control[stateOf(control)]);
});
