"""The server with the `rules` model, in a thread of this process, on the loopback address."""

import threading
import time
from contextlib import contextmanager

import httpx
import pytest

from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.serving.server.app import Limits, make_app
from fairseq_coref.serving.server.running import Server, listening


class Served:
    def __init__(self, listener, body_bytes):
        self.address = listener.getsockname()
        self.url = f"http://127.0.0.1:{self.address[1]}/"
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        pipeline = Pipeline(ModelChoice(locate_model("rules")))
        self.uvicorn = Server(make_app(pipeline, Limits(body_bytes, requests=8)))
        self._thread = threading.Thread(target=self.uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()

    def resolve(self, text):
        return self.client.post("resolve", json={"text": text}).json()["text"]

    def wait_for(self, **counts):
        for _ in range(3000):
            if counts.items() <= self.client.get("health").json().items():
                return
            time.sleep(0.01)
        pytest.fail(f"the server never had {counts}")

    def stop(self):
        self.client.close()
        self.uvicorn.should_exit = True
        self._thread.join(60)


@contextmanager
def served(body_bytes=20_000):
    with listening("127.0.0.1", 0) as listener:
        own = Served(listener, body_bytes)
        try:
            yield own
        finally:
            own.stop()
