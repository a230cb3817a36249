from collections import Counter

import pytest
import torch
from fairseq.models.transformer import TransformerConfig
from fairseq.models.transformer.transformer_config import DecoderConfig, EncDecBaseConfig

from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.tex2kor.copying import CopyingDecoder
from fairseq_coref.plugin.tex2kor.network import CyclicPositions, Tex2korConfig, Tex2korNetwork
from fairseq_coref.plugin.tex2kor.numbers import TagNumbers
from fairseq_coref.plugin.tex2kor.pretrained import WordsAsPositions

WINDOW = "(1) _ (2|(1) _ (3 3)|2) (4) _".split()
TAGS = TagDictionary(Counter([*WINDOW, *"(2) (3) (5) 2) 3) 2)|3) (2|(3) (2|(2)".split()]))
SHIFTED = TAGS.spell(WINDOW).roll(1)[None]
SIZE = 16


@pytest.fixture
def decode():
    torch.manual_seed(0)
    stack = {"embed_dim": SIZE, "ffn_embed_dim": SIZE, "layers": 1, "attention_heads": 2}
    config = TransformerConfig(
        encoder=EncDecBaseConfig(**stack),
        decoder=DecoderConfig(**stack, input_dim=SIZE, output_dim=SIZE),
        no_token_positional_embeddings=True,
    )
    decoder = CopyingDecoder(config, TAGS, SIZE)
    decoder.embed_positions = WordsAsPositions(CyclicPositions(8, SIZE), SIZE)
    words = torch.randn(len(WINDOW) + 1, 1, SIZE)
    words[6] = words[0] = 3 * words[0]
    source = {"encoder_out": [words], "encoder_padding_mask": []}
    return lambda tags, state=None: decoder.eval()(tags, source, state)[0][0]


def test_the_history_follows_the_open_mentions():
    history = TagNumbers(TAGS).history(SHIFTED)
    assert history.highest[0].tolist() == [0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert history.depth[0].tolist() == [0, 0, 0, 1, 1, 2, 0, 0, 0]
    assert history.innermost[0, 3:6].tolist() == [3, 3, 5]
    assert history.rank[0, 5].tolist() == [-1, -1, 1, 0, -1, -1]


def test_tags_share_a_shape_unless_one_repeats_a_number():
    shapes = TagNumbers(TAGS).shapes
    one, other, repeating = (shapes[TAGS.index(t)] for t in ("(2|(1)", "(2|(3)", "(2|(2)"))
    assert one == other != repeating


@pytest.mark.parametrize(
    ("word", "better", "worse"),
    [(5, "3)|2)", "2)|3)"), (5, "3)", "2)"), (6, "(4)", "(5)"), (6, "(1)", "(3)")],
)
def test_it_counts_closes_and_copies_before_any_training(decode, word, better, worse):
    logits = decode(SHIFTED)[word]
    assert logits[TAGS.index(better)] > logits[TAGS.index(worse)] + 2


def test_a_step_at_a_time_gives_the_scores_of_training(decode):
    state = {}
    steps = [decode(SHIFTED[:, :stop], state) for stop in range(1, len(WINDOW) + 2)]
    assert torch.allclose(torch.cat(steps), decode(SHIFTED), atol=1e-4)


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_diagonal_start_attends_to_the_token_being_tagged(diagonal):
    torch.manual_seed(0)
    words = SourceDictionary(Counter("abcdefghijklmnopqrstuvwxyz"))
    model = Tex2korNetwork.from_config(Tex2korConfig(diagonal_start=diagonal), words, TAGS).eval()
    source, tags = (torch.randint(d.nspecial, len(d), (8, 40)) for d in (words, TAGS))
    _, extra = model(tags, src_tokens=source, src_lengths=torch.full((8,), 40))
    assert (extra["attn"][0].diagonal(dim1=1, dim2=2).mean() > 0.2) == diagonal
