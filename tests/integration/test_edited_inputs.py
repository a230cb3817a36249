import json

import pytest

from fairseq_coref.formats import corpus_columns


@pytest.mark.parametrize("edited", [None, [[[0, 3]]], [[[0, 3], [13, 17]]]])
def test_an_edit_to_char_clusters_alone_is_reported(cli, tmp_path, edited):
    (row,) = cli("resolve", "--model", "rules", "--text", "Ask Ana. Tell Ana.").rows
    (tmp_path / "row.jsonl").write_text(
        json.dumps(row | ({"char_clusters": edited} if edited else {}))
    )
    error = cli("convert", tmp_path / "row.jsonl", tmp_path / "out.jsonl").err
    assert ("row.jsonl:1: 'char_clusters' differs" in error) == bool(edited)


def test_the_word_limit_of_columns_is_for_each_document(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_columns, "MAX_WORDS", 2)
    path, two = tmp_path / "in.tags", "w\t_\n" * 2
    path.write_text(f"begin document a\n{two}begin document b\n{two}")
    assert len(cli("resolve", path, "--model", "rules").rows) == 2
    path.write_text(f"begin document a\n{two}begin document b\n{two}{two}")
    assert "in.tags:4: one document may" in cli("resolve", path, "--model", "rules", status=1).err
