import random

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.augment.occupations import OccupationSwapper
from fairseq_coref.data.augment.swapping import Swapper
from fairseq_coref.formats.brackets import parse, read_bracketed
from fairseq_coref.text.raw import TextSplitter
from tests.documents import spans
from tests.places import ROOT

KNOWN = [parse("", "[Ana]1 left. [She]1 ran."), parse("", "[Jonathan]1 left. [He]1 ran.")]


def swapped(marked):
    text = parse("", marked)
    return Swapper([*KNOWN, text]).swapped(text, True, random.Random(0))


def test_brackets_become_entities_over_the_raw_paths_words():
    text = parse("", r"\[1\] [[Ana's]1 dog] bit [her]1\2.")
    assert text.text == "[1] Ana's dog bit her2."
    assert spans(text.to_document(TextSplitter())) == [[(3, 5)], [(3, 4), (7, 7)]]


@pytest.mark.parametrize("marked", ["a\n[b", "a\nb]1", "a\n[]"])
def test_a_stray_bracket_is_reported_with_its_line(marked):
    with pytest.raises(InputError, match="text:2"):
        parse("", marked)


def test_genders_are_exchanged_with_their_names_and_kin():
    assert swapped("[Ana]1 gave [[her]1 son]2 [[his]2 hat]. [He]2 thanked [her]1.") == parse(
        "", "[Jonathan]1 gave [[his]1 daughter]2 [[her]2 hat]. [She]2 thanked [him]1."
    )


def test_genders_stay_where_a_name_has_none_that_is_known():
    assert swapped("[Zork] met [Jonathan]1. [He]1 ran.").text == "Zork met Jonathan. He ran."


def test_the_written_corpus_reads_and_its_dev_set_is_apart():
    train, dev = (
        [
            text
            for path in ROOT.glob(f"corpus/english/{part}/*.txt")
            for text in read_bracketed(path)
        ]
        for part in ("train", "dev")
    )
    assert len({text.name for text in train + dev}) == len(train + dev)
    assert sum(len(text.text.split()) for text in train + dev) > 60_000
    assert not {text.text for text in train} & {text.text for text in dev}


def test_other_occupations_take_the_same_roles_and_things_stay():
    texts = [
        parse("", "[The cook]1 thanked [[our vet]'s son] for [the van], as [she]1 had none."),
        parse("", "[My vet]1 sold [the van]2, as [he]1 disliked [it]2."),
        parse("", "[The carpenter]1 hurt [[his]1 hand]."),
    ]
    swapper = OccupationSwapper(texts)
    copies = {swapper.swapped(texts[0], random.Random(seed)) for seed in range(50)}
    assert len(copies) == 6
    marked = "[The vet]1 thanked [[our carpenter]'s son] for [the van], as [she]1 had none."
    assert parse("", marked) in copies
