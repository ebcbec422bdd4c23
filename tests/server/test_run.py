import os
import socket
import subprocess
import sys

import psutil
import pytest


@pytest.fixture(autouse=True)
def unchanged_environment(monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_TOKEN_CACHE_MB", "0")


def test_it_listens_on_loopback_only(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert [one.laddr.ip for one in connections if one.status == "LISTEN"] == ["127.0.0.1"]


def test_a_busy_port_exits_2(server, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "-m", server.model, "--port", taken.getsockname()[1])
    assert (outcome.code, outcome.out) == (2, "")
    assert "another --port" in outcome.err


@pytest.mark.parametrize(
    ("option", "value", "message"), [("--port", 70_000, "0 to 65535"), ("--host", "", "blank")]
)
def test_a_bad_address_exits_2(server, cli, option, value, message):
    outcome = cli("serve", "-m", server.model, option, value)
    assert outcome.code == 2
    assert message in outcome.err


def test_a_missing_extra_gives_the_install_command(server, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    outcome = cli("serve", "-m", server.model)
    assert outcome.code == 2
    assert '".[serve]"' in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send a process SIGTERM")
def test_a_request_that_outlasts_the_shutdown_leaves_no_traceback():
    code = """
from types import SimpleNamespace
from korean_cbow.server import run
run._SHUTDOWN_SECONDS = 0.1
model = SimpleNamespace(classify=lambda *_: {})
run.serve(model, port=0, ready=lambda url, _: print(url, flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as server:
        port = int(server.stdout.readline().rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port), 30) as connection:
            head = "POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
            connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert connection.recv(100).startswith(b"HTTP/1.1 100")
            server.terminate()
            log = server.communicate()[1]
    assert "Cancel 1 running task" in log
    assert "Traceback" not in log
