// JavaScript indexes strings in UTF-16 units, so ask for those. An emoji then shifts nothing.
// Usage: node utf16_offsets.mjs http://127.0.0.1:8000 "🔥🔥 Huge sale this week"
const [url, text] = process.argv.slice(2);

const response = await fetch(`${url}/emphasize`, {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify({ text, offsets: "utf16" }),
});
const result = await response.json();
if (!response.ok) throw new Error(result.detail);

for (const { start, end } of result.spans) {
  console.log(text.slice(start, end)); // or hand start and end to your editor's range API
}
