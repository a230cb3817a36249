"""Find names in the words themselves, whether or not a model saw a mention there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.cast_index import Spellings, spelled_words
from fairseq_coref.settling.evidence import OUT_OF_SIGHT
from fairseq_coref.settling.names import Name, bare
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import titles


def occurrences(text: Wordings, names: Iterable[str]) -> dict[Span, str]:
    """The longest of the names at each place, unless it is only part of a name there."""
    wanted = Spellings(names)
    spelled = spelled_words(text.words) if wanted.names else []
    found, free = {}, 0
    for start, word in enumerate(text.words if wanted.names else ()):
        longest = None
        for end, name in wanted.starting_at(spelled, start) if start >= free else ():
            if not text.document.crosses_sentences(Mention(start, end)):
                longest = end, name
        if longest and not (word.islower() and longest[1][0].isupper()):
            end, name = longest
            is_verb = start == end and _opens_as_verb(text, start)
            if not (is_verb or _continues(text, start, -1) or _continues(text, end, 1)):
                found[start, end], free = name, end + 1
    return found


def _opens_as_verb(text: Wordings, position: int) -> bool:
    """As in "Will you come?", where the capital shows nothing."""
    opens = position in text.starts or not text.at(position - 1)[-1:].isalnum()
    return opens and text.tags[position] in ("MD", "VB")


def _continues(text: Wordings, edge: int, step: int) -> bool:
    beside = edge + step
    if max(edge, beside) in text.starts or not text.is_parsed:
        return False
    is_title = step < 0 and bare(text.at(beside)) in titles.TITLES
    if is_title:
        return text.words[beside][0].isupper()
    is_shouted = text.words[beside].isupper() and text.words[edge].isupper()
    return text.is_proper(beside) and not is_shouted and text.at(beside) not in titles.ENDEARMENTS


def capitalised_runs(text: Wordings) -> Iterator[Span]:
    def is_part(position: int) -> bool:
        word = text.words[position]
        return word[:1].isupper() and text.is_proper(position)

    for first, stop in pairwise(text.document.sentence_starts):
        for is_name, run in groupby(range(first, stop), is_part):
            if is_name:
                positions = list(run)
                yield positions[0], positions[-1]


def missed_names(text: Wordings, runs: Iterable[Span]) -> Iterator[Span]:
    """Under a scheme with no singletons, a model leaves out a name whose like it cannot see."""
    mentions = text.document.mentions
    cores = (text.of(mention).core for mention in mentions if text.of(mention).name)
    covered = {i for core in cores for i in range(core[0], core[1] + 1)}
    ends = {mention.end for mention in mentions}
    places: dict[Name, list[Span]] = defaultdict(list)
    for span in runs:
        name = text.of(Mention(*span)).name
        if name and not text.children(text.head_of(Mention(*span)), "det", "nmod:poss"):
            places[name].append(span)
    for name, spans in places.items():
        is_far = spans[-1][0] - spans[0][0] > OUT_OF_SIGHT
        is_known = 2 * sum(start in covered for start, _ in spans) > len(spans)
        if is_far and (is_known or name.title or name.is_full):
            yield from (s for s in spans if covered.isdisjoint(s) and s[1] not in ends)
