"""Clients that are slow, odd or gone."""

import re
import socket
import sys
import time

import pytest
from benchmarks.processes import wait_until
from tests.api.wire import HEAD, LONG_BATCH, LONG_CSV, connect, post, read_response, read_to_end
from tests.support import assert_problem


@pytest.mark.full
@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (HEAD + b"Content-Length: 9\r\n\r\nBig", 408, "body_timeout"),
        (HEAD, 408, "header_timeout"),
        (HEAD + b"X: " + b"a" * 40_000 + b"\r\n\r\n", 431, "headers_too_large"),
        (
            HEAD + b"Transfer-Encoding: chunked\r\n\r\n0\r\nX: " + b"a" * 66_000,
            431,
            "headers_too_large",
        ),
        (HEAD + b"a:b\r\n" * 300, 431, "headers_too_large"),
        (HEAD + b"Content-Length: 99999999999\r\n\r\n", 413, "body_too_large"),
        (HEAD + b"Content-Encoding: gzip\r\n\r\n", 415, "unsupported_media_type"),
        (b"GET /healthz HTTP/1.1\nHost: x\n\n" * 2, 400, "malformed_request"),
        (b"\x16\x03\x01 not HTTP", 400, "malformed_request"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_clients_are_told_why_and_cut_off(guarded, sent, status, code):
    with connect(guarded, sent) as connection:
        assert_problem(read_response(connection), status, code)
        assert connection.recv(1) == b""


@pytest.mark.full
@pytest.mark.parametrize("sent", [b"", b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"])
def test_silent_connections_are_closed(guarded, sent):
    with connect(guarded, sent) as connection:
        if sent:
            assert read_response(connection).status_code == 200
        assert connection.recv(1) == b""


def test_an_offer_to_upgrade_to_http2_does_not_lose_the_body(guarded):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n"
    with connect(guarded, HEAD + offer + b"Content-Length: 4\r\n\r\nSale") as connection:
        assert read_response(connection).json()["text"] == "Sale"


PIPELINE = b"".join(
    [
        post("/emphasize", {"text": "One"}),
        b"\r\nGET /healthz HTTP/1.1\r\n\r\n",
        HEAD + b"Transfer-Encoding: chunked\r\n\r\n7\r\nTwo\r\n\r\n\r\n0\r\n\r\n",
        HEAD + b"Content-Type: image/png\r\nContent-Length: 4\r\n\r\n\r\n\r\n",
        post("/emphasize", {"text": "Three"}),
    ]
)


def test_pipelined_requests_are_answered_in_order_wherever_they_are_cut(server):
    for cut in [match.start() for match in re.finditer(rb"[\r\n]|\Z", PIPELINE)]:
        with connect(server, PIPELINE[:cut]) as connection:
            time.sleep(0.01)
            connection.sendall(PIPELINE[cut:])
            connection.shutdown(socket.SHUT_WR)
            received = read_to_end(connection)
        answers = re.findall(rb'HTTP/1.1 (\d+).*?\r\n\r\n{"\w+":"(\w+)', received, re.DOTALL)
        assert b" ".join(map(b":".join, answers)) == b"200:One 200:ok 200:Two 415:about 200:Three"


def test_a_client_that_closes_its_sending_half_gets_a_short_answer(server):
    with connect(server, post("/emphasize", {"text": "Big sale"})) as connection:
        connection.shutdown(socket.SHUT_WR)
        assert read_response(connection).json()["text"] == "Big sale"


@pytest.mark.parametrize(
    "request_", [post("/emphasize/batch", LONG_BATCH), LONG_CSV], ids=["batch", "document"]
)
def test_work_for_a_client_that_has_left_is_dropped_and_counted_as_499(server, request_):
    left = server.metric("emplite_requests_total", status="499")
    with connect(server, request_):
        start = server.cpu_seconds()
        wait_until(lambda: server.cpu_seconds() > start + 0.05)  # it is under way
    wait_until(lambda: server.metric("emplite_requests_total", status="499") == left + 1, 20)
    time.sleep(0.3)  # for the step that was running
    start = server.cpu_seconds()
    time.sleep(0.5)
    assert server.cpu_seconds() < start + 0.03


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="the timeout is a Linux socket option")
def test_a_reader_that_stalls_is_cut_off_and_a_slow_one_is_not(guarded):
    request = post("/emphasize/batch", LONG_BATCH)
    with (
        connect(guarded, request, receive_buffer=4096) as stalled,
        connect(guarded, request, receive_buffer=4096) as slow,
    ):
        slow.recv(1)
        for _ in range(60):  # for three times the timeout
            slow.recv(4096)
            time.sleep(0.1)
        assert read_to_end(slow).endswith(b"}]}")
        with pytest.raises(ConnectionResetError):
            read_to_end(stalled)


def test_a_refusal_spares_a_client_that_asks_first_its_upload(guarded):
    expecting = b"POST /emphasize HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n"
    with connect(guarded, expecting) as connection:
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_a_met_expectation_keeps_the_connection(guarded):
    expecting = HEAD + b"Expect: 100-continue\r\nContent-Length: 4\r\n\r\n"
    with connect(guarded, b"") as connection:
        for _ in range(2):
            connection.sendall(expecting)
            assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
            connection.sendall(b"Sale")
            assert read_response(connection).json()["text"] == "Sale"


def test_a_client_that_reads_only_after_its_upload_still_gets_the_refusal(server):
    head = HEAD + b"Connection: close\r\nContent-Length: 20000000\r\n\r\n"
    with connect(server, head + bytes(20_000_000)) as connection:
        assert_problem(read_response(connection), 413, "body_too_large")
