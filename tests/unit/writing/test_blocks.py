import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.writing.views.blocks import LONGEST, blocks_of

PROSE = (
    "Ana met Jon at the market, where he sold lamps. She had come a long way to see him, and was "
    "tired: the road from Bilbao is steep. He gave her a chair. Then they talked until it was dark."
)
AS_TYPED = {
    "chat": "[09:01] <ana> the deploy failed again, i think it ran out\n[09:02] <ben> i can look",
    "turns": "Ana: i finished the budget last night and sent it to you\nBen: thanks, i got it",
    "list": "Things that we have to bring along to the picnic on\n- bread\n  - rye\n2. her lamp",
    "code": "for job in the_queue_of_jobs_that_failed_before_now\n    print(job)\n\tdone = 1",
    "verse": "The lamp she bought has lost its flame,\nAnd he who sold it, too, his name.",
    "signature": "Nora Quill, Head of Customer Operations\nBrightwater Logistics Limited, Leeds\n"
    "nora.quill@brightwater-logistics.example\nRegistered in England and Wales as a Ltd.",
    "tasks": "buy milk and eggs from the corner shop\ncall the plumber about the kitchen tap\n"
    "send the signed lease back to the agent",
    "titles": "The Strange Case of the Missing Lantern\nA Short History of Nearly Every Lamp\n"
    "Who Has Seen the Keeper of the Light?",
    "clauses": "the tenant keeps the garden in good order,\nthe landlord mends roof and gutters,\n"
    "both sign the list of fittings in May.",
    "letter": "Dear Ana,\nThe lamp is here.\nYours,\nJon",
    "table": "name of the customer      what she paid for it\nana ruiz of bilbao        twelve",
}


def shown(text):
    return [text[block.start : block.end] for block in blocks_of(text)]


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_lines_and_indents_stay_as_typed(text):
    assert shown(text) == shown(text.replace("\n", "\r\n")) == text.split("\n")


@pytest.mark.parametrize("width", [40, 50, 60, 72, 80, 100])
def test_wrapped_prose_flows(width):
    wrapped = textwrap.fill(PROSE, width)
    item = textwrap.fill(PROSE, width, initial_indent="- ", subsequent_indent="  ")
    text = f"Chapter 1\n{wrapped}\n\n{item}\n{item}\n"
    assert shown(text) == ["Chapter 1", wrapped, item, item]
    looks = [(block.flows, block.opens_paragraph) for block in blocks_of(text)]
    assert looks == [(False, True), (True, False), (True, True), (True, False)]


def test_a_paragraph_runs_the_way_of_most_of_its_words():
    text = "Ana Ruiz ذهبت إلى السوق.\n\nمرحبا is what she said.\n\n12\n\nNASA שלחה חללית"
    assert [block.direction for block in blocks_of(text)] == ["rtl", "ltr", "ltr", "rtl"]


@pytest.mark.parametrize(("unit", "end"), [("Ana left. ", "left."), ("ana ", "ana"), ("山", "山")])
def test_a_long_line_is_cut_at_the_best_place_that_it_has(unit, end):
    pieces = shown(unit * 4000)
    assert len(pieces) > 1
    assert all(len(piece) <= LONGEST and piece.endswith(end) for piece in pieces)


@given(st.lists(st.sampled_from([*"\n\r\f\t \u2028\u00a0\x1c-", "a word or two " * 3, "x" * 1600])))
def test_only_white_space_is_outside_the_blocks(pieces):
    text, end = "".join(pieces), 0
    for block in blocks_of(text):
        assert end <= block.start < block.end
        assert not text[end : block.start].strip()
        end = block.end
    assert not text[end:].strip()
