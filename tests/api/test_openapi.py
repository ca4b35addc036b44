import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from tests.support import run, tool

QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance,unsupported_method"
    )
    command = Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40", "--no-color"]
    output = run(*command, *options, "--phases", "examples,coverage,fuzzing", cwd=tmp_path)
    assert "Tested: 7" in output


def test_every_example_works_when_it_is_tried_on_the_page(server):
    """In a browser, because the page adds what it finds in the parameters to each request."""
    paths = server.client.get("/openapi.json").json()["paths"]
    tried = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=QUIET.split())
        page = browser.new_page()
        page.goto(f"{server.url}/docs")
        for path, methods in paths.items():
            ((method, operation),) = methods.items()
            block = page.locator(f"#operations-default-{operation['operationId']}")
            block.locator(".opblock-summary-control").click()
            block.get_by_role("button", name="Try it out").click()
            bodies = operation.get("requestBody", {}).get("content", {None: {}})
            for media_type, body in bodies.items():
                if media_type == "application/octet-stream":
                    continue  # it asks for a file, and has no example
                if media_type:
                    block.get_by_label("Request content type").select_option(media_type)
                for name in body.get("examples", [None]):
                    if name:
                        block.locator(".examples-select select").first.select_option(name)
                    with page.expect_response(f"{server.url}{path}*") as sent:
                        block.get_by_role("button", name="Execute").click()
                    assert sent.value.request.method == method.upper()
                    tried[path, media_type, name] = sent.value.status
                    if name:
                        assert sent.value.request.post_data_json == body["examples"][name]["value"]
            block.locator(".opblock-summary-control").click()
    assert set(tried.values()) == {200}, tried
    assert ("/emphasize", "application/json", "own markers") in tried
