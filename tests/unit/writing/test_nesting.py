from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.writing.views.nesting import Marked, nest

TEXT = "abcdefgh"
OFFSETS = st.integers(0, len(TEXT))


@given(st.sets(st.tuples(OFFSETS, OFFSETS).filter(lambda s: s[0] < s[1])), st.sets(OFFSETS))
def test_each_span_covers_exactly_its_text_and_all_nest(spans, breaks):
    stack, covered, whole = [], dict.fromkeys(spans, ""), ""
    for event in nest(TEXT, (Marked(*span, span) for span in spans), breaks):
        whole += event.text
        for span in stack:
            covered[span] += event.text
        if event.kind == "open":
            stack.append(event.about)
        assert event.kind != "close" or stack.pop() == event.about
        assert event.kind != "break" or not stack
    assert (whole, stack) == (TEXT, [])
    assert covered == {(start, end): TEXT[start:end] for start, end in spans}
