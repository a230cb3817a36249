"""Clients that stall, leave or send a book, against a real server on the loopback address."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

pytest.importorskip("fastapi")

from fairseq_coref.resolving import predictors
from fairseq_coref.serving.server import running, uploads
from tests.servers import served

BOOK = "Ana left. " * 1700


@pytest.fixture
def server():
    with served(body_bytes=20_000) as own:
        yield own


@pytest.fixture
def begin(server):
    """Send a request's head and some of its body, and leave the connection open."""
    with ExitStack() as stack:

        def begin(body, length=None):
            own = stack.enter_context(socket.create_connection(server.address, 60))
            head = f"POST /resolve HTTP/1.1\r\nHost: a\r\nContent-Length: {length or len(body)}"
            own.sendall(f"{head}\r\n\r\n{body}".encode())
            return own

        yield begin


@pytest.fixture
def model(monkeypatch):
    """Holds any text that starts with "Ana" until `may_end`, and notes those that it finishes."""

    class Model:
        def __init__(self):
            self.began, self.may_end, self.finished = threading.Event(), threading.Event(), []

    own, plain = Model(), predictors._Plain.predict

    def predict(self, batch, on_words):
        if batch[0].text.startswith("Ana left"):
            own.began.set()
            own.may_end.wait(60)
        result = plain(self, batch, on_words)
        own.finished += [document.text[:9] for document in batch]
        return result

    monkeypatch.setattr(predictors._Plain, "predict", predict)
    yield own
    own.may_end.set()


def row(text):
    return json.dumps({"text": text})


def test_a_stalled_upload_is_given_up(begin, monkeypatch):
    monkeypatch.setattr(uploads, "STALL_SECONDS", 0.2)
    assert begin("{", 100).recv(12) == b"HTTP/1.1 408"


def test_an_upload_that_only_trickles_is_given_up(server, monkeypatch):
    monkeypatch.setattr(uploads, "STALL_SECONDS", 0.3)
    with socket.create_connection(server.address, 60) as own:
        own.sendall(b"POST /resolve HTTP/1.1\r\nHost: a\r\nContent-Length: 9999\r\n\r\n")
        own.settimeout(0.05)
        for _ in range(200):
            try:
                assert own.recv(12) == b"HTTP/1.1 408"
                return
            except TimeoutError:
                own.sendall(b" ")
    pytest.fail("it was never given up")


def test_stalled_uploads_are_counted_and_bounded_and_lock_nobody_out(server, begin):
    stalled = [begin(" " * 19_000, 20_000) for _ in range(16)]
    server.wait_for(uploading=16)
    assert begin(" " * 19_000, 20_000).recv(12) == b"HTTP/1.1 503"
    assert server.resolve("Jon sat.") == "Jon sat."
    for own in stalled:
        own.close()
    server.wait_for(uploading=0)
    assert server.resolve(BOOK) == BOOK


def test_stopping_waits_for_the_model_but_not_for_a_stalled_upload(
    server, begin, model, monkeypatch
):
    monkeypatch.setattr(running, "GRACE_SECONDS", 0.3)
    monkeypatch.setattr(uploads, "STALL_SECONDS", 600)
    stalled, waiting = begin("{", 100), begin(row("Ana left."))
    server.wait_for(uploading=1, waiting=1)
    server.uvicorn.should_exit = True
    time.sleep(0.8)
    model.may_end.set()
    assert waiting.recv(12) == b"HTTP/1.1 200"
    assert stalled.recv(12) == b""


def test_the_text_of_a_client_that_has_gone_is_not_resolved(server, begin, model):
    running_one = begin(row("Ana left."))
    model.began.wait(60)
    queued = begin(row("Bea left."))
    server.wait_for(waiting=2)
    running_one.close()
    queued.close()
    server.wait_for(waiting=0)
    model.may_end.set()
    assert server.resolve("Jon sat.") == "Jon sat."
    assert model.finished == ["Jon sat."]


def test_a_short_text_does_not_wait_for_a_book(server, model):
    with ThreadPoolExecutor(1) as pool:
        book = pool.submit(server.resolve, BOOK)
        model.began.wait(60)
        assert server.resolve("Jon sat.") == "Jon sat."
        model.may_end.set()
    assert (book.result(), model.finished) == (BOOK, ["Jon sat.", BOOK[:9]])
