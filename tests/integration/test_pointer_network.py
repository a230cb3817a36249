from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from fairseq_coref.core.document import ROOT, Document, Word
from fairseq_coref.data.sampling import training_chunks
from fairseq_coref.networks import devices
from fairseq_coref.networks.pointer.folder import load_pointer, new_pointer, save_pointer
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from fairseq_coref.networks.settings import PointerSettings
from tests.documents import AWKWARD_WORDS, document, spans
from tests.tiny_encoders import FAMILIES, make_encoder

STORY = document("Ana met her cousin . / He liked her .", "(1) _ (2|(1) 2) _ (2) _ (1) _")


def small_network(encoder, **settings):
    torch.manual_seed(0)
    return new_pointer(PointerSettings(str(encoder), word_size=32, hidden_size=32, **settings))


def fit(network, documents, steps=60):
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], 5e-3)
    network.train()
    for _ in range(steps):
        optimizer.zero_grad()
        sum(sum(network(d, network.encode(d))) for d in documents).backward()
        optimizer.step()
    return network.eval()


def predicted(network, source, **options):
    return spans(source.with_entities(network.predict(source, **options)))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("settings", [{}, {"adapter_rank": 2, "frozen_layers": 1}], ids=str)
def test_each_family_learns_and_loads_again(family, settings, tmp_path):
    network = fit(small_network(make_encoder(family, tmp_path / "encoder"), **settings), [STORY])
    assert predicted(network, STORY) == spans(STORY)
    save_pointer(network, tmp_path / "model")
    assert torch.equal(load_pointer(tmp_path / "model").encode(STORY), network.encode(STORY))
    in_encoder = [n for n in load_file(tmp_path / "model/model.safetensors") if "transformer" in n]
    assert all(".1." in name and "lora" in name for name in in_encoder) == bool(settings)

    odd = Document("odd", (tuple(map(Word, [*AWKWARD_WORDS, "", "x" * 10_000] * 20)),))
    assert len(network.encode(odd)) == len(odd.words)


def test_speakers_decide_who_i_is(encoder):
    def dialogue(speakers, tags):
        sentences = tuple((Word("I", speaker), Word("left", speaker)) for speaker in speakers)
        return replace(document("I left / I left", tags), sentences=sentences)

    network = fit(
        small_network(encoder), [dialogue("AA", "(1) _ (1) _"), dialogue("AB", "(1) _ (2) _")]
    )
    assert predicted(network, dialogue("XX", "")) == [[(0, 0), (2, 2)]]
    assert predicted(network, dialogue("XY", "")) == [[(0, 0)], [(2, 2)]]


def test_a_dropped_pronoun_is_learned_on_its_empty_node(encoder):
    words = (Word("Ana"), Word("left")), (Word("_", is_empty=True), Word("smiled"))
    story = replace(document("a b / c d", "(1) _ (1) _"), sentences=words)
    assert predicted(fit(small_network(encoder), [story]), story) == [[(0, 0), (2, 2)]]


def test_one_network_follows_either_scheme(encoder):
    full = replace(STORY, scheme="full")
    sparse = replace(STORY.with_entities(STORY.entities[:1]), scheme="sparse")
    network = fit(small_network(encoder, schemes=("full", "sparse")), [full, sparse], steps=150)
    assert [predicted(network, d) for d in (full, sparse)] == [spans(full), spans(sparse)]
    network.adopt_schemes({"new": "sparse", "full": "full"})
    assert predicted(network, replace(STORY, scheme=None)) == spans(sparse)


def test_a_passage_with_no_entity_trains_the_finder(encoder):
    network, blank = fit(small_network(encoder), [STORY]), STORY.with_entities(())
    assert predicted(network, blank) == spans(STORY)
    assert predicted(fit(network, [blank], steps=30), blank) == []


def test_types_are_learned_and_stored(encoder, tmp_path):
    kinds = "woman", "man"
    typed = [
        [m._replace(kind=kind) for m in e] for e, kind in zip(STORY.entities, kinds, strict=True)
    ]
    save_pointer(
        fit(small_network(encoder, entity_types=kinds), [STORY.with_entities(typed)]), tmp_path
    )
    entities = load_pointer(tmp_path).predict(STORY)
    assert [{mention.kind for mention in entity} for entity in entities] == [{"woman"}, {"man"}]

    config = tmp_path / "config.json"
    config.write_text(config.read_text().replace('"type_biases": []', '"type_biases": [0, 99]'))
    biased = load_pointer(tmp_path)
    assert {mention.kind for entity in biased.predict(STORY) for mention in entity} == {"man"}
    biased.adopt_types(("man",))
    assert biased.settings.type_biases == (0, 99)
    biased.adopt_types(("cat", "dog"))
    assert not biased.settings.type_biases


def test_a_schemes_biases_move_its_mentions_and_links(encoder):
    network = fit(small_network(encoder), [STORY])

    def sizes(*biases):
        network.settings = replace(network.settings, scheme_biases=(biases,))
        return [len(entity) for entity in network.predict(STORY)]

    assert sizes("other", -99, -99) == [len(entity) for entity in STORY.entities]
    assert sizes("default", 0, -99) == [1] * len(STORY.mentions)
    assert sizes("default", -99, 0) == []


def test_heads_are_learned_and_stored_and_yield_to_a_tree(encoder, tmp_path):
    story = document("the old man left / Ana Ruiz smiled", "(1 _ 1) _ (2 2) _")
    (man,), (ana,) = story.entities
    headed = story.with_entities([[man._replace(head=2)], [ana._replace(head=4)]])
    save_pointer(fit(small_network(encoder, learns_heads=True), [headed]), tmp_path)
    network = load_pointer(tmp_path)
    assert [entity[0].head for entity in network.predict(story)] == [2, 4]
    parsed = tuple(tuple(word._replace(parent=ROOT) for word in own) for own in story.sentences)
    assert [e[0].head for e in network.predict(replace(story, sentences=parsed))] == [None, None]


def test_an_anaphor_whose_antecedent_was_cut_off_is_not_taught_to_be_new(encoder):
    story = document("Ana came home late . / Jon liked her a lot", "(1) _ _ _ _ (2) _ (1) _ _")
    (_,), (second,) = training_chunks([story], 5)
    network = small_network(encoder).eval()
    words = network.encode(second)
    assert network(second, words, True).links == 0
    assert network(replace(second, cut_off=frozenset()), words, True).links > 0


def test_a_long_text_is_encoded_in_parts_that_give_the_same_vectors(encoder):
    network = small_network(encoder).eval()
    network.set_precision(full=True)
    book, lengths = replace(STORY, sentences=STORY.sentences * 700), []
    expected = network.encode(book)
    network.encoder.norm.register_forward_hook(lambda _, __, out: lengths.append(len(out)))
    with torch.no_grad():
        assert torch.allclose(network.encode(book), expected, atol=1e-4)
    assert max(lengths) < sum(lengths) == len(book.words)


def test_distances_stop_at_what_training_saw(encoder):
    features = fit(small_network(encoder), [STORY], steps=1).scorer.features
    assert features.farthest.tolist() == [4, 1, 0]  # five mentions, two sentences, no quotes


def test_frozen_layers_run_once_and_give_the_same_vectors(encoder):
    network = small_network(encoder, frozen_layers=1).eval()
    network.set_precision(full=True)
    expected, calls = network.encode(STORY), []
    network.encoder.transformer.encoder.layer[0].output.register_forward_hook(
        lambda *_: calls.append(1)
    )
    network.encoder.remember_frozen_layers()
    assert all(torch.equal(network.encode(STORY), expected) for _ in range(3))
    assert len(calls) == 1


def test_frozen_layers_in_8_bits_give_nearly_the_same_vectors_with_or_without_padding(encoder):
    network = small_network(encoder, frozen_layers=1).eval()
    documents = [STORY, document("Ana met her cousin .", "(1) _ (2|(1) 2) _")]

    def words():
        return torch.cat([r.words for read in network.encoder.read_many(documents) for r in read])

    expected = words()
    network.encoder.remember_frozen_layers()
    assert torch.cosine_similarity(words(), expected).min() > 0.99


@pytest.mark.parametrize("frozen", [0, 1])
def test_adapters_over_8_bits_get_nearly_the_true_gradients_and_learn(encoder, frozen):
    network = small_network(encoder, adapter_rank=2, frozen_layers=frozen).eval()
    adapters = [tensor for name, tensor in network.named_parameters() if ".lora_" in name]
    for tensor in adapters:
        torch.nn.init.normal_(tensor, std=0.1)
    documents = [STORY, document("Ana met her cousin .", "(1) _ (2|(1) 2) _")]

    def gradients():
        read = zip(documents, network.encoder.read_many(documents), strict=True)
        loss = sum(sum(network(own, network.encode_together([own], words))) for own, words in read)
        return torch.cat([own.flatten() for own in torch.autograd.grad(loss, adapters)])

    expected = gradients()
    network.encoder.remember_frozen_layers()
    assert (gradients() - expected).norm() < 0.1 * expected.norm()
    assert predicted(fit(network, [STORY]), STORY) == spans(STORY)


def test_frozen_layers_follow_a_model_that_leaves_the_cpu_after_its_data_is_loaded(encoder):
    network = small_network(encoder, frozen_layers=1)
    network.encoder.remember_frozen_layers()
    layer = network.to("meta").encoder.transformer.encoder.layer[0]
    assert layer(torch.empty(1, 5, 32, device="meta"), None).is_meta


def test_it_learns_in_mixed_precision_too(encoder, monkeypatch):
    monkeypatch.setattr(devices, "has_bf16", lambda device: True)
    network, kinds = small_network(encoder), set()
    layer = network.encoder.transformer.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda _, __, output: kinds.add(output.dtype))
    assert predicted(fit(network, [STORY]), STORY) == spans(STORY)
    assert kinds == {torch.bfloat16}


@pytest.mark.parametrize("given", [False, True])
def test_short_texts_in_one_batch_get_what_each_gets_alone(encoder, given):
    network = fit(small_network(encoder), [STORY])
    network.set_precision(full=True)
    other = document("He liked her . / Ana met her cousin .", "(1) _ (2) _ (2) _ (1|(2) 1) _")
    batch = [STORY, Document("empty", ()), other, document("met", "_"), STORY] * 30
    predictor = PointerPredictor(network, None, given)
    together, alone = predictor.predict(batch), [predictor.predict([d])[0] for d in batch[:5]] * 30
    assert list(map(spans, together)) == list(map(spans, alone))
    assert spans(together[-1]) == spans(STORY)
    confidences = [[m.confidence for d in own for m in d.mentions] for own in (together, alone)]
    assert confidences[0] == pytest.approx(confidences[1], abs=1e-3)


@pytest.mark.parametrize(
    ("family", "language", "words", "named"),
    [
        ("xlm-roberta", "eu", 12, True),
        ("xlm-roberta", "eu", 13, False),
        ("xlm-roberta", "en", 3, False),
        ("xlm-roberta", "zzz", 3, False),
        ("roberta", "eu", 3, False),
    ],
)
def test_the_language_is_named_only_where_it_helps(family, language, words, named, tmp_path):
    network = small_network(make_encoder(family, tmp_path / "encoder")).eval()
    text = document(" ".join(["Ana"] * words), "")
    plain = network.encode(text)
    text = replace(text, language=language)
    assert network.encode(text).shape == plain.shape
    assert torch.equal(network.encode(text), plain) != named
