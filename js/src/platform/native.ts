/** React Native: the app brings the files and the runtime. */

export { gunzipSync as gunzip } from "fflate";

export function locate(): never {
  throw new Error("in React Native, `model` must be the contents of the bundle's files");
}

export const read = locate;

export function defaultRuntime(): never {
  throw new Error("in React Native, give onnxruntime-react-native as `runtime`");
}
