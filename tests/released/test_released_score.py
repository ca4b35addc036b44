"""`emplite score`: its flags, its variables, the files that it reads and its exit codes."""

import json
import os
import pty
import subprocess

import pytest
from benchmarks.processes import EMPLITE
from tests.support import run_emplite

import emplite

LINES = ["Don’t miss the café", "", "€5 sale"]


def score(*arguments, **options):
    done = run_emplite("score", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().splitlines()


def results(*arguments, **options):
    return [json.loads(line) for line in score("--json", *arguments, **options)]


def test_version():
    assert run_emplite("--version").stdout.decode().split() == ["emplite", emplite.__version__]


def test_a_pipe_gets_markdown():
    assert score("--top-m", 2, "--", "-Big sale!") == ["-**Big sale**!"]


@pytest.mark.parametrize("format", ["markdown", "html", "ssml", "whatsapp", "slack"])
def test_formats(emphasizer, format):
    expected = emphasizer.emphasize("Fish & chips", top_m=1, format=format).formatted
    assert score("Fish & chips", "--top-m", 1, "--format", format) == [expected]


def test_json_is_the_librarys_result(emphasizer):
    expected = emphasizer.emphasize("Big sale", threshold=0, format="html").to_dict()
    assert results("Big sale", "--threshold", 0, "--format", "html") == [expected]


def test_the_model_comes_from_its_flag_or_its_variable(stored_bundle):
    def model(*flags, variable):
        return results("Sale", *flags, env=os.environ | {"EMPLITE_MODEL": variable})[0]["model"]

    assert model(variable=str(stored_bundle)) == "tiny"
    assert model("--model", stored_bundle, variable="no-such-bundle") == "tiny"


@pytest.mark.parametrize(
    ("mark", "codec", "line_end", "flags"),
    [
        ("", "utf-8", "\n", ()),
        ("\ufeff", "utf-8", "\r", ("--encoding", "koi8-r")),
        ("\ufeff", "utf-16-le", "\r\n", ()),
        ("\ufeff", "utf-16-be", "\n", ()),
        ("\ufeff", "utf-32-le", "\r\n", ()),
        ("\ufeff", "utf-32-be", "\n", ()),
        ("", "cp1252", "\r\n", ("--encoding", "latin-1")),
        ("", "utf-16-le", "\r\n", ("--encoding", "utf-16-le")),
    ],
)
def test_files_in_any_encoding_and_with_any_line_ends(tmp_path, mark, codec, line_end, flags):
    path = tmp_path / "lines.txt"
    path.write_bytes((mark + line_end.join(LINES)).encode(codec))
    assert [result["text"] for result in results("--file", path, *flags)] == LINES


def test_a_line_of_standard_input_is_answered_as_it_arrives():
    command = [*EMPLITE, "score", "--top-m", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Sale\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"**Sale**\n"
    assert process.returncode == 0


def test_a_bad_line_fails_alone_and_exits_with_1():
    lines = b"Sale\ncaf\xe9\n" + b"x" * 10_001 + b"\nShoes\n"
    plain = run_emplite("score", "--top-m", 1, stdin=lines)
    assert (plain.returncode, plain.stdout) == (1, b"**Sale**\n\n\n**Shoes**\n")
    assert b"line 2" in plain.stderr
    assert b"line 3" in plain.stderr
    as_json = run_emplite("score", "--json", "--file", "-", stdin=lines)
    errors = [json.loads(line)["error"] for line in as_json.stdout.splitlines()[1:3]]
    assert [(error["line"], error["code"]) for error in errors] == [
        (2, "malformed_body"),
        (3, "text_too_long"),
    ]
    assert all(error["detail"] for error in errors)


@pytest.mark.parametrize(
    "arguments", [("Sale", "--top-m", 0), ("--file", "no-such-file"), ("--encoding", "klingon")]
)
def test_a_wrong_call_exits_with_2(arguments):
    assert run_emplite("score", *arguments).returncode == 2


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colours_unless_no_color_is_set(no_color):
    reader, terminal = pty.openpty()
    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb") as output:
        environment = os.environ | {"NO_COLOR": no_color}
        subprocess.run([*EMPLITE, "score", "Sale"], stdout=output, env=environment, check=True)
        shown = screen.read(4096)
    assert b"Sale" in shown
    assert (b"\x1b[" in shown) == (not no_color)
