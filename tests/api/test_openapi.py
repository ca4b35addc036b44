import sys
from pathlib import Path

import pytest
from benchmarks.processes import ROOT
from tests.support import run, tool, unavailable

QUIET = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


pytestmark = pytest.mark.full


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance,unsupported_method"
    )
    command = Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40", "--no-color"]
    output = run(*command, *options, "--phases", "examples,coverage,fuzzing", cwd=tmp_path)
    assert "Tested: 7" in output


CLIENT = """
import type { paths } from "./schema";

type Json<T> = T extends { content: { "application/json": infer Shape } } ? Shape : never;
type One = paths["/emphasize"]["post"];
type Request = Json<One["requestBody"]>;

export const alone: Request = { text: "Hello" };
export const options: Request = { words: ["Hello"], fields: ["spans"], top_m: 1 };
export const batch: Json<paths["/emphasize/batch"]["post"]["requestBody"]> = { texts: ["Hello"] };
export const query: paths["/emphasize/document"]["post"]["parameters"]["query"] = { type: "srt" };
export const start = (answer: Json<One["responses"][200]>) => answer.spans?.[0]?.start.toFixed();
// @ts-expect-error: so the types above are not `any`
export const wrong: Request = { text: "Hello", format: "bold" };
"""


def test_a_generated_typescript_client_needs_only_the_text(client, tmp_path):
    tool("node")
    programs = ROOT / "js" / "node_modules" / ".bin"
    if not programs.is_dir():
        unavailable("npm ci in js/")
    (tmp_path / "openapi.json").write_bytes(client.get("/openapi.json").content)
    (tmp_path / "client.ts").write_text(CLIENT)
    run(programs / "openapi-typescript", "openapi.json", "-o", "schema.d.ts", cwd=tmp_path)
    run(programs / "tsc", "--strict", "--noEmit", "--lib", "es2022", "client.ts", cwd=tmp_path)


def test_the_examples_work_when_they_are_tried_on_the_page(server):
    """In a browser, because the page adds what it finds in the parameters to each request."""
    from playwright.sync_api import sync_playwright

    paths = server.client.get("/openapi.json").json()["paths"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=QUIET.split())
        page = browser.new_page()
        page.goto(f"{server.url}/docs")
        for path in ("/emphasize", "/emphasize/batch"):
            operation = paths[path]["post"]
            block = page.locator(f"#operations-default-{operation['operationId']}")
            block.locator(".opblock-summary-control").click()
            block.get_by_role("button", name="Try it out").click()
            with page.expect_response(f"{server.url}{path}*") as sent:
                block.get_by_role("button", name="Execute").click()
            example = operation["requestBody"]["content"]["application/json"]["example"]
            assert (sent.value.status, sent.value.request.post_data_json) == (200, example)
            block.locator(".opblock-summary-control").click()
