import json
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from korean_cbow.messages import speaking
from korean_cbow.model.explain import Explanation
from korean_cbow.server import limits, schemas
from korean_cbow.server.app import create_app

TEXTS = ["배우들 연기가 정말 좋았다", "😀 시간 아깝다\n<b>", "", "ȸȹ", "ＡＢＣ\x00 꿀잼"]


@pytest.fixture(params=["server", "multi_label_server"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("least", [0, 0.95])
def test_predict_answers_as_the_command_does(either, cli, least):
    answer = either.http.post("/predict", json={"texts": TEXTS, "min_probability": least})
    printed = cli("predict", "-m", either.model, "--min-probability", least, "--json", *TEXTS)
    assert answer.json() == printed.json_lines
    assert answer.json()[2]["reason"] == "no known token"


def test_top_answers_as_the_command_does(either, cli):
    answer = either.http.post("/predict", json={"texts": TEXTS, "top": 999}).json()
    assert answer == cli("predict", "-m", either.model, "--top", 999, "--json", *TEXTS).json_lines
    assert len(answer[0]["top"]) == len(either.http.get("/health").json()["labels"])


def test_top_labels_an_upload(server):
    rows = server.http.post("/label?name=a.txt&format=json&top=1", content="최고의 영화").json()
    assert rows[0]["top_1_label"] == rows[0]["label"] == "긍정"


@pytest.mark.parametrize("top", [0, 1.5, True, "x"])
def test_a_bad_top_is_refused(server, top):
    for answer in (
        server.http.post("/predict", json={"texts": [], "top": top}),
        server.http.post(f"/label?top={top}", content="꿀잼"),
    ):
        assert answer.status_code == 422
        assert "top must be a whole number" in answer.json()["detail"]


def test_top_cannot_make_an_answer_huge(classifier, monkeypatch):
    monkeypatch.setattr("korean_cbow.server.app.MAX_RANKED", 5)
    monkeypatch.setattr(limits, "MAX_UPLOAD_RANKS", 1)
    http = TestClient(create_app(classifier, None))
    for answer in (
        http.post("/predict", json={"texts": TEXTS, "top": 2}),
        http.post("/label?top=2", content="꿀잼"),
    ):
        assert (answer.status_code, "at most 1" in answer.json()["detail"]) == (413, True)


@pytest.mark.parametrize("label", [None, "부정"])
def test_explain_answers_as_the_command_does(either, cli, label):
    answer = either.http.post("/explain", json={"texts": TEXTS, "label": label})
    options = ["--label", label] if label else []
    assert (
        answer.json() == cli("explain", "-m", either.model, "--json", *options, *TEXTS).json_lines
    )


@pytest.mark.parametrize("path", ["/predict", "/explain"])
def test_no_texts_give_no_results(either, path):
    assert either.http.post(path, json={"texts": []}).json() == []


def test_health_names_the_labels_and_the_model(server, cli):
    expected = {"status": "ok", "labels": ["긍정", "부정"], "multi_label": False}
    expected["fingerprint"] = cli("info", server.model, "--json").json["fingerprint"]
    assert server.http.get("/health").json() == expected


def test_openapi_describes_the_real_answers(either):
    api = either.http.get("/openapi.json").json()
    assert set(api["paths"]) == {"/predict", "/explain", "/label", "/health"}
    for path, more in (("/predict", {"top": 1}), ("/explain", {})):
        route = api["paths"][path]["post"]
        asked = route["requestBody"]["content"]["application/json"]["schema"]
        texts = asked["properties"]["texts"]["examples"][0]
        answer = either.http.post(path, json={"texts": texts, **more})
        items = route["responses"]["200"]["content"]["application/json"]["schema"]["items"]
        name = items["$ref"].rpartition("/")[2]
        assert list(api["components"]["schemas"][name]["properties"]) == list(answer.json()[0])
        TypeAdapter(list[getattr(schemas, name, Explanation)]).validate_json(answer.content)
    assert either.http.get("/docs").status_code == either.http.get("/redoc").status_code == 404


MALFORMED = {
    "empty": b"",
    "cut": b'{"texts": ["a',
    "cp949": '{"texts": ["비밀"]}'.encode("cp949"),
    "lone surrogate": b'{"texts": ["\\ud83d"]}',
    "surrogate key": b'{"texts": [], "\\ud83d": 1}',
    "nan": b'{"texts": ["a"], "min_probability": NaN, "label": NaN}',
    "nan label": b'{"texts": ["a"], "label": NaN}',
    "huge number": b'{"texts": ["a"], "min_probability": ' + b"9" * 5000 + b"}",
    "above one": b'{"texts": ["a"], "min_probability": 2}',
    "deep": b'{"texts": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "list": b'["a"]',
    "one string": b'{"texts": "a"}',
    "number": b'{"texts": [1]}',
    "null": b'{"texts": [null]}',
    "misspelt": b'{"text": ["a"]}',
    "many keys": json.dumps(dict.fromkeys(range(5_000))).encode(),
}


@pytest.mark.parametrize("path", ["/predict", "/explain"])
@pytest.mark.parametrize("kind", MALFORMED)
def test_malformed_bodies_get_a_short_422(server, path, kind):
    answer = server.http.post(path, content=MALFORMED[kind])
    assert answer.status_code == 422
    assert "keys: texts" in answer.json()["detail"]
    assert len(answer.content) < 1_000


def test_a_client_that_names_no_language_gets_the_servers(classifier):
    with speaking("ko"):
        http = TestClient(create_app(classifier, None))
    detail = http.post("/predict", json={"texts": ["좋다", 1]}).json()["detail"]
    assert detail.startswith("texts.1 값은 문자열이어야 합니다.")


def test_an_unknown_label_lists_the_valid_ones(server):
    answer = server.http.post("/explain", json={"texts": ["좋다"], "label": "중립"})
    assert answer.status_code == 422
    assert "긍정, 부정" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("path", "count", "length", "limit"),
    [
        ("/predict", limits.MAX_TEXTS + 1, 1, "10000"),
        ("/predict", 1, 1_000_001, "1000000"),
        ("/predict", 11, 1_000_000, "10 MB"),
        ("/explain", limits.MAX_EXPLAINED_TEXTS + 1, 1, "100"),
        ("/explain", 2, 50_001, "100,000"),
    ],
)
def test_past_a_limit_is_413(server, path, count, length, limit):
    answer = server.http.post(path, json={"texts": ["a" * length] * count})
    assert answer.status_code == 413
    assert limit in answer.json()["detail"]


def test_the_largest_batch_is_answered(server):
    answer = server.http.post("/predict", json={"texts": ["좋다"] * limits.MAX_TEXTS})
    assert len(answer.json()) == limits.MAX_TEXTS


@pytest.mark.parametrize(
    ("path", "rest"),
    [
        ("/predict", b"Content-Length: 10000001\r\n\r\n"),
        ("/label", b"Content-Length: 100000001\r\n\r\n"),
        ("/predict", b"Transfer-Encoding: chunked\r\n\r\nffffffff\r\n" + b" " * 10_000_001),
    ],
    ids=["declared", "upload", "chunked"],
)
def test_413_comes_before_the_body_ends(server, path, rest):
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), 30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n".encode() + rest)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_other_sites_cannot_reach_kept_sentences(server):
    def status(**headers):
        return server.http.post("/explain", json={"texts": ["좋다"]}, headers=headers).status_code

    assert status(Host="localhost:8000") == status(Host="[::1]:8000") == 200
    assert status(Host="other.example") == status(Host="localhost.other.example") == 400
    assert status(**{"Sec-Fetch-Site": "cross-site"}) == 403


def test_32_clients_get_their_own_answers(server, sample, classifier):
    def ask(start):
        texts = sample.text[start : start + 100].tolist()
        answer = server.http.post("/predict", json={"texts": texts}).json()
        expected = classifier.model_.classify(texts)
        return [row["probability"] for row in answer] == expected["probability"]

    with ThreadPoolExecutor(32) as clients:
        assert all(clients.map(ask, range(128)))


def test_a_long_request_holds_up_no_other():
    entered, release = Event(), Event()

    class Slow:
        def classify(self, texts, min_probability):
            if texts == ["long"]:
                entered.set()
                assert release.wait(30)
            return {"label": texts}

    with TestClient(create_app(Slow(), None)) as http, ThreadPoolExecutor() as pool:
        long = pool.submit(http.post, "/predict", json={"texts": ["long"]})
        assert entered.wait(30)
        assert http.get("/health").status_code == 200
        assert http.post("/predict", json={"texts": ["short"]}).status_code == 200
        release.set()
        assert long.result().json() == [{"text": "long", "label": "long"}]


def test_a_failure_is_logged_without_the_text(caplog):
    class Broken:
        def classify(self, texts, min_probability):
            raise KeyError(texts[0])

    answer = TestClient(create_app(Broken(), None)).post("/predict", json={"texts": ["비밀"]})
    assert answer.status_code == 500
    assert "KeyError" in caplog.text
    assert "in classify" in caplog.text
    assert "비밀" not in caplog.text + answer.text
