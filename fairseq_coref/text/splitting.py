"""Raw text to a document, with its paragraphs and speakers."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from fairseq_coref.core.document import Document, Token, Word
from fairseq_coref.text.given import Tokenized, Turn, Written
from fairseq_coref.text.mail import may_be_mail, read_mail
from fairseq_coref.text.markup.html import read_html
from fairseq_coref.text.markup.markdown import read_markdown
from fairseq_coref.text.plain import BROKEN_WORD
from fairseq_coref.text.prose import Prose, ProseBuilder
from fairseq_coref.text.raw import TextSplitter, as_tokenized
from fairseq_coref.text.turns import find_turns
from fairseq_coref.text.verbatim import masked

_MARKUP_READERS = {"markdown": read_markdown, "html": read_html}


def split_text(name: str, given: Written, splitter: TextSplitter) -> Document:
    """The words are those of the prose, and their offsets in the source. A turn is a paragraph."""
    prose, turns = _read(given)
    edges = [edge for turn in turns for edge in turn[:2]]
    read = masked(prose.text, prose.code)
    splitter = splitter.for_text(read)
    is_cut = isinstance(given, Tokenized)
    paragraphs = list(as_tokenized(prose.text) if is_cut else splitter.paragraphs(read, edges))
    hyphenated = cache(lambda: set(re.findall(r"\b\w+(?:-\w+)+", prose.text.lower())))
    sentences, offsets = [], []
    for tokens in (sentence for paragraph in paragraphs for sentence in paragraph):
        turn, is_spoken = divmod(bisect_right(edges, tokens[0].start_char), 2)
        speaker = turns[turn].speaker if is_spoken else None
        sentences.append(tuple(_word(token, prose.text, speaker, hyphenated) for token in tokens))
        offsets += [(prose.starts[start], prose.ends[end - 1]) for _, start, end in tokens]
    sizes = [sum(map(len, paragraph)) for paragraph in paragraphs]
    return Document(
        name,
        tuple(sentences),
        text=given.text,
        offsets=tuple(offsets),
        markup=given.markup,
        paragraph_starts=tuple(accumulate(sizes, initial=0))[:-1],
        may_be_cut=not is_cut,
        language=splitter.language,
    )


def _read(given: Written) -> tuple[Prose, list[Turn]]:
    prose, writers = Prose.whole(given.text), list[Turn]()
    if given.markup:
        prose = _read_markup(given.text, _MARKUP_READERS[given.markup], given.turns or ())
    elif may_be_mail(given.text) and not isinstance(given, Tokenized):
        prose, writers = read_mail(given.text)
    if given.turns is None:
        return prose, writers or find_turns(prose.text)
    return prose, list(map(prose.turn_within, given.turns))


def _read_markup(
    text: str, read: Callable[[ProseBuilder, int, int], None], turns: Sequence[Turn]
) -> Prose:
    """Each message by itself, so that a fence which one leaves open does not hide the next."""
    prose, done = ProseBuilder(text), 0
    for start, end, speaker in turns:
        read(prose, done, start)
        said = start + len(f"{speaker}: ")
        prose.add_label(start, said)
        read(prose, said, end)
        done = end
    read(prose, done, len(text))
    return prose.finish()


def _word(token: Token, text: str, speaker: str | None, hyphenated: Callable[[], set[str]]) -> Word:
    """A word that a line broke keeps its hyphen before a capital, or if it does elsewhere."""
    spelled = text[token.start_char : token.end_char]
    if not spelled.isalnum() and (broken := BROKEN_WORD.search(spelled)):
        with_hyphen = BROKEN_WORD.sub(r"\1", spelled)
        is_own = spelled[broken.end()].isupper() and not spelled.isupper()
        keeps = is_own or with_hyphen.lower() in hyphenated()
        spelled = with_hyphen if keeps else BROKEN_WORD.sub("", spelled)
    return Word(spelled, speaker, space_after=not text[token.end_char : token.end_char + 1].strip())
