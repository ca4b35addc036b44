"""Time the JavaScript library in Chromium. Build it first: cd js && npm ci && npm run build"""

import argparse
import gzip
import json
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Browser, sync_playwright

from benchmarks.processes import find_tool

JS = Path(__file__).parents[1] / "js"
QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"
TIMED_CALLS = """async (texts) => {
  const time = async (work) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  let emphasizer;
  const load = await time(async () => {
    emphasizer = await (await import("emplite")).Emphasizer.load();
  });
  const calls = [];
  for (const text of texts) {
    calls.push(await time(() => emphasizer.emphasize(text, { format: "html" })));
  }
  return [load, calls];
}"""


def import_map(package: str) -> str:
    """What a page needs to import the library with no bundler."""
    imports = {
        "emplite": f"{package}/dist/index.js",
        "#platform": f"{package}/dist/platform/web.js",
        "onnxruntime-web/wasm": "/node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs",
        "@noble/hashes/": "/node_modules/@noble/hashes/",
        "entities/decode": "/node_modules/entities/dist/decode.js",
    }
    return f'<script type="importmap">{json.dumps({"imports": imports})}</script>'


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Serve a folder's files on loopback, and yield its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def timed_visit(
    browser: Browser, url: str, texts: list[str], slowdown: int
) -> tuple[float, list[float]]:
    """Milliseconds to load, and for each text, in a new page with an empty cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        page.set_content(import_map(""))
        # The slowdown reaches only a page's own thread, so the library runs there.
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        load, calls = page.evaluate(TIMED_CALLS, texts)
        return load, calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, help="the pool, as .tsv.gz")
    parser.add_argument("--count", type=int, default=200, help="texts in each visit")
    parser.add_argument("--visits", type=int, default=5)
    arguments = parser.parse_args()
    with gzip.open(arguments.texts, "rt", encoding="utf-8") as pool:
        lines = [line.rstrip("\n").split("\t")[-1] for line in pool][1:]
    texts = random.Random(0).sample(lines, arguments.count)

    with serving(JS) as url, sync_playwright() as playwright:
        path = find_tool("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET.split())
        words = median(len(text.split()) for text in texts)
        print(f"Chromium {browser.version}; the median text has {words:.0f} words\n")
        print("| CPU | Load | First text | One text, median | 95th percentile |")
        print("|---|---|---|---|---|")
        for slowdown in (1, 4):
            visits = [timed_visit(browser, url, texts, slowdown) for _ in range(arguments.visits)]
            load = median(load for load, _ in visits)
            first = median(calls[0] for _, calls in visits)
            later = [call for _, calls in visits for call in calls[1:]]
            print(
                f"| slowed {slowdown}× | {load:.0f} ms | {first:.0f} ms "
                f"| {median(later):.1f} ms | {quantiles(later, n=20)[-1]:.1f} ms |"
            )


if __name__ == "__main__":
    main()
