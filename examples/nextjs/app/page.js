"use client";
// Scores in the browser: the text goes nowhere.
import { Emphasizer } from "emplite";
import { useEffect, useState } from "react";

let loading; // one model for the page, loaded in the browser only

export default function Page() {
  const [text, setText] = useState("Fresh bread every morning, baked in San Francisco");
  const [html, setHtml] = useState("");
  const [problem, setProblem] = useState("");

  useEffect(() => {
    loading ??= Emphasizer.load();
    let isLatest = true;
    const show = (html, problem) => {
      if (!isLatest) return;
      setHtml(html);
      setProblem(problem);
    };
    loading
      .then((emphasizer) => emphasizer.emphasize(text, { format: "html" }))
      .then(
        (result) => show(result.formatted, ""),
        (error) => show("", error.message),
      );
    return () => {
      isLatest = false;
    };
  }, [text]);

  return (
    <main>
      <label>
        Your text <input value={text} onChange={(event) => setText(event.target.value)} size={60} />
      </label>
      {/* The html format escapes the text. */}
      <p id="result" dangerouslySetInnerHTML={{ __html: html }} />
      <p role="alert">{problem}</p>
    </main>
  );
}
