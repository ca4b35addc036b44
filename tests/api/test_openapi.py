import sys
from pathlib import Path

from tests.support import run


def test_schemathesis_finds_no_fault(server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance,unsupported_method"
    )
    command = Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"
    options = ["--checks", checks, "--seed", "1", "--max-examples", "40", "--no-color"]
    output = run(*command, *options, "--phases", "examples,coverage,fuzzing", cwd=tmp_path)
    assert "Tested: 6" in output


def test_every_documented_example_is_accepted(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/emphasize", "/emphasize/batch"):
        examples = paths[path]["post"]["requestBody"]["content"]["application/json"]["examples"]
        statuses = {client.post(path, json=each["value"]).status_code for each in examples.values()}
        assert statuses == {200}
