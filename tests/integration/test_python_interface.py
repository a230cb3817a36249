import json
import multiprocessing
import pickle
import shutil
from itertools import count, islice

import pytest

from fairseq_coref import InputError, Resolver

STORY = "Ana met Jon at the market. She gave him a lamp."


@pytest.fixture(scope="module")
def resolver(pointer_model):
    return Resolver.load(pointer_model, full_precision=True)


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "",
        "Ana  left.\tShe   waved.",
        "🙂👩‍🔬 Ana left. She waved.",
        'Tom Reed (1842--1916) wrote. He was "R&D\'s" head.',
        "Ana\u00a0Ruiz left.\u2028She wa\u00adved\u200b\x97.",
        "<s> </s> <unk> [SEP] _ - # @@ | (1)",
        "ana met jon and she gave him a lamp " * 560,
        "x" * 10_000,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_mentions_are_distinct_slices_of_the_text(pointer_model, text):
    document = Resolver.load(pointer_model, singletons=True)(f"{STORY}\n\n{text}")
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    assert mentions
    assert all(document.text[m.start_char : m.end_char] == m.text for m in mentions)
    assert len({(m.start_char, m.end_char) for m in mentions}) == len(mentions)
    assert document.text.endswith(text)


def test_results_do_not_depend_on_the_batch(resolver):
    texts = [STORY, "", " ", STORY * 40, "Hello", "Sara met Hugo at the garden. He liked her."]
    together = list(resolver.pipe(texts))
    assert [document.text for document in together] == texts
    assert list(map(chains, together)) == [chains(resolver(text)) for text in texts]


def test_pipe_reads_only_as_far_as_it_must(resolver):
    numbers = count()
    assert len(list(islice(resolver.pipe(STORY for _ in numbers), 3))) == 3
    assert next(numbers) < 100


def test_given_tokens_stay_as_they_are(resolver):
    sentences = [
        ["Ana", "met", "Jon", "at", "New York", "."],
        ["She", "gave", "him", "a", "map", "."],
    ]
    for given in sentences, sentences[0] + sentences[1]:
        document = resolver(given)
        assert document.sentences == sentences
        assert ["Ana", "She"] in chains(document)


def test_what_is_no_text_is_refused(resolver):
    with pytest.raises(TypeError, match="expected a string"):
        resolver(b"Ana left.")
    with pytest.raises(TypeError, match="many texts"):
        resolver.pipe(STORY)


@pytest.mark.parametrize("kind", [object, "str", "string"])
def test_a_missing_value_in_a_column_is_named(kind):
    table = pytest.importorskip("pandas").DataFrame({"text": [STORY, None]}, dtype=kind)
    resolver = Resolver.load("rules")
    with pytest.raises(InputError, match=r"^text 1: .*missing value"):
        list(resolver.pipe(table["text"]))
    assert [own.text for own in resolver.pipe(table["text"].fillna(""))] == [STORY, ""]
    with pytest.raises(TypeError, match="one column"):
        resolver.pipe(table)


def test_the_spacy_component_is_found_and_uses_spacys_tokens(pointer_model, tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("fairseq_coref", config={"model": str(pointer_model)})
    nlp.to_disk(tmp_path)
    spaced = STORY.replace(" met ", "  met\n")
    for doc in nlp(spaced), *spacy.load(tmp_path).pipe([spaced]):
        assert {key: [(s.text, s.start) for s in group] for key, group in doc.spans.items()} == {
            "coref_clusters_1": [("Ana", 0), ("She", 9)],
            "coref_clusters_2": [("Jon", 4), ("him", 11)],
        }
    assert not nlp("").spans


def test_a_resolver_is_pickled_without_its_weights_and_works_in_a_new_process(resolver):
    assert len(pickle.dumps(resolver)) < 2000
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        (document,) = pool.map(resolver, [STORY])
    assert chains(document) == [["Ana", "She"], ["Jon", "him"]]


def test_a_spacy_pipeline_is_pickled(pointer_model):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("fairseq_coref", config={"model": str(pointer_model)})
    doc = pickle.loads(pickle.dumps(nlp))(STORY)  # its spans do not keep it alive
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ana", "She"]


@pytest.mark.parametrize("stored", [{"calibration": {"any link": -9}}, {"confidence_power": 9000}])
def test_a_models_calibration_lowers_the_confidence_of_links(
    resolver, pointer_model, tmp_path, stored
):
    path = shutil.copytree(pointer_model, tmp_path / "model") / "config.json"
    config = json.loads(path.read_text())
    assert config.pop("calibration")["link"] > 0  # as `train` fitted it
    (config if "calibration" in stored else config["settings"]).update(stored)
    path.write_text(json.dumps(config))
    calibrated = Resolver.load(path.parent, full_precision=True)
    before, after = (own(STORY)._document.entities[0] for own in (resolver, calibrated))
    assert after[0].confidence == before[0].confidence
    assert after[1].confidence < 0.6 < before[1].confidence
