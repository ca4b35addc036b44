// Calls to the service. Every address is relative, so that the page works under a path prefix.
import { byId } from "./page.js";

const TEXT_TIMEOUT_SECONDS = 10;
const FILE_TIMEOUT_SECONDS = 300;
const PASSING_STATUSES = [408, 429, 502, 503, 504];
const FOREIGN_ANSWER = "the answer is not EmpLite's"; // such as a proxy's sign-in page

/** A failure that may pass by itself, so that the same request is worth sending again. */
export class Unavailable extends Error {}

export const needsKey = () => !byId("key-field").hidden;

function authorization() {
  const key = byId("key").value.trim();
  if (/[^!-~]/.test(key)) throw new Error("an API key has only ASCII characters and no spaces");
  return key ? { Authorization: `Bearer ${key}` } : {};
}

async function refusal(status, body) {
  if (status === 401) {
    byId("key-field").hidden = false;
    return new Error(byId("key").value ? "that API key is wrong" : "this service needs its API key");
  }
  // A proxy's own errors are not JSON.
  const { detail } = await body.text().then(JSON.parse).catch(() => ({}));
  const passing = PASSING_STATUSES.includes(status);
  const cause = passing ? "the service is unavailable" : "the request was refused";
  return new (passing ? Unavailable : Error)(detail?.replaceAll("`", "") ?? `${cause} (HTTP ${status})`);
}

/** The answer's headers, and its body as a Blob. */
async function call(address, request, seconds = TEXT_TIMEOUT_SECONDS) {
  const timeout = AbortSignal.timeout(seconds * 1000);
  const signal = request.signal ? AbortSignal.any([request.signal, timeout]) : timeout;
  let response, body;
  try {
    response = await fetch(address, { ...request, signal });
    body = await response.blob();
  } catch {
    const cause = timeout.aborted ? `gave no answer in ${seconds} seconds` : "cannot be reached";
    throw new Unavailable(`the service ${cause}`);
  }
  if (!response.ok) throw await refusal(response.status, body);
  return { headers: response.headers, body };
}

async function callForJson(address, request = {}) {
  const { body } = await call(address, request);
  if (!body.type.startsWith("application/json")) throw new Unavailable(FOREIGN_ANSWER);
  return JSON.parse(await body.text());
}

export const fetchInfo = () => callForJson("info");

export async function emphasize(fields) {
  return callForJson("emphasize?offsets=utf16", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...authorization() },
    body: JSON.stringify(fields),
  });
}

export async function markDocument(bytes, options, signal) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(options)) {
    for (const item of [value ?? []].flat()) query.append(name, item);
  }
  const headers = { "Content-Type": "application/octet-stream", ...authorization() };
  const request = { method: "POST", headers, body: bytes, signal };
  const answer = await call(`emphasize/document?${query}`, request, FILE_TIMEOUT_SECONDS);
  if (!answer.headers.has("EmpLite-Marks")) throw new Unavailable(FOREIGN_ANSWER);
  return {
    marked: answer.body,
    marks: Number(answer.headers.get("EmpLite-Marks")),
    warnings: JSON.parse(answer.headers.get("EmpLite-Warnings")) ?? [],
  };
}
