"""A model that has run on two threads must go on working in a forked process."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from tests.conftest import bundled

PROGRAM = """
import json, multiprocessing, spacy, torch
from fairseq_coref import Resolver

multiprocessing.set_start_method("fork")
torch.set_num_threads(2)
texts = ["Marie lost her keys. She found them later. " * n for n in (1, 20, 2, 30)]
nlp = spacy.blank("en")
resolver = nlp.add_pipe("fairseq_coref", config={"model": "english-fast"}).resolver

def spans(docs):
    return [[[span.start for span in group] for group in doc.spans.values()] for doc in docs]

def inherited(text):
    return resolver(text).to_dict()

found = {"spacy": [spans(nlp.pipe(texts, n_process=n, batch_size=1)) for n in (1, 2)]}
here = list(map(inherited, texts))
with multiprocessing.Pool(2) as pool:
    found["inherited"] = here, pool.map(inherited, texts)
    found["pickled"] = here, [own.to_dict() for own in pool.map(resolver, texts)]
print(json.dumps([torch.get_num_threads(), found]))
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_spacy_and_pools_give_the_same_after_a_fork():
    pytest.importorskip("spacy")
    bundled("english-fast")
    command = [sys.executable, "-c", PROGRAM]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as own:
        try:
            threads, found = json.loads(own.communicate(timeout=240)[0])
        except subprocess.TimeoutExpired:
            os.killpg(own.pid, signal.SIGKILL)
            raise
    assert threads == 2
    for here, forked in found.values():
        assert all(here)
        assert here == forked
