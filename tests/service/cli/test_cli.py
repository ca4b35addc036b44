import json
import os
import pty
import subprocess

import pytest
from benchmarks.processes import EMPLITE
from tests.support import run_emplite

from emplite.cli import main

SALE = "Don't miss our winter sale!"


def test_an_argument_gives_the_library_result(emphasizer, capsys):
    assert main(["score", SALE, "--top-m", "2"]) == 0
    expected = emphasizer.emphasize(SALE, top_m=2, format="markdown")
    assert capsys.readouterr().out == f"{expected.formatted}\n"
    assert main(["score", SALE, "--top-m", "2", "--format", "markdown", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == expected.to_dict()


def test_a_bad_line_is_numbered_and_shifts_nothing():
    done = run_emplite("score", stdin=b"Sale\n\ncaf\xe9\n" + b"x" * 10_001 + b"\nEnd")
    assert (done.returncode, done.stdout) == (1, b"**Sale**\n\n\n\n**End**\n")
    third, fourth = done.stderr.decode().splitlines()
    assert "line 3: the line is not valid UTF-8" in third
    assert "line 4: the line is over 10,000 characters" in fourth


def test_json_lines_carry_errors_in_place(tmp_path, capsys):
    (path := tmp_path / "in.txt").write_bytes(b"\xff\nSale\n")
    assert main(["score", "--file", str(path), "--json"]) == 1
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert (bad["error"]["line"], good["text"]) == (1, "Sale")


@pytest.mark.parametrize(("codec", "flags"), [("utf-16", []), ("cp1252", ["--encoding", "latin1"])])
def test_files_from_windows(tmp_path, capsys, codec, flags):
    (path := tmp_path / "in.txt").write_bytes("Café…\r\n".encode(codec))
    assert main(["score", "--file", str(path), *flags]) == 0
    assert capsys.readouterr().out == "**Café**…\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "a", "--top-m", "0"], "top_m"),
        (["score", "--file", "missing.txt"], "missing.txt"),
        (["score", "--file", "x", "--encoding", "zlib"], "unknown encoding"),
        (["score", "a", "--model", "missing"], "missing is not a folder"),
        (["serve", "--port", "http"], "--port (EMPLITE_PORT)"),
    ],
)
def test_wrong_calls_exit_2(arguments, cause, capsys):
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


def test_it_answers_each_line_as_it_comes_and_leaves_a_closed_pipe_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*EMPLITE, "score"], bufsize=0, **pipes) as process:
        process.stdin.write(b"Sale\n")
        assert process.stdout.readline() == b"**Sale**\n"
        process.stdout.close()
        process.stdin.write(b"More\n")
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def on_terminal(stream, *arguments):
    reader, terminal = pty.openpty()
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: terminal}
    environment = {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    subprocess.run([*EMPLITE, "score", *arguments], input=b"a\nb\n", env=environment, **streams)
    os.close(terminal)
    with os.fdopen(reader, "rb", buffering=0) as screen:
        return screen.read(4096)


def test_a_terminal_gets_a_heat_map_and_no_escape_sequence_of_the_text():
    shown = on_terminal("stdout", "Sale \x1b[2J")
    assert b"48;5;" in shown
    assert b"\x1b[2J" not in shown


def test_progress_shows_on_a_terminal():
    assert b" lines" in on_terminal("stderr")
