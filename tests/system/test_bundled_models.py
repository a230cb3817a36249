"""The bundled models, and `english` on the inputs that trip resolvers up."""

import re
import textwrap
import unicodedata

import pytest

from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.brackets import read_bracketed
from fairseq_coref.networks.model_location import locate_model, partners_of
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.raw import TextSplitter
from tests.conftest import bundled
from tests.places import ROOT

PARAGRAPH = (
    'José Ruiz opened the bakery at dawn. "I don\'t like the cold," he told Ana, who waited by '
    "the door. She laughed and gave him the keys. José's hands were shaking, so he dropped them."
)


def chains(document):
    return [[normalize(" ".join(m.text.split())) for m in e.mentions] for e in document.entities]


def test_they_fit_in_the_package_and_name_a_pinned_encoder():
    folders = list(map(locate_model, ("english", "english-large", "english-fast", "multilingual")))
    sizes = [sum(file.stat().st_size for file in folder.iterdir()) for folder in folders]
    assert max(sizes) < 20_000_000
    assert sum(sizes) < 80_000_000
    for folder in folders:
        assert re.search('"revision": "[0-9a-f]{40}"', (folder / "config.json").read_text())


@pytest.mark.parametrize("model", ["english-large", "english", "english-fast", "multilingual"])
def test_a_model_is_one_network_that_the_recipe_made(model):
    folder = locate_model(model)
    assert not partners_of(folder)
    assert "made it from the bare encoder" in (folder / "README.md").read_text()


@pytest.mark.parametrize(
    ("model", "language", "text", "expected"),
    [
        ("english-fast", "en", "Marie lost her keys. She cried.", [["Marie", "her", "She"]]),
        ("multilingual", "eu", "Jonek bere ama maite du.", [["Jonek", "bere"]]),
        ("multilingual", "auto", "Peruk bere aita maite du.", [["Peruk", "bere"]]),
        ("multilingual", "fr", "Marie a perdu ses clés. Elle pleure.", [["Marie", "ses", "Elle"]]),
    ],
)
def test_the_other_models(model, language, text, expected):
    assert chains(bundled(model, language=language)(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Marie lost her keys. She found them later.",
            [["Marie", "her", "She"], ["her keys", "them"]],
        ),
        ("Hello", []),
        ("John left the shop. He waved at us.", [["John", "He"]]),
        ("Before she left, Greta watered the ferns.", [["she", "Greta"]]),
        (
            "The baker opened early. He lit the ovens. The postman came at six. He left.",
            [["The baker", "He"], ["The postman", "He"]],
        ),
        ("Ana called. I thanked her", [["Ana", "her"]]),
        ("Ana  left.\tShe   waved.", [["Ana", "She"]]),
        ("🙂👩‍🔬 Ana left. She waved.", [["Ana", "She"]]),
        ("Ana\u00a0Ruiz left.\u2028She waved.", [["Ana Ruiz", "She"]]),
        ("Jose\u0301 left. He waved.", [["José", "He"]]),
    ],
)
def test_short_texts(english, text, expected):
    assert chains(english(text)) == expected


@pytest.mark.parametrize(
    "variant",
    [
        unicodedata.normalize("NFD", PARAGRAPH),
        PARAGRAPH.replace(' "', " “").replace('"', "”").replace("'", "’"),
        "\ufeff" + textwrap.fill(PARAGRAPH, 70).replace("\n", "\r\n"),
        PARAGRAPH.replace("bakery", "bak\u00adery").replace("Ana", "\u200bAna"),
    ],
    ids=["decomposed", "curly", "wrapped", "invisible"],
)
def test_typography_changes_no_entity(english, variant):
    assert chains(english(variant)) == chains(english(PARAGRAPH)) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana lost her keys.", "Ana lost Ana's keys."),
        ("Ana came. I saw her.", "Ana came. I saw Ana."),
        ("The dog barked. I fed it.", "The dog barked. I fed the dog."),
        ("I met the vet. She smiled.", "I met the vet. The vet smiled."),
        (
            "Ana called her brother. He answered.",
            "Ana called Ana's brother. Ana's brother answered.",
        ),
        ("He came. He left.", "He came. He left."),
    ],
)
def test_resolved_text(english, text, expected):
    assert english(text).resolved_text() == expected


@pytest.mark.parametrize(("model", "floor"), [("english", 85), ("english-fast", 75)])
def test_the_score_on_a_few_dev_documents_holds(cli, tmp_path, model, floor):
    bundled(model)  # or skip
    texts = list(read_bracketed(ROOT / "corpus/english/dev/documents.txt"))[::3]
    key, out = tmp_path / "key.jsonl", tmp_path / "out.jsonl"
    write_corpus([text.to_document(TextSplitter()) for text in texts], key)
    cli("resolve", key, "--model", model, "--out", out)
    assert cli("score", key, out, "--no-singletons", "--json").json["conll"] > floor


def test_rules_part_two_speakers_unless_the_model_is_to_be_alone(cli):
    bundled("english-fast")
    arguments = "resolve", "--model", "english-fast", "--text", 'Al: I left.\nBo: "I ran," I said.'
    (settled,), (alone,) = cli(*arguments).rows, cli(*arguments, "--model-alone").rows
    assert settled["names"] == ["Al", "Bo"]
    assert (len(settled["quotations"]), alone["quotations"]) == (1, [])
