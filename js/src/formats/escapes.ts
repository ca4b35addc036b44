/** Keep the user's text as text in HTML and XML. */

export const FORBIDDEN_IN_XML = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g;

export function escapeAngles(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function escapeHtml(text: string): string {
  const escaped = escapeAngles(text).replaceAll('"', "&quot;").replaceAll("'", "&#x27;");
  return escaped.replaceAll("\r", "&#13;"); // a parser would turn it into a line feed
}

export function escapeXml(text: string): string {
  return escapeAngles(text).replace(FORBIDDEN_IN_XML, " ").replaceAll("\r", "&#13;");
}
