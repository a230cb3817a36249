import shutil

import pytest

from fairseq_coref.cli import train
from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.encoder.reader import EncoderReader
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.training import teaching
from fairseq_coref.training.teaching import drawn_passages
from tests.documents import document
from tests.places import SAMPLE, STORED

STORY = "Ana Ruiz met {0}. Later {0} thanked Ana Ruiz."
NAMES = "Ben Carl Dora Emil Fay Gus Hana Ivo".split()


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    for name in NAMES:
        (tmp_path / f"texts/{name}.txt").write_text(STORY.format(name))
    return tmp_path / "texts"


def test_a_student_learns_its_teachers_labels_which_are_made_once(
    cli, encoder, texts, tmp_path, monkeypatch
):
    command = "distil", "--teacher", "rules", "--texts", texts, "--encoder", encoder, "--epochs", 8
    assert "agreement with the teacher" in cli(*command, "--out", tmp_path / "student").err
    assert len(read_corpus(tmp_path / "student.labels")) == len(NAMES)
    taught, learned = (
        cli("resolve", texts / "Ben.txt", "--model", model, "--format", "jsonl").json["clusters"]
        for model in ("rules", tmp_path / "student")
    )
    assert learned == taught != []

    real, used = Pipeline.__call__, set()
    monkeypatch.setattr(
        Pipeline,
        "__call__",
        lambda own, *given: used.add(own.model.folder.name) or real(own, *given),
    )
    assert "finished already" in cli(*command, "--out", tmp_path / "student").err
    assert used == {"student"}


@pytest.mark.parametrize(
    ("flags", "is_soft"), [([], True), (["--hard-labels"], False), (["--arch=span_ranker"], False)]
)
def test_a_pointer_student_gets_a_pointer_teachers_probabilities(
    cli, pointer_model, texts, tmp_path, trained_on, flags, is_soft
):
    cli("distil", "--teacher", pointer_model, "--texts", texts, "--out", tmp_path / "s", *flags)
    labelled = read_corpus(trained_on[0].train[0].path)
    assert {bool(own.soft_labels) for own in labelled} == {is_soft}
    assert any(0 < label.probability < 1 for d in labelled for label in d.soft_labels) == is_soft


def test_a_student_learns_from_probabilities_what_its_teacher_finds(
    cli, pointer_model, encoder, tmp_path
):
    student, valid = tmp_path / "student", SAMPLE / "valid.jsonl"
    given = "--teacher", pointer_model, "--texts", SAMPLE / "train.jsonl", "--encoder", encoder
    cli("distil", *given, "--epochs", 3, "--out", student)
    prepared = PreparedData.open(tmp_path / "student.training/data")
    assert all(chunk.soft_labels for (chunk,) in prepared.training_chunks("train", 1200))
    for model in pointer_model, student:
        cli("resolve", valid, "--model", model, "--out", tmp_path / f"{model.name}.jsonl")
    outputs = tmp_path / "pointer.jsonl", tmp_path / "student.jsonl"
    assert cli("score", *outputs, "--json").json["conll"] > 75


def test_several_processes_make_the_labels_of_one(tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "_WORDS_IN_A_FILE", 20)
    teacher = teaching.Teacher(ModelChoice(locate_model("rules")))
    stories = [document(STORY.format(name).replace(".", " ."), name=name) for name in NAMES]
    one, two = (
        [path.read_text() for _, path in teaching.labelled_files(teacher, stories, [None], *own)]
        for own in ((tmp_path / "one", 1), (tmp_path / "two", 2))
    )
    assert one == two and len(one) == len(NAMES)


def test_passages_come_from_all_over_and_a_smaller_draw_begins_a_larger():
    books = [document(" / ".join([f"{name} left ."] * 2000), "") for name in NAMES]
    few, many = (drawn_passages(books, words, 1) for words in (6000, 12000))
    assert many[: len(few)] == few
    assert sum(len(passage.words) for passage in few) == 6000
    assert len({passage.words[0].text for passage in few}) > 2
    assert sum(len(passage.words) for passage in drawn_passages(books, None, 1)) == 6000 * 8


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--valid", "absent.conll"], "absent.conll"),
        (["--folds", 1], "--folds"),
        ([f"--texts=gum={SAMPLE}/valid.jsonl"], "rules: has no scheme 'gum'"),
        (["--co-teacher=english-fast"], "an ensemble is of pointer models"),
        ([f"--valid=other={SAMPLE}/valid.jsonl"], "The schemes are: default"),
        ([f"--train={name}={SAMPLE}/train.jsonl" for name in "ab"], "SCHEME=PATH"),
    ],
)
def test_mistakes_are_refused_before_any_labelling(cli, texts, tmp_path, flags, message):
    given = "--teacher", "rules", "--texts", texts, "--out", tmp_path / "student"
    assert message in cli("distil", *given, *flags, status=1).err
    assert not (tmp_path / "student.labels").exists()


@pytest.fixture
def refusal(cli, texts, tmp_path, monkeypatch):
    """The error for these teachers, which must come before any text is cut."""
    monkeypatch.setattr(teaching, "drawn_passages", lambda *_: pytest.fail("a text was cut"))
    command = "distil", f"--texts=gum={texts}", "--out", tmp_path / "student"
    return lambda *teachers: cli(*command, *teachers, status=1).err


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("span_ranker", "1/span_ranker: is a span_ranker model, and an ensemble is of pointer"),
        ("pointer", "1/pointer: has no scheme 'gum' to label --texts under. It has: corpus."),
    ],
)
def test_a_teacher_that_does_not_fit_is_named_before_any_text_is_cut(refusal, other, message):
    assert message in refusal("--teacher=english-fast", "--co-teacher", STORED / "1" / other)
    assert message in refusal("--teacher", STORED / "1" / other, "--co-teacher=english-fast")


def test_a_teachers_partner_needs_the_scheme_too(refusal, tmp_path):
    folder = shutil.copytree(STORED / "1/pointer", tmp_path / "teacher")
    shutil.copytree(STORED / "1/pointer", folder / "partners/other")
    config = read_json(folder / "config.json") | {"partners": ["other"]}
    config["settings"]["schemes"] = ["gum"]
    write_json(folder / "config.json", config)
    assert "partners/other: has no scheme 'gum'" in refusal("--teacher", folder)


@pytest.fixture
def trained_on(monkeypatch):
    """The options that reach `train`, which is not run."""
    runs = []
    monkeypatch.setattr(train, "train_and_report", lambda _, options: runs.append(options))
    return runs


def test_dev_sets_are_matched_by_position_as_in_train(
    cli, texts, tmp_path, trained_on, monkeypatch
):
    monkeypatch.setattr(teaching, "labelled_files", lambda *_: [("gum", SAMPLE / "train.jsonl")])
    corpora = [f"--train={name}={SAMPLE}/train.jsonl" for name in ("gum", "b")]
    given = "--teacher", "english", f"--texts=gum={texts}", "--out", tmp_path / "student"
    cli("distil", *given, *corpora, *[f"--valid={SAMPLE}/valid.jsonl"] * 2)
    assert [own.scheme for own in trained_on[0].valid] == ["gum", "b"]


@pytest.mark.parametrize("others", [[], ["--co-teacher=english"]])
def test_each_teacher_reads_a_text_once_for_all_its_schemes(
    cli, tmp_path, trained_on, monkeypatch, others
):
    text, read, real = tmp_path / "text.txt", [], EncoderReader._mix_layers
    text.write_text("Ana Ruiz bought a lamp. She left.")
    monkeypatch.setattr(
        EncoderReader,
        "_mix_layers",
        lambda own, batch, device: read.extend(batch) or real(own, batch, device),
    )
    texts = (f"--texts={scheme}={text}" for scheme in ("gum", "ontonotes"))
    cli("distil", "--teacher", "english-fast", *others, *texts, "--out", tmp_path / "student")
    entities = {own.scheme: len(read_corpus(own.path)[0].entities) for own in trained_on[0].train}
    assert (entities, len(read)) == ({"gum": 2, "ontonotes": 1}, 1 + len(others))


def test_a_co_teacher_does_not_reuse_the_labels_of_the_teacher_alone(
    cli, texts, tmp_path, trained_on
):
    command = "distil", "--teacher=english-fast", "--texts", texts, "--out", tmp_path / "student"
    cli(*command)
    cli(*command, "--co-teacher=english-fast")
    assert trained_on[0].train != trained_on[1].train


@pytest.mark.parametrize("flags", [[], ["--labels", "kept"]])
def test_a_second_run_takes_nothing_of_the_first_for_text(
    cli, texts, trained_on, monkeypatch, flags
):
    monkeypatch.chdir(texts)
    command = "distil", "--teacher", "rules", "--texts", ".", "--out", "student", *flags
    cli(*command)
    for role in "seeds", "folds":
        (texts / f"student.{role}").mkdir()
        (texts / f"student.{role}/log.txt").write_text("Epoch 1.")
    cli(*command)
    assert trained_on[0].train == trained_on[1].train


def test_a_run_of_an_earlier_release_goes_on_with_its_hard_labels(
    cli, pointer_model, texts, tmp_path, monkeypatch
):
    shutil.copytree(STORED / "3/data", tmp_path / "student.training/data")
    monkeypatch.setattr(train, "train_and_report", lambda *_: None)
    cli("distil", "--teacher", pointer_model, "--texts", texts, "--out", tmp_path / "student")
    (labels,) = (tmp_path / "student.labels").glob("*.jsonl")
    assert "clusters" in labels.read_text()
    assert "teacher_probabilities" not in labels.read_text()
