"""Write all that the English models learn from into the current folder.

python examples/bundled/english/corpora.py CORPORA [SHARE [CORRECTED]]

gold/ is trained on as it is, and last/ is the part of it for a last round. A teacher carries the
links of links/ over, and labels texts/. dev/ shows how training goes. A SHARE below 1 shortens all.
CORRECTED takes the place of corpus/english/corrected.
"""

import logging
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import corrected
import sources
from held_out import HeldOut
from winogrande import with_pronouns

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import write_json
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.data.augment.occupations import OccupationSwapper
from fairseq_coref.data.augment.swapping import Swapper
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.formats.brackets import Bracketed
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of

sys.path.append(str(Path(__file__).parents[1]))
from kept_out import GUM_GENRES, NOVELS

ALL = 1_000_000  # words, which no corpus has
LINKED_WORDS = {"tne": 400_000, "craft": 60_000, "gap": ALL, "winogrande": 100_000}
RAW_WORDS = {"news": 150_000, "meetings": 70_000, "policies": 40_000, "technical": 50_000}
WIKIPEDIA_WORDS, NOVEL_WORDS, DEV_WORDS = 200_000, 200_000, 4_000
ROLE_COPIES = 4  # with other occupations, and every other one with the other gender
CASE_COPIES = 4

SPLITTER = splitter_of("en")


class Writer:
    def __init__(self, held_out: HeldOut, share: float) -> None:
        self.held_out, self._share = held_out, share
        self.words: dict[str, int] = {}

    def write(self, name: str, documents: Iterable[Document], words: int = ALL) -> list[Document]:
        """The first that are not held out, until they reach `words`."""
        kept, total = [], 0
        for document in documents:
            if name.startswith("dev/") or not self.held_out.has_text(document):
                kept.append(document)
                total += len(document.words)
            if total >= words * self._share:
                break
        write_corpus(kept, Path(name))
        self.words[name] = total
        print(f"{name}: {total:,} words", flush=True)
        return kept


def shuffled(items: Iterable) -> list:
    listed = list(items)
    random.Random(1).shuffle(listed)
    return listed


def cut(documents: Iterable[Document], most: int | None = None) -> Iterator[Document]:
    """Into passages, of which `most` are drawn from each document."""
    for document in documents:
        ranges = shuffled(even_chunks(document, CHUNK_WORDS))[:most] if document.words else []
        for own, passage in zip(ranges, passages(document, ranges), strict=True):
            yield replace(passage, name=f"{document.key}/{own.start}", part=0)


def drawn(texts: Iterable[sources.Text], most: int | None = None) -> Iterator[Document]:
    return cut((take_in(name, text, SPLITTER) for name, text in shuffled(texts)), most)


def in_words(texts: Iterable[Bracketed | None]) -> Iterator[Document]:
    return (text.to_document(SPLITTER) for text in shuffled(texts) if text)


def with_copies(texts: Sequence[Bracketed]) -> list[Bracketed]:
    """With other names and genders, and other occupations, whose bias is slow to unlearn."""
    draw, swapper, copies = random.Random(1), Swapper(texts), {text.text: text for text in texts}
    roles = [text for text in texts if text.name.startswith("roles")]
    cases = [text for text in texts if text.name.startswith("bystanders")]
    occupations = OccupationSwapper(roles)
    swapped = [swapper.swapped(text, True, draw) for text in texts]
    for number in range(ROLE_COPIES):
        others = (occupations.swapped(text, draw) for text in roles)
        swapped += (swapper.swapped(text, number % 2 == 1, draw) for text in others)
    for number in range(CASE_COPIES):
        swapped += (swapper.swapped(text, number % 2 == 1, draw) for text in cases)
    for number, copy in enumerate(swapped):
        copies.setdefault(copy.text, copy._replace(name=f"{copy.name}/{number}"))
    return list(copies.values())


def write_corrected(out: Writer, corpora: Path, folder: Path) -> None:
    out.held_out.add(corrected.documents(corpora, "dev", folder))
    train = out.write("links/corrected.jsonl", corrected.documents(corpora, "train", folder))
    out.held_out.add(train)  # or a teacher would label them again, with its mistakes


def write_gold(out: Writer, corpora: Path, gum: list[Document]) -> None:
    names = {document.name for document in out.write("gold/gum.conllu", shuffled(gum))}
    ontogum = {own.name: own for own in read_corpus(corpora / "ontogum/train.conllu.gz")}
    twins = [ontogum[own.name] for own in shuffled(gum) if own.name in names]
    out.write("gold/ontogum.conllu", twins)
    litbank = out.write("gold/litbank.jsonl", shuffled(sources.litbank(corpora, "train")))
    out.write("links/litbank.jsonl", litbank)
    written = out.write("gold/written.jsonl", in_words(with_copies(sources.written("train"))))
    # Each text once, and a quarter of the copies.
    some = (own for number, own in enumerate(written) if number % 4 == 0 or "/" not in own.name)
    out.write("last/written.jsonl", some)


def write_links(out: Writer, corpora: Path) -> None:
    gap = sources.gap_rows(corpora / "gap/development.tsv.gz")
    each = {
        "tne": shuffled(read_corpus(corpora / "tne/train.jsonl.gz")),
        "craft": cut(shuffled(read_corpus(corpora / "craft/train.jsonl.gz")), most=1),
        "gap": in_words(sources.gap(r) for r in gap if not out.held_out.has_article(r["URL"])),
        "winogrande": in_words(
            with_pronouns(sources.json_rows(corpora / "winogrande/train.jsonl.gz"))
        ),
    }
    for name, documents in each.items():
        bare = (Document(own.key, own.sentences, own.entities) for own in documents)
        out.write(f"links/{name}.jsonl", bare, LINKED_WORDS[name])


def write_texts(out: Writer, corpora: Path) -> None:
    for genre, words in RAW_WORDS.items():
        out.write(f"texts/{genre}.jsonl", drawn(sources.raw(corpora, genre), most=2), words)
    articles = (own for own in sources.articles(corpora) if not out.held_out.has_article(own[0]))
    out.write("texts/wikipedia.jsonl", drawn(articles, most=1), WIKIPEDIA_WORDS)
    novels = (own for own in sources.novels(corpora) if own[0].split("_")[0] not in NOVELS)
    out.write("texts/novels.jsonl", drawn(novels, most=9), NOVEL_WORDS)
    out.write("texts/written.jsonl", drawn(sources.written_raw()))


def write_dev(out: Writer, corpora: Path) -> None:
    for name in "gum", "ontogum":
        documents = read_corpus(corpora / name / "dev.conllu.gz")
        out.write(f"dev/{name}.conllu", shuffled(documents), DEV_WORDS)
    out.write("dev/litbank.jsonl", shuffled(sources.litbank(corpora, "dev")), DEV_WORDS)


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the corpora's known quirks
    corpora, share = Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1.0
    gum = read_corpus(corpora / "gum/train.conllu.gz")
    out = Writer(HeldOut(corpora), share)
    out.held_out.add(own for own in gum if own.genre in GUM_GENRES)
    write_corrected(out, corpora, Path(sys.argv[3]) if sys.argv[3:] else corrected.CORRECTED)
    write_gold(out, corpora, [own for own in gum if own.genre not in GUM_GENRES])
    write_links(out, corpora)
    write_texts(out, corpora)
    write_dev(out, corpora)
    write_json(Path("words.json"), out.words)  # last, as it says that this stage is done
