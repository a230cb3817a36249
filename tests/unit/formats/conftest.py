from pathlib import Path

import pytest

from fairseq_coref.formats.inputs import InputReader


@pytest.fixture
def read(tmp_path, monkeypatch):
    def run(name, saved, **options):
        Path(name).write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        return list(InputReader(**options).read([Path(name)]))

    monkeypatch.chdir(tmp_path)
    return run
