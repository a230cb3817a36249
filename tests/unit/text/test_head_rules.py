import pytest

from fairseq_coref.core.document import Mention
from fairseq_coref.text.head_rules import guess_head
from tests.documents import document


@pytest.mark.parametrize(
    ("language", "words", "kind", "head"),
    [
        ("en", "the old man who sold the house", None, "man"),
        ("en", "Ana 's brother 's", None, "brother"),
        ("en", "Peter Dunn , a baker", "person", "Peter"),
        ("en", "The Queen", "person", "Queen"),
        ("en", '" Dunn Motors "', "organization", "Motors"),
        ("en", "? !", None, "?"),
        ("nl", "de oude man van hiernaast", None, "man"),
        ("fr", "le chat noir de Marie", None, "chat"),
        ("ja", "私 、 の 先生", None, "先生"),
    ],
)
def test_the_head_is_that_of_universal_dependencies(language, words, kind, head):
    story = document(words, language=language)
    mention = Mention(0, len(story.words) - 1, kind=kind)
    assert story.words[guess_head(mention, story)].text == head


def test_conllu_from_raw_text_has_every_head_and_can_be_scored_by_them(cli, tmp_path):
    text, out = "I saw the green lorry, and the green lorry left.", tmp_path / "out.conllu"
    cli("resolve", "--text", text, "--model", "rules", "--out", out)
    written = out.read_text()
    assert "# global.Entity = eid-etype-head-other\n" in written
    assert written.count("Entity=(e1--3") == 2
    assert cli("score", out, out, "--crac", "--json").json["conll"] == 100
