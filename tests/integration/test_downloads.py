"""What is fetched, seen from a stand-in for the hub on this machine."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fairseq_coref.networks.pointer.folder import new_pointer, save_pointer
from fairseq_coref.networks.settings import PointerSettings
from tests.places import ROOT

REVISION = "c0ffee" * 6 + "abcd"
# Runs commands, and ends the process if it tries any address but the stand-in's.
GUARDED = """
import json, os, sys, time
time.sleep = lambda _: None  # between the client's retries
def guard(event, arguments):
    hosts = {"socket.connect": lambda: arguments[1][0], "socket.getaddrinfo": lambda: arguments[0]}
    if event in hosts and hosts[event]() != "127.0.0.1":
        os._exit(99)
sys.addaudithook(guard)
from fairseq_coref.cli import main
sys.exit(max(map(main, json.loads(sys.argv[1]))))
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        path, body = self.path.split("?")[0], None
        for name, folder in self.server.repositories.items():
            files = {file.name: file.read_bytes() for file in folder.iterdir()}
            if path.startswith(f"/{name}/resolve/"):
                body = files.get(path.rpartition("/")[2])
            elif path.startswith(f"/api/models/{name}/tree/") and path.endswith(("main", REVISION)):
                entries = [
                    {"type": "file", "path": file, "size": len(data), "oid": _oid(data)}
                    for file, data in files.items()
                ]
                body = json.dumps(entries).encode()
            elif path.startswith(f"/api/models/{name}") and "/tree/" not in path:
                siblings = [{"rfilename": file} for file in files]
                body = json.dumps({"id": name, "sha": REVISION, "siblings": siblings}).encode()
        self.send_response(404 if body is None else 200)
        if body is not None:  # as on some mirrors, so that a file's absence is not cached
            self.send_header("X-Repo-Commit", REVISION)
        self.send_header(
            *(("X-Error-Code", "EntryNotFound") if body is None else ("ETag", _oid(body)))
        )
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if self.command == "GET" and not path.endswith(self.server.dropped):
            self.wfile.write(body or b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def _oid(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(encoder, tmp_path):
    """Serves `test/encoder`, and `test/model`, which has adapters over it."""
    network = new_pointer(PointerSettings(str(encoder), adapter_rank=2))
    network.settings = PointerSettings("test/encoder", REVISION, adapter_rank=2)
    save_pointer(network, tmp_path / "model")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.dropped = [], ()
        server.repositories = {"test/encoder": encoder, "test/model": tmp_path / "model"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def run(hub, cache, *commands):
    hub.requests.clear()
    inherited = {k: v for k, v in os.environ.items() if "HF_" not in k and "PROXY" not in k.upper()}
    local = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(cache)}
    arguments = json.dumps([list(map(str, command)) for command in commands])
    program = [sys.executable, "-c", GUARDED, arguments]
    return subprocess.run(program, env=inherited | local, cwd=ROOT, capture_output=True, text=True)


def resolve(model, *flags):
    return ["resolve", "--text", "Ana left. She waved.", "--model", model, *flags]


def test_only_the_model_and_its_pinned_encoder_are_fetched_and_only_once(hub, tmp_path, encoder):
    first = run(
        hub, tmp_path / "cache", resolve("test/model"), ["export", "test/model", tmp_path / "full"]
    )
    assert first.returncode == 0, first.stderr
    for_encoder = [path for path in hub.requests if "test/model" not in path]
    assert for_encoder
    assert [p for p in for_encoder if "test/encoder" not in p or REVISION not in p] == []

    cached = run(hub, tmp_path / "cache", resolve(tmp_path / "model"))
    assert (cached.stdout, hub.requests) == (first.stdout, [])

    on_disk = resolve(tmp_path / "full"), resolve(tmp_path / "model", "--encoder", encoder)
    assert (run(hub, tmp_path / "empty", *on_disk).stdout, hub.requests) == (first.stdout * 2, [])


def test_with_no_encoder_the_error_says_what_to_do(hub, tmp_path):
    hub.repositories.clear()
    done = run(hub, tmp_path / "cache", resolve(tmp_path / "model"))
    assert done.returncode == 1
    assert "--encoder" in done.stderr and "fairseq-coref export" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_download_that_drops_says_to_run_it_again(hub, tmp_path):
    hub.dropped = ".safetensors"
    done = run(hub, tmp_path / "cache", resolve("test/model"), resolve(tmp_path / "model"))
    errors = [line for line in done.stderr.splitlines() if line.startswith("error: ")]
    assert [line.split(": ")[1] for line in errors] == ["test/model", "test/encoder"]
    assert all("the download failed" in line and "again to resume" in line for line in errors)
    assert "Traceback" not in done.stderr
