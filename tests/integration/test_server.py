"""The server, in this process and once as the command, on the loopback address."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("fastapi")

import httpx
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving import predictors
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.serving.server.app import Limits, make_app

TEXT = "We met Ana Ruiz and Tom. Then Ana left."


def new_app(requests=8):
    pipeline = Pipeline(predictors.ModelChoice(locate_model("rules")))
    return make_app(pipeline, Limits(body_bytes=20_000, requests=requests))


@pytest.fixture
def client():
    with TestClient(new_app(requests=4)) as own:
        yield own


def test_the_answer_is_the_command_s_row(client, cli, tmp_path):
    row = {"id": "a", "text": TEXT, "team": [1.5, None]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    flags = "--model", "rules", "--resolved-text", "--singletons"
    expected = cli("resolve", tmp_path / "a.jsonl", *flags).json
    assert client.post("/resolve?resolved_text=true&singletons=true", json=row).json() == expected
    own = {"resolved_text": True, "singletons": True}
    assert client.post("/resolve", json=row | own).json() == expected


def test_a_follow_up_stands_alone_on_request(client):
    said = ["Filler."] * 200 + ["We met Ana Ruiz.", "Did you see Ruiz?"]
    row = {"id": 4, "messages": [{"role": "user", "content": text} for text in said]}
    answer = client.post("/resolve?standalone=true", json=row).json()
    assert (answer["id"], answer["standalone"]) == (4, "Did you see Ana Ruiz?")
    assert len(answer["sentences"]) < 60
    refused = client.post("/resolve?standalone=true", json={"text": TEXT})
    assert (refused.status_code, "list of messages" in refused.text) == (422, True)


def test_chunks_are_added_on_request(client):
    chunks = client.post("/resolve?chunk_words=6", json={"text": TEXT}).json()["chunks"]
    assert chunks[1]["text"] == "[Ana Ruiz]\n\nThen Ana left."


def test_a_row_s_cast_holds_for_that_row_alone(client):
    rows = [{"text": TEXT, "characters": [["Annie", "Ana Ruiz", "Ana"]]}, {"text": TEXT}]
    answers = client.post("/resolve", json=rows).json()
    assert [own["names"] for own in answers] == [["Annie"], ["Ana Ruiz"]]


def test_one_bad_text_fails_no_other(client, monkeypatch):
    def predict(document):
        assert "crash" not in document.text
        return []

    monkeypatch.setattr(predictors, "predict_by_rules", predict)
    rows = [{"text": "a"}, {"text": 5}, "b", {"text": "crash"}, {"text": "c"}]
    answers = client.post("/resolve", json=rows).json()
    assert [own.get("text") for own in answers] == ["a", None, None, None, "c"]
    assert answers[1]["error"].startswith("row 2: ")


@pytest.mark.parametrize(
    ("query", "body", "status", "cause"),
    [
        ("", b"{", 400, "JSON"),
        ("", b'{"text": "\xff"}', 400, "UTF-8"),
        ("", b'{"text": "a", "n": NaN}', 400, "NaN"),
        ("", b"[" * 10_000, 400, "JSON"),
        ("", b'{"body": "a"}', 422, "'text'"),
        ("", b'{"text": "\\ud800"}', 422, "character"),
        ("", b'{"text": "a", "characters": "cast.txt"}', 422, "characters"),
        ("?min_confidence=2", b'{"text": "a"}', 422, "min_confidence"),
        ("?resolved=true", b'{"text": "a"}', 422, "resolved"),
        ("?annotate=true", b'{"text": "a"}', 422, "resolved_text"),
        ("", b" " * 20_001, 413, "20,000 bytes"),
        ("", (b" " * 15_000 for _ in range(2)), 413, "20,000 bytes"),
        ("", json.dumps([{}] * 1001), 413, "1,000 rows"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_request_is_told_its_cause(client, query, body, status, cause):
    answer = client.post(f"/resolve{query}", content=body)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True)


def wait_for(client, requests):
    for _ in range(6000):
        if client.get("/health").json()["waiting"] == requests:
            return
        time.sleep(0.01)
    pytest.fail(f"{requests} requests never waited")


def test_while_the_model_is_busy_health_answers_and_requests_queue_up_to_a_limit(
    client, monkeypatch
):
    began, may_end, sizes, call = threading.Event(), threading.Event(), [], Pipeline.__call__

    def held(self, batch, meter):
        sizes.append(len(batch))
        began.set()
        may_end.wait(60)
        return call(self, batch, meter)

    monkeypatch.setattr(Pipeline, "__call__", held)
    with ThreadPoolExecutor(4) as pool:
        answers = [pool.submit(client.post, "/resolve", json={"text": "0"})]
        began.wait(60)
        answers += [pool.submit(client.post, "/resolve", json={"text": n}) for n in "123"]
        wait_for(client, 4)
        refused = client.post("/resolve", json={"text": "4"})
        may_end.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert [own.result().json()["text"] for own in answers] == list("0123")
    assert sizes == [1, 3]


def test_the_pages_load_nothing_from_elsewhere_and_keep_text_as_text(client):
    view = client.post("/view", json={"text": "<img src=x> Ana"})
    assert "&lt;img" in view.text
    assert "<img" not in view.text
    for page in client.get("/"), view:
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert not re.search("https?://", page.text)


def test_the_command_refuses_a_large_body_unread_and_ends_its_requests_on_sigterm(cli):
    command = [sys.executable, "-m", "fairseq_coref", "serve", "--model", "rules", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, port = re.search(
                r"(http://127\.0\.0\.1:(\d+))/", server.stderr.readline()
            ).groups()
            assert "--port" in cli("serve", "--model", "rules", "--port", port, status=1).err
            with socket.create_connection(("127.0.0.1", int(port)), 60) as own:
                own.sendall(b"POST /resolve HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\n")
                assert own.recv(12) == b"HTTP/1.1 413"
            client = httpx.Client(base_url=url, timeout=120, trust_env=False)
            with client, ThreadPoolExecutor(1) as pool:
                answer = pool.submit(client.post, "/resolve", json={"text": f"{TEXT} " * 4000})
                wait_for(client, 1)
                server.terminate()
                assert len(answer.result().json()["sentences"]) == 8000
            assert server.wait(60) in (0, -signal.SIGTERM)
        finally:
            server.kill()


schema = schemathesis.openapi.from_asgi("/openapi.json", new_app())


# Not `schema.parametrize`, whose tests share one id, of which xdist runs only the first.
@pytest.mark.parametrize(
    ("path", "method"), [("/resolve", "POST"), ("/view", "POST"), ("/health", "GET"), ("/", "GET")]
)
@settings(max_examples=15)
@given(data=st.data())
def test_answers_follow_the_schema(path, method, data):
    modes = (
        schemathesis.GenerationMode if method == "POST" else [schemathesis.GenerationMode.POSITIVE]
    )
    case = data.draw(st.one_of([schema[path][method].as_strategy(mode) for mode in modes]))
    # A schema cannot say that `text_field` must name a field, or that clusters lie in the text.
    unsayable = schemathesis.checks.CHECKS.get_by_names(["positive_data_acceptance"])
    case.call_and_validate(excluded_checks=unsayable)
