// The model runs in a worker, so that loading it and scoring a long text never hold up typing.
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const [text, result, status] = ["text", "result", "status"].map((id) =>
  document.getElementById(id),
);

// One text is under way at a time. What was typed meanwhile is sent when its answer comes.
let sent;
function send() {
  if (sent !== undefined) return;
  sent = text.value;
  worker.postMessage(sent);
}

worker.onmessage = ({ data: { html, note } }) => {
  result.innerHTML = html; // safe: the `html` format escapes the text
  status.textContent = note || "Scored on this device. Your text is sent nowhere.";
  const outdated = sent !== text.value;
  sent = undefined;
  if (outdated) send();
};
worker.onerror = () => {
  status.textContent = "The model could not start. Reload the page to try again.";
};

text.addEventListener("input", send);
send();
