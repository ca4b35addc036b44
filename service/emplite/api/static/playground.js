// The user's text enters the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const [text, topM, threshold, format, key] = ["text", "top-m", "threshold", "format", "key"].map(byId);
const TYPING_PAUSE_MS = 40;

let latestRequest = 0;
let typingTimer;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function requestBody() {
  return {
    text: text.value,
    top_m: topM.valueAsNumber || undefined,
    threshold: threshold.valueAsNumber || undefined,
    format: format.value === "curl" ? undefined : format.value,
  };
}

function curlCommand(body) {
  const quoted = (value) => `'${value.replaceAll("'", "'\\''")}'`;
  return [
    `curl ${quoted(new URL("emphasize", location.href).href)}`,
    "-H 'Content-Type: application/json'",
    ...(byId("key-field").hidden ? [] : ['-H "Authorization: Bearer $EMPLITE_API_KEY"']),
    `-d ${quoted(JSON.stringify(body))}`,
  ].join(" \\\n  ");
}

async function score(body) {
  const headers = { "Content-Type": "application/json" };
  const secret = key.value.trim();
  if (/[^!-~]/.test(secret)) throw new Error("a key has only ASCII characters and no spaces");
  if (secret) headers.Authorization = `Bearer ${secret}`;
  const response = await fetch("emphasize?offsets=utf16", {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("the service cannot be reached");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.status === 401) {
    byId("key-field").hidden = false;
    throw new Error(secret ? "that key is wrong" : "this service needs its API key");
  }
  if (!answer.words) throw new Error(answer.detail ?? `the answer was HTTP ${response.status}`);
  return answer;
}

function showPoster({ text, spans }) {
  const nodes = [];
  let position = 0;
  for (const { start, end } of spans) {
    nodes.push(text.slice(position, start), element("strong", "", text.slice(start, end)));
    position = end;
  }
  byId("poster").replaceChildren(...nodes, text.slice(position));
  byId("poster").className = text.length > 200 ? "long" : text.length > 70 ? "medium" : "";
}

function showHeatMap({ words }) {
  byId("heat-map").replaceChildren(
    ...words.map((word) => {
      const item = element(
        "li",
        word.selected ? "selected" : "",
        element(word.selected ? "strong" : "span", "word", word.text),
        element("span", "share", `${Math.round(word.probability * 100)}%`),
      );
      item.style.setProperty("--heat", word.probability);
      return item;
    }),
  );
}

function show(result, output, message) {
  showPoster(result);
  showHeatMap(result);
  byId("output").textContent = output;
  byId("copy").textContent = "Copy";
  byId("message").textContent = message;
}

function showSliders() {
  const labels = [
    [topM, topM.valueAsNumber || (threshold.valueAsNumber ? "all" : "auto")],
    [threshold, threshold.valueAsNumber ? `${Math.round(threshold.value * 100)}%` : "none"],
  ];
  for (const [slider, label] of labels) {
    slider.setAttribute("aria-valuetext", label);
    byId(`${slider.id}-value`).textContent = label;
  }
}

async function update() {
  const request = ++latestRequest;
  const body = requestBody();
  let view;
  try {
    const result = await score(body);
    const warnings = result.warnings.map((warning) => warning.message).join(" ");
    view = [result, result.formatted ?? curlCommand(body), warnings];
  } catch (error) {
    view = [{ text: "", spans: [], words: [] }, "", `Not scored: ${error.message}.`];
  }
  if (request === latestRequest) show(...view); // replies can arrive out of order
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("output").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    // Pages on plain HTTP have no clipboard, except on localhost.
    getSelection().selectAllChildren(byId("output"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

async function describeService() {
  const { model, key_required } = await (await fetch("info")).json();
  const megabytes = (model.bundle_size_bytes / 1e6).toFixed(1);
  byId("about").textContent = `${model.name} · ${megabytes} MB · one CPU thread · your text is not stored`;
  if (key_required) byId("key-field").hidden = false;
}

for (const control of [text, topM, threshold, format, key]) {
  control.addEventListener("input", () => {
    showSliders();
    clearTimeout(typingTimer);
    typingTimer = setTimeout(update, TYPING_PAUSE_MS);
  });
}
for (const example of byId("examples").children) {
  example.addEventListener("click", () => {
    text.value = example.value;
    update();
  });
}
byId("copy").addEventListener("click", copy);

showSliders();
describeService().catch(() => {}).then(update); // `update` reports a service that is down
