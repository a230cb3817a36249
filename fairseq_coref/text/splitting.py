"""Raw text to a document, with its paragraphs and speakers."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from fairseq_coref.core.document import Document, Token, Word
from fairseq_coref.text.plain import BROKEN_WORD
from fairseq_coref.text.raw import TextSplitter
from fairseq_coref.text.turns import Turn


def split_text(name: str, text: str, splitter: TextSplitter, turns: Sequence[Turn]) -> Document:
    """Each turn starts a paragraph."""
    edges = [edge for turn in turns for edge in turn[:2]]
    paragraphs = list(splitter.paragraphs(text, edges))
    hyphenated = cache(lambda: set(re.findall(r"\b\w+(?:-\w+)+", text.lower())))
    sentences = []
    for tokens in (sentence for paragraph in paragraphs for sentence in paragraph):
        turn, is_spoken = divmod(bisect_right(edges, tokens[0].start_char), 2)
        speaker = turns[turn].speaker if is_spoken else None
        sentences.append(tuple(_word(token, text, speaker, hyphenated) for token in tokens))
    sizes = [sum(map(len, paragraph)) for paragraph in paragraphs]
    return Document(
        name,
        tuple(sentences),
        text=text,
        offsets=tuple((t.start_char, t.end_char) for own in paragraphs for s in own for t in s),
        paragraph_starts=tuple(accumulate(sizes, initial=0))[:-1],
    )


def _word(token: Token, text: str, speaker: str | None, hyphenated: Callable[[], set[str]]) -> Word:
    """A word that a line broke keeps its hyphen before a capital, or if it does elsewhere."""
    spelled = token.text
    if not spelled.isalnum() and (broken := BROKEN_WORD.search(spelled)):
        with_hyphen = BROKEN_WORD.sub(r"\1", spelled)
        is_own = spelled[broken.end()].isupper() and not spelled.isupper()
        keeps = is_own or with_hyphen.lower() in hyphenated()
        spelled = with_hyphen if keeps else BROKEN_WORD.sub("", spelled)
    return Word(spelled, speaker, space_after=not text[token.end_char : token.end_char + 1].strip())
