import hashlib
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from korean_cbow.errors import InputError
from korean_cbow.tables.datasets import DATASETS, Dataset, dataset_files

FILES = {"ratings_train.txt": b"train\n", "ratings_test.txt": b"test\n"}


@pytest.fixture(autouse=True)
def point_at(monkeypatch, tmp_path):
    """Point the data set at a loopback port, which is closed unless a test gives another."""
    monkeypatch.delenv("KOREAN_CBOW_DATA", raising=False)
    monkeypatch.setenv("KOREAN_CBOW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}

    def point(port):
        monkeypatch.setitem(DATASETS, "nsmc", Dataset("", f"http://127.0.0.1:{port}/", hashes))

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point(closed.getsockname()[1])
        yield point


@pytest.fixture
def server(point_at):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(server.files[self.path[1:]])))
            self.end_headers()
            self.wfile.write(server.files[self.path[1:]])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = dict(FILES), []
        point_at(server.server_port)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_once_and_mends_a_damaged_copy(server):
    train, test = dataset_files("nsmc")
    assert dataset_files("nsmc") == (train, test)
    assert len(server.requests) == 2
    train.write_bytes(b"cut")
    assert [path.read_bytes() for path in dataset_files("nsmc")] == list(FILES.values())


def test_a_wrong_download_is_not_kept(server, tmp_path):
    server.files["ratings_train.txt"] = b"<html>Sign in to the Wi-Fi</html>"
    with pytest.raises(InputError, match="checksum is wrong"):
        dataset_files("nsmc")
    assert not list((tmp_path / "cache" / "nsmc").iterdir())


def test_offline_says_what_to_put_where(tmp_path):
    with pytest.raises(InputError) as caught:
        dataset_files("nsmc")
    folder = tmp_path / "cache" / "nsmc"
    assert str(folder) in str(caught.value)
    for name, content in FILES.items():
        assert DATASETS["nsmc"].url + name in str(caught.value)
        (folder / name).write_bytes(content)
    assert dataset_files("nsmc")[0].parent == folder


@pytest.mark.parametrize("inner", ["nsmc", "."])
def test_a_local_folder(monkeypatch, tmp_path, inner):
    monkeypatch.setenv("KOREAN_CBOW_DATA", str(tmp_path))
    with pytest.raises(InputError, match="does not hold nsmc"):
        dataset_files("nsmc")
    (tmp_path / inner).mkdir(exist_ok=True)
    for name in FILES:
        (tmp_path / inner / name).touch()
    assert dataset_files("nsmc") == tuple(tmp_path / inner / name for name in FILES)


def test_an_unknown_name():
    with pytest.raises(InputError, match="Valid names: nsmc"):
        dataset_files("nsmk")
