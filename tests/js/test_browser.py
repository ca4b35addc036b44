"""The packed library in real Chromium, at a phone's width."""

import os
import shutil
from subprocess import PIPE, Popen

import pytest
from benchmarks.browser import QUIET, import_map, serving
from benchmarks.processes import Server, free_port
from playwright.sync_api import expect, sync_playwright
from tests.js.node import JS, npm
from tests.support import run, tool

from emplite import Emphasizer

pytestmark = pytest.mark.full

VITE = JS / "node_modules" / ".bin" / "vite"
STORED_BUNDLE = JS.parent / "tests/service/model/stored_bundles/format-2"
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}
TEXT = "🔥 Rooms from €49 in Los Angeles"
LOAD_AND_SCORE = """async ([model, text]) => {
  const { Emphasizer } = await import("emplite");
  return Emphasizer.load(model ? { model } : {}).then(
    async (emphasizer) => (await emphasizer.emphasize(text, { format: "html" })).formatted,
    String,
  );
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def page(browser):
    with browser.new_context(**PHONE) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
        assert faults == []


@pytest.fixture(scope="module")
def example(project):
    """The example page's files, as the source of a user's own project."""
    return shutil.copytree(JS / "example", project, dirs_exist_ok=True)


@pytest.fixture(scope="module")
def site(project):
    shutil.copytree(STORED_BUNDLE, project / "own-model")
    (project / "plain.html").write_text(import_map("/node_modules/emplite"))
    with serving(project) as url:
        yield url


def wait_for_the_model(page):
    expect(page.get_by_role("status")).to_contain_text("Scored on this device", timeout=120_000)


def assert_typing_is_scored(page, emphasizer):
    page.get_by_label("Your text").clear()
    page.get_by_label("Your text").press_sequentially(TEXT)
    expect(page.locator("#result")).to_have_text(TEXT, timeout=30_000)
    spans = emphasizer.emphasize(TEXT).spans
    assert spans
    expect(page.locator("#result strong")).to_have_text([span.text for span in spans])


def test_the_built_example_scores_in_a_worker_while_offline(example, site, page, emphasizer):
    run(VITE, "build", "--base", "./", cwd=example)
    page.goto(f"{site}dist/")
    wait_for_the_model(page)
    page.context.set_offline(True)
    requests = []
    page.context.on("request", lambda sent: requests.append(sent.url))

    assert_typing_is_scored(page, emphasizer)
    markup = f'<img src=x onerror="alert(1)"> {"w" * 200}'
    page.get_by_label("Your text").fill(markup)
    expect(page.locator("#result")).to_have_text(markup)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_label("Your text").fill("a " * 5001)
    expect(page.get_by_role("status")).to_contain_text("the limit is 10,000")
    assert requests == []


def test_the_example_runs_under_the_development_server_of_vite(example, page, emphasizer):
    port = free_port()
    command = [VITE, "--host", "127.0.0.1", "--port", str(port), "--strictPort"]
    with Popen(command, cwd=example, stdin=PIPE, stdout=PIPE) as vite:
        try:
            assert any(b"127.0.0.1" in line for line in vite.stdout), "Vite did not start"
            page.goto(f"http://127.0.0.1:{port}/")
            wait_for_the_model(page)
            assert_typing_is_scored(page, emphasizer)
        finally:
            vite.terminate()


@pytest.mark.parametrize(("model", "folder"), [(None, None), ("own-model", STORED_BUNDLE)])
def test_a_page_needs_no_bundler(site, page, model, folder):
    page.goto(f"{site}plain.html")
    expected = Emphasizer(folder).emphasize(TEXT, format="html").formatted
    assert page.evaluate(LOAD_AND_SCORE, [model, TEXT]) == expected


def test_a_file_that_does_not_arrive_is_named(site, page):
    page.goto(f"{site}plain.html")
    missing = f"BundleError: cannot read {site}nowhere/manifest.json: the server answered"
    assert page.evaluate(LOAD_AND_SCORE, ["/nowhere/", TEXT]) == f"{missing} 404"
    page.route("**/nowhere/*", lambda route: route.fulfill(body="<!doctype html>"))
    assert page.evaluate(LOAD_AND_SCORE, ["/nowhere", TEXT]) == f"{missing} with a web page"
    page.route("**/*.wasm", lambda route: route.abort())
    refusal = page.evaluate(LOAD_AND_SCORE, ["own-model", TEXT])
    assert refusal.startswith("EmpLiteError: cannot start ONNX Runtime")


def test_next_js_needs_no_configuration(tarball, page, emphasizer, tmp_path, request):
    app = tmp_path / "app"
    ignored = shutil.ignore_patterns("node_modules", ".next", "package-lock.json")
    shutil.copytree(JS.parent / "examples" / "nextjs", app, ignore=ignored)
    request.addfinalizer(lambda: shutil.rmtree(app))  # pytest would keep hundreds of megabytes
    npm("install", "--ignore-scripts", "--prefer-offline", tarball, cwd=app)
    next_js, quiet = app / "node_modules" / ".bin" / "next", {"NEXT_TELEMETRY_DISABLED": "1"}
    run(next_js, "build", cwd=app, env=os.environ | quiet)

    port = free_port()
    command = [next_js, "start", app, "--hostname", "127.0.0.1", "--port", str(port)]
    with Server(command, port, "/", quiet) as server:
        spans = server.client.post("/api/emphasize", content=TEXT).json()["spans"]
        expected = [span.text for span in emphasizer.emphasize(TEXT).spans]
        assert [span["text"] for span in spans] == expected != []
        page.goto(server.url)
        expect(page.locator("#result strong").first).to_be_visible(timeout=120_000)
        assert_typing_is_scored(page, emphasizer)
