// Calls to the service. Every address is relative, so that the page works under a path prefix.
import "./memory.js";
import { byId } from "./page.js";
import { reword } from "./wording.js";

const TEXT_TIMEOUT_SECONDS = 10;
const FILE_TIMEOUT_SECONDS = 300;
const PASSING_STATUSES = [408, 429, 502, 503, 504];
const FOREIGN_ANSWER = "the answer is not EmpLite's"; // such as a proxy's sign-in page

/** A failure that may pass by itself, so that the same request is worth sending again. */
export class Unavailable extends Error {}

byId("key-field").hidden = !byId("key").value;

export const needsKey = () => !byId("key-field").hidden;

function authorization() {
  const key = byId("key").value.trim();
  if (/[^!-~]/.test(key)) throw new Error("an API key has only ASCII characters and no spaces");
  return key ? { Authorization: `Bearer ${key}` } : {};
}

async function refusal(status, body) {
  if (status === 401) {
    byId("key-field").hidden = false;
    return new Error(byId("key").value ? "that API key is wrong" : "this service needs its API key, under your text");
  }
  // A proxy's own errors are not JSON.
  const { detail } = await body.text().then(JSON.parse).catch(() => ({}));
  const passing = PASSING_STATUSES.includes(status);
  const failed = status >= 500 && !passing;
  const cause = passing ? "the service is unavailable" : failed ? "the service failed" : "the request was refused";
  const message = typeof detail === "string" && !failed ? reword(detail) : `${cause} (HTTP ${status})`;
  return new (passing ? Unavailable : Error)(message);
}

/** The answer's headers, and its body as a Blob. */
async function call(address, { type, ...request }, seconds = TEXT_TIMEOUT_SECONDS) {
  const post = type && { method: "POST", headers: { "Content-Type": type, ...authorization() } };
  const timeout = AbortSignal.timeout(seconds * 1000);
  const signal = request.signal ? AbortSignal.any([request.signal, timeout]) : timeout;
  let response, body;
  try {
    response = await fetch(address, { ...request, ...post, signal });
    body = await response.blob();
  } catch {
    const cause = timeout.aborted ? `gave no answer in ${seconds} seconds` : "cannot be reached";
    throw new Unavailable(`the service ${cause}`);
  }
  if (!response.ok) throw await refusal(response.status, body);
  return { headers: response.headers, body };
}

async function jsonOf(answer) {
  const { body } = await answer;
  if (!body.type.startsWith("application/json")) throw new Unavailable(FOREIGN_ANSWER);
  return JSON.parse(await body.text());
}

export const fetchInfo = (signal) => jsonOf(call("info", { signal }));
export const emphasize = (fields) =>
  jsonOf(call("emphasize?offsets=utf16", { type: "application/json", body: JSON.stringify(fields) }));

function sendDocument(bytes, options, signal) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(options)) {
    for (const item of [value ?? []].flat()) query.append(name, item);
  }
  const request = { type: "application/octet-stream", body: bytes, signal };
  return call(`emphasize/document?${query}`, request, FILE_TIMEOUT_SECONDS);
}

/** The list of a file's marks, or of its columns, as `options.result` says. */
export const describeDocument = (...request) => jsonOf(sendDocument(...request));

export async function markDocument(...request) {
  const { headers, body } = await sendDocument(...request);
  if (!headers.has("EmpLite-Marks")) throw new Unavailable(FOREIGN_ANSWER);
  return body;
}
