"""Where a text's language comes from, and the warning of an English model."""

import json
import shutil
from contextlib import nullcontext
from dataclasses import replace

import pytest

from fairseq_coref import InputError, Resolver, read_corpus
from fairseq_coref.core.document import Mention
from fairseq_coref.data.augment.artificial import confident_part
from fairseq_coref.networks.model_location import locate_model, model_language
from fairseq_coref.serving.jobs.job import Job
from fairseq_coref.text import detection
from tests.documents import document

ENGLISH = "Marie lost her keys. She didn't find them."
FRENCH = "Marie a perdu ses clés. Elle ne les a pas retrouvées dans l'atelier."
BASQUE = "Jonek giltzak galdu zituen atzo. Gaur goizean aurkitu ditu bere etxean."
CHINESE = "玛丽昨天丢了钥匙。她后来在家里找到了它们，非常高兴。"


def model_for(language, tmp_path):
    folder = shutil.copytree(locate_model("rules"), tmp_path / f"model-{language}")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"language": language}))
    return folder


def rows_file(tmp_path, *rows):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "rows.jsonl"


def test_bundled_models_know_their_language():
    names = "english", "english-fast", "multilingual", "rules"
    assert [model_language(locate_model(name)) for name in names] == ["en", "en", "auto", None]


def test_each_text_is_detected_and_cut_by_its_own_rules(cli, tmp_path):
    texts = ENGLISH, FRENCH, BASQUE, CHINESE, "", "Ana, 12"
    file = rows_file(tmp_path, *({"text": text} for text in texts))
    rows = cli("resolve", file, "--model", model_for("auto", tmp_path)).rows
    assert [row["language"] for row in rows] == ["en", "fr", "eu", "zh", "en", "en"]
    assert "n't" in rows[0]["sentences"][1]
    assert "l'" in rows[1]["sentences"][1]


def test_detection_reads_the_prose_and_given_tokens():
    resolver = Resolver.load("rules", language="AUTO")
    page = f"<script>{'// this is what the page does when it loads' * 99}</script><p>{FRENCH}</p>"
    assert resolver(page, markup="html").language == "fr"
    assert resolver(BASQUE.split()).language == resolver([BASQUE.split()]).language == "eu"
    assert resolver(f"{ENGLISH} " * 10 + f"{FRENCH} " * 200).language == "fr"


def test_a_call_names_its_own_language():
    resolver = Resolver.load("rules", language="eus")
    assert resolver(FRENCH).language == "eu"
    assert resolver(FRENCH, language="fra").sentences[1][-3:] == ["l'", "atelier", "."]
    assert [d.language for d in resolver.pipe([FRENCH, ENGLISH], language="auto")] == ["fr", "en"]
    with pytest.raises(InputError, match="'zzq' is not a language code"):
        resolver.pipe([FRENCH], language="zzq")


def test_a_row_names_its_own_and_what_is_no_language_passes_through(cli, tmp_path):
    named = "fre", "js", "php", "und", "Python", None
    file = rows_file(tmp_path, *({"text": FRENCH, "language": own} for own in named))
    outcome = cli("resolve", file, "--model", model_for("fr", tmp_path))
    assert [row["language"] for row in outcome.rows] == list(named)
    assert all("l'" in row["sentences"][1] for row in outcome.rows)
    outcome = cli("resolve", file, "--model", "rules")
    assert [row["language"] for row in outcome.rows if "l'" in row["sentences"][1]] == ["fre"]


def test_a_language_that_was_typed_wins_over_a_column(cli, tmp_path):
    text = "Ana can't come."
    file = rows_file(tmp_path, *({"text": text, "language": own} for own in ("cs", "js", "fr")))
    rows = cli("resolve", file, "--model", "rules", "--language", "en").rows
    assert [row["sentences"] for row in rows] == [[["Ana", "ca", "n't", "come", "."]]] * 3
    assert [row["language"] for row in rows] == ["cs", "js", "fr"]


def test_label_follows_rows_and_detection(cli, tmp_path):
    file = rows_file(tmp_path, {"text": FRENCH}, {"text": FRENCH, "language": "en"})
    cli("label", file, "--model", "rules", "--language", "auto", "--out", tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert ["l'" in row["sentences"][1] for row in rows] == [True, False]


def test_resolved_text_is_refused_only_where_the_caller_named_the_language():
    resolver = Resolver.load("rules", language="auto")
    assert resolver(FRENCH).resolved_text(descriptions=True) == FRENCH
    with pytest.raises(InputError, match="English grammar"):
        resolver(FRENCH, language="fr").resolved_text()


def test_the_page_gives_each_text_its_language(cli, tmp_path):
    file = rows_file(tmp_path, {"text": FRENCH}, {"text": BASQUE})
    page = cli("resolve", file, "--model", "rules", "--language", "auto", "--format", "html").out
    assert all(part in page for part in ('<html lang="">', 'lang="fr"', 'lang="eu"'))


@pytest.mark.parametrize("command", ["resolve", "label"])
def test_a_run_resumes_in_its_own_language_and_no_other(command, cli, tmp_path, monkeypatch):
    file = rows_file(tmp_path, {"text": FRENCH})
    run = command, file, "--model", model_for("auto", tmp_path), "--out", tmp_path / "out.jsonl"
    whole = Job.run

    def killed(*arguments):
        whole(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Job, "run", killed)
        cli(*run, "--language", "en", status=130)  # as all did before there was `auto`
    assert "another --language" in cli(*run, "--resume", "--language", "fr", status=1).err
    assert "Resuming after 1" in cli(*run, "--resume").err


@pytest.mark.parametrize("workers", [1, 2])
def test_an_english_model_warns_once(workers, cli, tmp_path):
    long = f"{BASQUE} " * 400  # a batch for each worker
    file = rows_file(tmp_path, *({"text": text} for text in (ENGLISH, CHINESE, long, long)))
    told = cli("resolve", file, "--model", model_for("en", tmp_path), "--workers", workers).err
    assert told.count("knows only English") == 1
    assert "rows.jsonl:2: its language is 'zh'" in told


def test_it_warns_of_a_language_that_is_named(cli, tmp_path):
    given = "--text", "Ana kam.", "--language", "de"
    assert "'de'" in cli("resolve", *given, "--model", model_for("en", tmp_path)).err
    assert not cli("resolve", *given, "--model", "rules").err


def test_english_and_short_texts_never_load_the_detector(cli, tmp_path, monkeypatch):
    monkeypatch.delattr(detection, "_identifier")
    names = "Jean-Luc Moreau, Ane Etxeberria, Pilar Muñoz, Jürgen Groß, Åsa Öberg, Li Na"
    texts = ENGLISH, "Bonjour, ça va ?", names, "12 13 14 15 16 17 18", ""
    file = rows_file(tmp_path, *({"text": text} for text in texts))
    assert not cli("resolve", file, "--model", model_for("en", tmp_path)).err


def test_the_server_takes_a_language_in_the_query_or_the_row():
    testclient = pytest.importorskip("fastapi.testclient")
    from tests.integration.test_server import new_app

    rows = [{"text": FRENCH}, {"text": FRENCH, "language": "eng"}, {"text": "", "language": "zz"}]
    with testclient.TestClient(new_app()) as client:
        detected, named, other = client.post("/resolve?language=auto", json=rows).json()
        assert client.post("/resolve?language=zz", json=rows[0]).status_code == 422
    assert (detected["language"], named["language"]) == ("fr", "eng")
    assert ["l'" in row["sentences"][1] for row in (detected, named)] == [True, False]
    assert (other["language"], other["sentences"]) == ("zz", [])


def test_langchain_reads_the_language_in_the_metadata():
    documents = pytest.importorskip("langchain_core.documents")
    from fairseq_coref.resolving.langchain import CorefChunker

    resolver, asked = Resolver.load("rules"), []
    pipe = resolver.pipe
    resolver.pipe = lambda texts, **given: asked.append(given["language"]) or pipe(texts, **given)
    given = [documents.Document(FRENCH, metadata={"language": own}) for own in ("fra", None, "js")]
    chunks = CorefChunker(resolver).transform_documents(given)
    assert [chunk.page_content for chunk in chunks] == [FRENCH] * 3
    assert asked == ["fr", None]


def test_spacy_s_pipeline_of_any_language_detects_it():
    spacy = pytest.importorskip("spacy")
    import fairseq_coref.resolving.spacy_component  # noqa: F401

    for code, config, expected in ("xx", {}, "fr"), ("en", {"language": "eus"}, "eu"):
        component = spacy.blank(code).add_pipe("fairseq_coref", config={"model": "rules", **config})
        assert component.resolver(FRENCH).language == expected


def test_a_text_keeps_its_language_when_doubtful_sentences_go():
    basque = document("Jon joan da / Hura", language="eu")
    assert confident_part(basque.with_entities([[Mention(3, 3, confidence=0)]]), 1).language == "eu"


def test_a_corpus_keeps_its_language_where_a_mail_s_header_is_marked(tmp_path):
    mail = "From: Jon\nTo: Ane\nDate: [Monday]\nSubject: Hi\n\nSee you there."
    (tmp_path / "mail.txt").write_text(f"# language = eu\n## mail\n{mail}")
    assert [own.language for own in read_corpus(tmp_path / "mail.txt")] == ["eu"]


def test_a_cluster_s_workers_hand_their_warning_back(cli, tmp_path, monkeypatch):
    cluster = pytest.importorskip("fairseq_coref.serving.jobs.ray.cluster")

    def on_two_workers(files, reader, words, pipeline, folder, **_):
        (part,) = cluster.read_parts(0, files[0], reader, words)
        return [cluster.resolve_part(part, replace(pipeline), folder) for _ in range(2)]

    monkeypatch.setattr(cluster, "connected", nullcontext)
    monkeypatch.setattr(cluster, "plan_workers", lambda *_: (2, 0))
    monkeypatch.setattr(cluster, "resolve_files", on_two_workers)
    given = rows_file(tmp_path, {"text": BASQUE}), "--model", model_for("en", tmp_path)
    assert cli("distribute", *given, "--out", tmp_path / "out").err.count("only English") == 1
