"""One article as sentences, with each link on its exact tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from fairseq_coref.data.wikipedia.dumps import Page
from fairseq_coref.data.wikipedia.wikitext import Paragraph, read_prose
from fairseq_coref.text.raw import TextSplitter

splitter = cache(TextSplitter)


class Anchor(NamedTuple):
    start: int
    end: int  # inclusive
    target: str


class Sentence(NamedTuple):
    words: list[str]
    anchors: list[Anchor]


class Article(NamedTuple):
    title: str
    sentences: list[Sentence]
    categories: list[str]
    names: list[list[str]]  # its title and bold names, as tokens


def read_article(page: Page, all_sentences: bool) -> Article:
    """Only the sentences with links, unless all are wanted."""
    prose, own = read_prose(page.wikitext, page.site), splitter(page.site.language)
    sentences = [
        sentence
        for paragraph in prose.paragraphs
        if paragraph.links or all_sentences
        for sentence in _sentences(paragraph, own)
        if sentence.anchors or all_sentences
    ]
    names = dict.fromkeys([page.title.partition(" (")[0], *prose.bold_names] * all_sentences)
    spelled = [[token.text for part in own.split(name) for token in part] for name in names]
    return Article(page.title, sentences, prose.categories, list(filter(None, spelled)))


def _sentences(paragraph: Paragraph, splitter: TextSplitter) -> Iterator[Sentence]:
    """Tokens are cut at an anchor's edges, and no sentence ends inside one."""
    text, links = paragraph
    edges = sorted({edge for link in links for edge in (link.start, link.end)})
    split = [
        [piece for token in sentence for piece in _cut(token.start_char, token.end_char, edges)]
        for sentence in splitter.split(text)
    ]
    tokens = [token for sentence in split for token in sentence]
    starts = [start for start, _ in tokens]
    anchors = [
        Anchor(bisect_left(starts, link.start), bisect_left(starts, link.end) - 1, link.target)
        for link in links
    ]
    inside = {i for anchor in anchors for i in range(anchor.start + 1, anchor.end + 1)}
    cuts = [cut for cut in accumulate(map(len, split), initial=0) if cut not in inside]
    sentences = [Sentence([text[a:b] for a, b in tokens[i:j]], []) for i, j in pairwise(cuts)]
    for start, end, target in anchors:
        if start <= end:
            number = bisect_right(cuts, start) - 1
            sentences[number].anchors.append(
                Anchor(start - cuts[number], end - cuts[number], target)
            )
    return iter(sentences)


def _cut(start: int, end: int, edges: Sequence[int]) -> Iterator[tuple[int, int]]:
    return pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
