import pytest

from fairseq_coref.core.document import kind_of
from fairseq_coref.data import stored_document
from fairseq_coref.formats import read_corpus, write_corpus
from tests.documents import document

KINDS = ["person", "work-of art (50%)", None]
STORY = document("Ana sold it there and she left", "(1) _ (2) (3) _ (1) _")
TYPED = STORY.with_entities(
    [m._replace(kind=kind) for m in entity]
    for entity, kind in zip(STORY.entities, KINDS, strict=True)
)


@pytest.mark.parametrize("name", ["out.conllu", "out.jsonl"])
def test_types_survive_writing_and_reading(name, tmp_path):
    write_corpus([TYPED], tmp_path / name)
    assert list(map(kind_of, read_corpus(tmp_path / name)[0].entities)) == KINDS


def test_types_survive_preparation():
    assert stored_document.from_json(stored_document.to_json(TYPED)).entities == TYPED.entities
