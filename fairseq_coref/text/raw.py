"""Split raw text into sentences of tokens, each with its place in the text as it was given."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from fairseq_coref.core.document import Token
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.detection import detect_language
from fairseq_coref.text.language import AUTO, code_or_auto
from fairseq_coref.text.moses import OffsetTokenizer
from fairseq_coref.text.plain import LINE_END, as_seen, paragraph_starts
from fairseq_coref.text.sentences import sentence_ranges, workable_cuts
from fairseq_coref.text.unspaced import words_of

Paragraph = list[list[Token]]

_LIST_ITEM = re.compile(
    rf"{LINE_END}(?=[ \t]{{0,40}}(?:[-*+\u2022\u25e6\u25aa]|\(?\d{{1,2}}[.)]|\(?[a-z]\))[ \t]+\S)"
)
_LINE = re.compile(r"[^\r\n]+")
_TOKEN = re.compile(r"[^\s\ufeff]+(?:[\u00a0\u202f]+\S+)*")  # a no-break space stays inside


class TextSplitter:
    def __init__(self, language: str = "en") -> None:
        self.language = code_or_auto(language)
        self._tokenizer = OffsetTokenizer(self.language)

    def for_text(self, text: str) -> "TextSplitter":
        """Itself or, if its language is `auto`, the splitter of this text's language."""
        return splitter_of(detect_language(text)) if self.language == AUTO else self

    def split(self, text: str) -> list[list[Token]]:
        return [sentence for paragraph in self.paragraphs(text) for sentence in paragraph]

    def paragraphs(self, text: str, breaks: Iterable[int] = ()) -> Iterator[Paragraph]:
        """One also starts at each of `breaks`. An item of a list starts a sentence."""
        for start, stop in pairwise(sorted({*paragraph_starts(text), *breaks, len(text)})):
            items = [start, *(item.end() for item in _LIST_ITEM.finditer(text, start, stop)), stop]
            if sentences := [s for own in pairwise(items) for s in self._sentences(text, *own)]:
                yield sentences

    def _sentences(self, text: str, start: int, stop: int) -> Iterator[list[Token]]:
        plain = as_seen(text, start, stop)
        for first, last in sentence_ranges(plain.text, self.language):
            spans = [
                (plain.starts[first + begin], plain.ends[first + end - 1])
                for begin, end in self._tokenizer.spans_of_sentence(plain.text[first:last])
            ]
            tokens = [word for a, b in spans for word in words_of(Token(text[a:b], a, b))]
            cuts = workable_cuts([token.text for token in tokens])
            yield from (tokens[a:b] for a, b in pairwise(cuts) if a < b)

    def group(self, tokens: Sequence[str]) -> list[list[str]]:
        """Group given tokens into sentences. No token is split or joined."""
        spelled = [" ".join(normalize(token).split()) for token in tokens]
        spaced, is_quoted, leans = [], False, False
        for token in spelled:  # the splitter expects punctuation to lean on its word
            closes = re.fullmatch(r"[.,;:!?)\]]+", token) or (token == '"' and is_quoted)
            spaced.append(token if closes or leans else f" {token}")
            is_quoted ^= token == '"'
            leans = token == '"' and is_quoted
        ends = [last for _, last in sentence_ranges("".join(spaced), self.language)]
        last_characters = accumulate(map(len, spaced), initial=-1)
        next(last_characters)
        numbers = (bisect_right(ends, offset) for offset in last_characters)
        groups = groupby(zip(numbers, tokens, strict=True), key=lambda pair: pair[0])
        sentences = ([token for _, token in group] for _, group in groups)
        return [own[a:b] for own in sentences for a, b in pairwise(workable_cuts(own))]


def as_tokenized(text: str) -> Iterator[Paragraph]:
    for start, stop in pairwise([*paragraph_starts(text), len(text)]):
        sentences = [
            [Token(token[0], *token.span()) for token in _TOKEN.finditer(text, *line.span())]
            for line in _LINE.finditer(text, start, stop)
        ]
        if any(sentences):
            yield list(filter(None, sentences))


splitter_of = lru_cache(maxsize=256)(TextSplitter)
