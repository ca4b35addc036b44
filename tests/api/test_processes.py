"""Starting, failing and stopping, against real server processes."""

import os
import shutil
import socket
import sys
from contextlib import suppress

import psutil
import pytest
from benchmarks.processes import emplite, free_port, wait_until
from tests.api.wire import HEAD, connect, read_response, read_to_end
from tests.support import assert_problem, run, run_emplite

from emplite.model.bundle import MODEL_FILE, default_folder

pytestmark = pytest.mark.full


def wait_for_starts(server, count):
    wait_until(lambda: server.log().count("startup complete") == count)


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_fails_readiness_finishes_requests_and_exits_0(workers):
    with (
        emplite("--drain-seconds", "2", "--workers", str(workers)) as server,
        connect(server, HEAD + b"Content-Length: 8\r\n\r\nBig ") as accepted,
    ):
        server.process.terminate()
        wait_until(lambda: server.client.get("/readyz").status_code == 503)
        assert server.client.post("/emphasize", content="Still here").status_code == 200
        wait_until(lambda: "Waiting for connections to close" in server.log())
        accepted.sendall(b"sale")
        assert read_response(accepted).json()["text"] == "Big sale"
        assert server.process.wait(30) == 0


def test_metrics_add_up_across_workers_and_survive_a_kill():
    with emplite("--workers", "2", "--drain-seconds", "0") as server:
        server.client.headers["Connection"] = "close"
        cpu = 0
        for starts, total in ((2, 40), (4, 80)):
            wait_for_starts(server, starts)
            for _ in range(40):
                server.client.post("/emphasize", content="Big sale")
            wait_until(lambda n=total: server.log().count('"route":"/emphasize"') == n)
            assert server.metric("emplite_requests_total", route="/emphasize") == total
            assert server.metric("emplite_words_total") == 2 * total
            assert server.metric("emplite_model_info") == 1
            resident = sum(worker.memory_info().rss for worker in server.workers())
            assert server.metric("process_resident_memory_bytes") == pytest.approx(resident, 0.1)
            assert server.metric("process_cpu_seconds_total") > cpu
            cpu = server.metric("process_cpu_seconds_total")
            if starts == 2:
                for worker in server.workers():
                    worker.kill()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_missing_bundle_stops_start_up(tmp_path, workers):
    done = run_emplite("serve", "--port", free_port(), "--model", tmp_path, "--workers", workers)
    assert done.returncode == 2
    assert b"manifest.json" in done.stderr
    assert b"Traceback" not in done.stderr


def test_a_request_cut_off_by_the_shutdown_deadline_gets_a_503():
    with (
        emplite("--drain-seconds", "0", "--shutdown-timeout", "1") as server,
        connect(server, HEAD + b"Content-Length: 8\r\n\r\nBig ") as stalled,
    ):
        server.client.get("/healthz")  # by now the other request has been accepted
        server.process.terminate()
        assert_problem(read_response(stalled), 503, "draining")
        assert server.process.wait(30) == 0


def test_a_worker_that_cannot_start_stops_the_service(tmp_path):
    bundle = shutil.copytree(default_folder(), tmp_path / "bundle")
    with emplite("--workers", "2", "--drain-seconds", "0", "--model", str(bundle)) as server:
        wait_for_starts(server, 2)
        (bundle / MODEL_FILE).unlink()
        server.workers()[0].kill()
        assert server.process.wait(120) == 1
        assert "cannot read" in server.log()


def test_workers_end_when_their_supervisor_is_killed(tmp_path):
    with emplite("--workers", "2", "--drain-seconds", "0", TMPDIR=str(tmp_path)) as server:
        workers = server.workers()
        server.process.kill()

        def running(worker):
            with suppress(psutil.NoSuchProcess):
                return worker.status() != psutil.STATUS_ZOMBIE

        assert len(workers) == 2
        wait_until(lambda: not any(map(running, workers)))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_port_that_is_taken_exits_3(workers):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_emplite("serve", "--port", taken.getsockname()[1], "--workers", workers)
    assert done.returncode == 3


SIGNAL_IN_A_FINALIZER = """
import os, signal, sys
from emplite import cli, emphasizer

class Litter:
    def __del__(self):
        os.kill(os.getpid(), signal.SIGTERM)
        [None for _ in range(1000)]  # Python runs the handler here

def load_bundle(folder, load=emphasizer.load_bundle):
    Litter()
    return load(folder)

emphasizer.load_bundle = load_bundle
sys.exit(cli.main())
"""


def test_sigterm_during_start_up_is_not_lost():
    run(sys.executable, "-c", SIGNAL_IN_A_FINALIZER, "serve", f"--port={free_port()}", timeout=60)


def test_a_log_that_nobody_reads_loses_lines_and_stops_nothing(tmp_path):
    os.mkfifo(pipe := tmp_path / "log")
    never_read = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    redirect = ["sh", "-c", f'exec "$@" 2>{pipe}', "sh"]
    with emplite("--drain-seconds", "0", prefix=redirect) as server:
        for _ in range(60):
            with connect(server, b"GET /healthz HTTP/1.1\r\n\r\n" * 100) as connection:
                connection.shutdown(socket.SHUT_WR)
                assert read_to_end(connection).count(b" 200 OK") == 100
        assert server.metric("emplite_log_lines_dropped_total") > 0
        assert server.stop() == 0
    os.close(never_read)
