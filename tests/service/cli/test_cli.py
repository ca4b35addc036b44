import json
import os
import pty
import subprocess
import zipfile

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
        (["score", "a", "--escape", "xml"], "`escape` goes with `markers`"),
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


def test_own_markers_with_escaping(capsys):
    assert main(["score", "R&D", "--markers", "<u>", "</u>", "--escape", "xml"]) == 0
    assert capsys.readouterr().out == "<u>R&amp;D</u>\n"


@pytest.mark.parametrize(("name", "hinted"), [("talk.PPTX", True), ("files.zip", False)])
def test_a_binary_file_gets_one_message(tmp_path, capsys, name, hinted):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("a", b"\xff\n" * 50)
    assert main(["score", "--file", str(tmp_path / name)]) == 1
    out, [message] = (printed.splitlines() for printed in capsys.readouterr())
    assert (out, "binary" in message, "`emplite mark`" in message) == ([], True, hinted)


def test_subtitles_are_scored_as_lines_with_a_hint(tmp_path, capsys):
    (path := tmp_path / "film.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    assert main(["score", "--file", str(path)]) == 0
    out, err = capsys.readouterr()
    assert out.endswith("**Hello**\n")
    assert "`emplite mark`" in err


@pytest.mark.parametrize(
    ("redirection", "expected"),
    [
        ("<&-", (2, b"", b"emplite: standard input is closed; give a text, or --file\n")),
        (">&-", (2, b"", b"emplite: standard output is closed\n")),
        ("2>&-", (1, b"**Sale**\n\n", b"")),
    ],
)
def test_a_closed_stream_gives_no_traceback(redirection, expected):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *EMPLITE, "score"]
    done = subprocess.run(command, input=b"Sale\n\xff\n", capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == expected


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
