"""Dropped pronouns, in a toy language: "smiled" has no subject, and "cousin" no possessor."""

import random
import re
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairseq_coref
from fairseq_coref import Resolver
from fairseq_coref.cli import main
from fairseq_coref.core.document import ROOT, Document, Mention, Quotation, Word
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.placing import placed
from fairseq_coref.core.zeros import with_empty_nodes, without_empty_nodes
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.formats import conllu, read_corpus, write_corpus
from fairseq_coref.formats.conllu import empty_nodes_of
from fairseq_coref.networks.pointer.folder import load_pointer
from fairseq_coref.networks.pointer.network import _with_heads
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from fairseq_coref.plugin.models.inheriting import inherit_schemes
from fairseq_coref.resolving.zeros import dropped_words
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.quotations import find_quotations
from fairseq_coref.text.raw import TextSplitter
from fairseq_coref.training.evaluation import noting_given_zeros
from tests.documents import document, documents
from tests.integration.test_pointer_network import small_network

NAMES = "Ana", "Jon", "Mia", "Tom"


def row(node, form, deps="_", entity=None):
    return "\t".join([str(node), form, *"______", deps, f"Entity={entity}" if entity else "_"])


def story(number, first, second, filler):
    """The head of "the old baker" is its middle word, which no rule would choose."""
    one, other, baker = (f"d{number}e{own}" for own in (1, 2, 3))
    sentences = [
        [
            row(1, first, entity=f"({one}--1)"),
            row(2, "met"),
            row(3, second, entity=f"({other}--1)"),
        ],
        *[[row(1, "again")]] * filler,
        [row(1, "smiled"), row(1.1, "_", "1:nsubj", f"({one}--1)"), row(2, ".")],
        [row(1, "the", entity=f"({baker}--2"), row(2, "old"), row(3, "baker", entity=f"{baker})")],
        [
            row(1, "he", entity=f"({baker}--1)"),
            row(2, "liked"),
            row(3, "cousin"),
            row(3.1, "_", "3:nmod:poss", f"({other}--1)"),
        ],
    ]
    head = f"# newdoc id = d{number}\n# global.Entity = eid-etype-head-other\n"
    return head + "".join("\n".join(own) + "\n\n" for own in sentences)


def write_stories(path, numbers):
    draws = map(random.Random, numbers)
    told = (story(n, *d.sample(NAMES, 2), n % 3) for n, d in zip(numbers, draws, strict=True))
    path.write_text("".join(told))
    return path


@pytest.fixture(scope="module")
def work(tmp_path_factory, encoder):
    """A trained model, the stories that it did not see, and those without their annotation."""
    folder = tmp_path_factory.mktemp("zeros")
    train = write_stories(folder / "train.conllu", range(24))
    gold = write_stories(folder / "gold.conllu", range(24, 27))
    lines = [own for own in gold.read_text().split("\n") if not re.match(r"\d\.1", own)]
    (folder / "bare.conllu").write_text(re.sub(r"Entity=\(?d.*", "_", "\n".join(lines)))
    data = "--train", train, "--valid", gold, "--out", folder / "model", "--encoder", encoder
    sizes = "--", "--word-size", 32, "--hidden-size", 32, "--lr", 5e-3
    with redirect_stdout(StringIO()) as printed:
        assert main(list(map(str, ["train", *data, "--epochs", 4, *sizes]))) == 0
    (folder / "printed.txt").write_text(printed.getvalue())
    return folder


def test_train_says_whether_zeros_were_given(work):
    printed, card = ((work / name).read_text() for name in ("printed.txt", "model/README.md"))
    for how in "given", "proposed":
        assert f"with its zeros {how}, which chose the checkpoint:" in printed
        assert re.search(rf"valid, with its zeros {how} .* 100.00 \|\n", card)


def test_conllu_gets_its_nodes_links_and_heads_back(cli, work, tmp_path):
    out = tmp_path / "out.conllu"
    assert not cli(
        "resolve", work / "bare.conllu", "--model", work / "model", "--zeros", "--out", out
    ).err

    def without_ids(path):
        return re.sub(r"(d\d+)?e\d+", "e", path.read_text())

    assert without_ids(out) == without_ids(work / "gold.conllu")
    assert cli("score", work / "gold.conllu", out, "--match", "head", "--json").json["conll"] == 100


def test_none_is_proposed_unasked_or_beside_given_ones(cli, work, tmp_path):
    partly = tmp_path / "partly.conllu"
    partly.write_text(re.sub(r"3\.1.*\n", "", (work / "gold.conllu").read_text()))
    flags = "--model", work / "model", "--format", "conllu"
    assert "nsubj" not in cli("resolve", work / "bare.conllu", *flags).out
    written = cli("resolve", partly, *flags, "--zeros").out
    assert (written.count("nsubj"), written.count("poss")) == (3, 0)


def test_rows_and_python_hold_them_apart_from_the_words(cli, work):
    flags = "--model", work / "model", "--zeros"
    given, proposed = (cli("resolve", work / f"{n}.conllu", *flags) for n in ("gold", "bare"))
    assert given.err == proposed.err == ""
    row = proposed.rows[0]
    assert row["text"] == " ".join(row["sentences"][0]) + " smiled . the old baker he liked cousin"
    assert row["clusters"] == [[[0, 0]], [[2, 2]], [[5, 7], [8, 8]]]
    facts = [(z["span"], z["governor"], z["relation"], z["cluster"]) for z in row["zeros"]]
    assert facts == [([18, 18], 3, "nsubj", 0), ([50, 50], 10, "nmod:poss", 1)]
    assert given.rows[0]["zeros"] == row["zeros"]

    document = Resolver.load(work / "model", zeros=True)(row["sentences"])
    assert [zero.entity.name for zero in document.zeros] == row["sentences"][0][::2]
    assert document.to_dict()["zeros"] == row["zeros"]
    assert "zeros" not in Resolver.load(work / "model")(row["sentences"]).to_dict()


def test_python_scores_the_zeros_that_it_proposed(work):
    key = fairseq_coref.read_corpus(work / "gold.conllu")

    def conll(zeros):
        resolver = Resolver.load(work / "model", zeros=zeros)
        return fairseq_coref.score(key, [resolver(own.sentences) for own in key], crac=True)[
            "conll"
        ]

    assert conll(zeros=False) < conll(zeros=True) == 100


def test_raw_text_keeps_its_offsets_and_quotations(cli, work):
    text = 'Ana met Jon\n\nsmiled .\n\nthe old baker\n\n"he liked cousin"'
    flags = "--text", text, "--model", work / "model"
    (plain,), (row,) = cli("resolve", *flags).rows, cli("resolve", *flags, "--zeros").rows
    assert row["zeros"][0]["span"] == [19, 19]
    assert (row["sentences"], row["quotations"]) == (plain["sentences"], plain["quotations"])
    assert [text[start:end] for start, end in row["char_clusters"][0]] == ["Ana"]
    written = cli("resolve", *flags, "--zeros", "--format", "conllu").out
    assert "# text = smiled .\n1\tsmiled" in written
    assert re.search(r"\n1\.1\t_\t.*\t1:nsubj\tEntity=\(e1-", written)


def test_a_language_has_its_own_default_scheme(encoder):
    by_language = {"schemes": ("any", "dutch"), "language_schemes": (("nl", "dutch"),)}
    network = small_network(encoder, **by_language)
    texts = [Document("", (), language=code) for code in ("nl", "fr", None)]
    default, named = (PointerPredictor(network, own, False) for own in (None, "any"))
    assert [default.with_scheme(text).scheme for text in texts] == ["dutch", None, None]
    assert named.with_scheme(texts[0]).scheme == "any"
    inherit_schemes(network, ("any", "new"), [], (), given_mentions=False, keeps_others=True)
    assert network.settings.schemes == ("any", "new", "dutch")
    assert default.with_scheme(texts[0]).scheme is None


def test_a_document_of_empty_nodes_alone_is_read(work):
    lone = Document("lone", ((Word("_", is_empty=True),),))
    assert len(load_pointer(work / "model").encode(lone)) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "rules"], "--zeros needs a pointer model"),
        (["--model", "english-fast"], "has learned no zeros"),
        (["--ensemble", "english-fast", "english"], "an ensemble proposes no zeros"),
        (["--format", "html"], "--zeros needs --format jsonl or conllu"),
        (["--given-mentions"], "Give one"),
    ],
)
def test_zeros_are_refused_where_they_cannot_be_had(cli, flags, message):
    assert message in cli("resolve", "--text", "Ana left.", "--zeros", *flags, status=1).err


@given(documents(), st.data())
def test_nodes_put_in_come_out_again_and_survive_conllu(tmp_path, document, data):
    document = placed(document.with_entities(()))
    governors = st.integers(0, len(document.words) - 1)
    proposed = sorted(data.draw(st.sets(st.tuples(governors, st.sampled_from(["obj", "a:b"])))))
    filled = with_empty_nodes(document, proposed)
    assert without_empty_nodes(filled) == document
    assert [(own.governor, own.relation) for own in dropped_words(filled)] == proposed
    write_corpus([filled], tmp_path / "out.conllu")
    assert empty_nodes_of(*read_corpus(tmp_path / "out.conllu")) == filled.empty_nodes


@pytest.mark.parametrize("text", ["彼は「行く」と言った。", 'A "megyek"-et mondta, nem többet.'])
def test_a_node_before_a_closing_mark_leaves_the_quotation_as_it_is(text):
    plain = take_in("text", text, TextSplitter("ja"))
    (quotation,) = find_quotations(plain)
    filled = with_empty_nodes(plain, [(quotation.end - 1, "nsubj")])
    assert find_quotations(filled) == (Quotation(quotation.start, quotation.end + 1),)


def test_an_entity_that_starts_with_a_zero_keeps_its_label_and_its_speech():
    filled = with_empty_nodes(document('Came / " Hi " said Lizzy'), [(0, "nsubj")])
    zero, name = Mention(1, 1), Mention(6, 6)
    settled = replace(
        filled.with_entities([[zero, name]]),
        quotations=(Quotation(2, 4, zero),),
        labels=((zero, "Elizabeth"),),
    )
    overt = Omissions().drop_empty_nodes(settled)
    assert overt.quotations == (Quotation(1, 3, Mention(5, 5)),)
    assert overt.labels == ((Mention(5, 5), "Elizabeth"),)


def test_every_word_of_a_tree_joins_the_graph_that_a_node_hangs_in(tmp_path):
    tree = "1\tCame\t_\t_\t_\t_\t0\troot\t_\t_\n2\t.\t_\t_\t_\t_\t1\tpunct\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text(tree * 2)
    (plain,) = read_corpus(tmp_path / "a.conllu")
    basic = ["0:root", "1:punct"]
    for written, graph in [
        (with_empty_nodes(plain, [(0, "nsubj")]), ["0:root", "1:nsubj", "1:punct", *basic]),
        (plain, basic * 2),  # as another document of its file may have nodes
    ]:
        lines = conllu.write([written], Omissions(), with_zeros=True)
        assert [line.split("\t")[8] for line in lines if line[:1].isdigit()] == graph


def test_a_tree_s_head_is_not_given_up_for_an_empty_node():
    words = Word("cousin", parent=ROOT), Word("_", is_empty=True)
    assert _with_heads([Mention(0, 1)], [1], [Document("", (words,))]) == [Mention(0, 1)]


@pytest.mark.parametrize("flags", [["--document-sentences", 1], ["--split-multiwords"]])
def test_a_reshaped_corpus_keeps_its_governors(cli, tmp_path, flags):
    told = story(0, "Ana", "Jon", 0).replace("liked", "really_liked")
    (tmp_path / "in.conllu").write_text(told)
    cli("convert", tmp_path / "in.conllu", tmp_path / "out.conllu", *flags)
    pieces = read_corpus(tmp_path / "out.conllu")
    governors = [(d.words[n.governor].text, n.relation) for d in pieces for n in empty_nodes_of(d)]
    assert governors == [("smiled", "nsubj"), ("cousin", "nmod:poss")]


def test_prepared_data_keeps_the_governors_of_a_document_that_it_splits(cli, tmp_path):
    (tmp_path / "in.conllu").write_text(story(0, "Ana", "Jon", 0).replace("met", "has_met"))
    cli("prepare", "--train", tmp_path / "in.conllu", "--split-multiwords", "--out", tmp_path / "d")
    (own,) = PreparedData.open(tmp_path / "d").subset("train").documents
    assert [own.words[node.governor].text for node in empty_nodes_of(own)] == ["smiled", "cousin"]


def test_a_subset_without_zeros_is_not_said_to_have_been_given_them():
    bare = document("smiled")
    filled = with_empty_nodes(bare, [(0, "nsubj")]).with_entities([[Mention(1, 1)]])
    scores = {"valid": {None: 0}, "test": {None: 0}}
    notes = noting_given_zeros(scores, {"train": [filled], "test": [bare]})
    assert [note for _, _, note, _ in notes] == [", with its zeros given", ""]
