import pytest
import torch

from fairseq_coref.core.document import Document
from fairseq_coref.networks.layers.bilstm import _packed, run_bilstm
from fairseq_coref.networks.layers.dropout import QuickDropout
from fairseq_coref.networks.settings import SpanRankerSettings
from fairseq_coref.networks.span_ranker import network as span_ranker
from fairseq_coref.networks.span_ranker.folder import new_span_ranker, save_span_ranker
from fairseq_coref.networks.span_ranker.word_table import WordTable
from fairseq_coref.networks.span_ranker.word_vectors import random_vectors
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.predictors import ModelChoice
from tests.documents import AWKWARD_WORDS, document, spans

STORY = document("Ana met the vet . / He liked her , we think .")


def small_network(**settings):
    torch.manual_seed(0)
    table = WordTable.of(random_vectors(["Ana", "her"], 8))
    return new_span_ranker(table, SpanRankerSettings(lstm_size=16, hidden_size=32, **settings))


def test_it_learns_over_an_encoder_that_stays_frozen(cli, encoder, tmp_path):
    network = small_network(encoder=str(encoder), max_mention_width=2, spans_per_word=2)
    before = [p.clone() for p in network.words.frozen.transformer.parameters()]
    optimizer = torch.optim.Adam(network.parameters(), 5e-3)
    story = document("Ana met Tom . / He liked her .", "(1) _ (2) _ (2) _ (1) _")
    for _ in range(60):
        optimizer.zero_grad()
        sum(network(story, *network.words([story]), given_mentions=True)).backward()
        optimizer.step()
    assert all(map(torch.equal, before, network.words.frozen.transformer.parameters()))
    save_span_ranker(network, tmp_path / "model")
    cli("export", tmp_path / "model", tmp_path / "whole")
    (predicted,) = load_predictor(ModelChoice(tmp_path / "whole", given_mentions=True)).predict(
        [story]
    )
    assert spans(predicted) == spans(story)


def test_the_quick_mention_score_is_that_of_the_whole_vector():
    network = small_network().eval()
    (words,), chosen = network.words([STORY]), torch.tensor([[1, 1], [2, 4], [5, 9]])
    whole = network.finder(network._vectors(words, chosen))[:, 0]
    assert torch.allclose(network._mention_scores(words, chosen), whole, atol=1e-5)


def test_blocks_do_not_change_the_result(monkeypatch):
    network = small_network(max_antecedents=7).eval()
    network.set_precision(full=True)
    odd = document(" / ".join([" ".join(AWKWARD_WORDS)] * 6))
    (words,) = network.words([odd])
    whole = network(odd, words).links
    monkeypatch.setattr(span_ranker, "_STARTS_AT_ONCE", 9)
    assert torch.isclose(network(odd, words).links, whole)
    assert network.predict(Document("empty", ())) == ()


@pytest.mark.parametrize("run", [run_bilstm, _packed], ids=["cpu", "gpu"])
def test_sequences_side_by_side_give_what_each_gives_alone(run):
    torch.manual_seed(0)
    lstm = torch.nn.LSTM(4, 3, bidirectional=True)
    sequences = [torch.randn(length, 4) for length in (5, 300, 1, *range(30, 2, -1))]
    together, alone = run(lstm, sequences), [lstm(own)[0] for own in sequences]
    torch.testing.assert_close(together, alone)
    gradients = [
        torch.autograd.grad(torch.cat(o).mean(), [*lstm.parameters()]) for o in (together, alone)
    ]
    torch.testing.assert_close(*gradients)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = QuickDropout(0.3), torch.ones(333, 301)
    dropped = dropout(ones)
    assert float((dropped == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)
