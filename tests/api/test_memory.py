"""The memory account refuses at each door, and gets everything back."""

import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from benchmarks.processes import emplite, wait_until
from tests.api.wire import HEAD, LONG_BATCH, connect, post, read_response
from tests.support import assert_problem

from emplite.api.answers import Answerer, Job, TextWork
from emplite.api.bodies import body_type
from emplite.api.memory import Hold, MemoryAccount
from emplite.api.problems import HttpError
from emplite.api.settings import Limits

MIB = 1 << 20
LONG = {"markers": ["\x01" * 200] * 2}


@pytest.fixture(scope="module")
def cramped():
    with emplite("--max-memory-bytes", str(4 * MIB), "--drain-seconds", "0") as server:
        yield server


def test_large_holds_leave_room_for_small_ones():
    account = MemoryAccount(8 * MIB)
    huge, large, small = Hold(account), Hold(account), Hold(account)
    huge.resize(100 * MIB)  # more than there is, so it runs nearly alone
    large.resize(MIB)
    with pytest.raises(HttpError):
        large.resize(MIB + 1)
    small.resize(60_000)
    large.resize(MIB - 1)
    for hold in (huge, large, small):
        hold.resize(0)
    assert account.held == 0


@pytest.mark.parametrize(
    ("sent", "clients"),
    [
        (b"", 300),
        (HEAD + b"X: " + b"a" * 30_000, 100),
        (HEAD + b"Content-Length: 1000000\r\n\r\n" + b" " * 900_000, 5),
        (b"GET /static/swagger-ui-bundle.js HTTP/1.1\r\n\r\n", 5),
        (post("/emphasize/batch", LONG_BATCH), 3),
    ],
    ids=["connections", "heads", "uploads", "unread files", "unread answers"],
)
def test_what_does_not_fit_gets_a_429_and_all_memory_comes_back(cramped, sent, clients):
    with ExitStack() as stack:
        lines = [stack.enter_context(connect(cramped, sent)) for _ in range(clients)]

        def refused():
            answered = select.select(lines, [], [], 0)[0]
            return [line for line in answered if b" 429 " in line.recv(20, socket.MSG_PEEK)]

        wait_until(refused, seconds=8)
        assert_problem(read_response(refused()[0]), 429, "overloaded")

    largest = post("/emphasize", {"text": "Go\n" * 2000, "top_m": 2000, **LONG})

    def largest_request_fits():
        with connect(cramped, largest) as line:
            return read_response(line).status_code == 200

    wait_until(largest_request_fits, seconds=8)


def test_an_answer_larger_than_the_account_is_sent_as_it_is_made(cramped, client):
    batch = {"texts": ["Go\n" * 300] * 20, "top_m": 300, **LONG}
    streamed, whole = (
        each.post("/emphasize/batch", json=batch) for each in (cramped.client, client)
    )
    assert streamed.headers["transfer-encoding"] == "chunked"
    assert int(whole.headers["content-length"]) > 4 * MIB
    assert streamed.content == whole.content


@pytest.mark.parametrize("unit", ["a\n", "a ", "a,", "a\x01", "a&", "a\r", "é\u2028", ""])
@pytest.mark.parametrize("markup", [{"format": "ssml"}, {"format": "markdown"}, LONG])
def test_a_batch_reserves_as_much_as_any_step_writes(emphasizer, unit, markup):
    fields = {"texts": [""] * 250 + [unit * 2000] * 2, "top_m": 5000, **markup}
    job = Job(json.dumps(fields).encode(), body_type(b"application/json"), b"", is_batch=True)
    work = TextWork(Answerer(emphasizer, Limits(), lambda _: None), job)
    while not work.done:
        assert len(work.step()) < work.memory_needed


def test_overload_is_refused_and_passes(client):
    batch = LONG_BATCH
    with ThreadPoolExecutor(24) as pool:
        responses = list(pool.map(lambda _: client.post("/emphasize/batch", json=batch), range(24)))
    assert {response.status_code for response in responses} == {200, 429}
    refused = next(response for response in responses if response.is_error)
    assert_problem(refused, 429, "overloaded")
    assert refused.headers["retry-after"] == "1"
    assert client.post("/emphasize/batch", json=batch).status_code == 200
