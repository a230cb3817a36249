"""A passage as its corrector sees it, and the edits that corpus/english/corrected describes."""

import re
from collections import defaultdict
from itertools import accumulate, product
from string import ascii_lowercase

from fairseq_coref.core.document import Document, Mention, reading_order
from fairseq_coref.core.errors import InputError

UNSURE_BELOW = 0.7
THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself "
    "they them their theirs themselves".split()
)
_LETTERS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]
_WORDS = r'"(?P<words>[^"]+)"(?P<occurrence>\d*)'
_ITEM = re.compile(
    rf"\s*(?P<removes>-)?(?:(?P<label>\d+[a-z]*)(?:=(?=\")|(?!\S))|(?=\"))(?:{_WORDS})?"
)
_QUOTES = str.maketrans('\u2018\u2019\u201c\u201d"', "'''''")


def _plain(text: str) -> str:
    return "".join(text.translate(_QUOTES).split())


class Sheet:
    """Labels such as 3 and 3b always mean what was shown, whatever has been edited since."""

    def __init__(self, document: Document, unsure: set[tuple[int, int]]) -> None:
        self.document, self.unsure, self.edits = document, unsure, 0
        linked = {m.start for m in document.mentions if m.start == m.end}
        self.alone = [
            Mention(position, position)
            for position, word in enumerate(document.words)
            if word.text.lower() in THIRD_PERSON and position not in linked
        ]
        entities = [*document.entities, *((own,) for own in self.alone)]
        self.labelled = {
            f"{number}{letter}": mention
            for number, entity in enumerate(entities, 1)
            for letter, mention in zip(_LETTERS, entity, strict=False)
        }
        self.entity_of = {m: str(n) for n, entity in enumerate(entities, 1) for m in entity}

    def shown(self) -> str:
        document, opens, closes = self.document, defaultdict(str), defaultdict(str)
        for label, own in sorted(self.labelled.items(), key=lambda pair: reading_order(pair[1])):
            left, right = "{}" if own in self.alone else "[]"
            doubt = "?" if document.characters(own) in self.unsure else ""
            opens[own.start] += left
            closes[own.end] = f"{right}{label}{doubt}{closes[own.end]}"
        pieces = []
        for position, word in enumerate(document.words):
            space = " " if word.space_after or closes[position] else ""
            line = "\n" if position in document.paragraph_starts else ""
            pieces.append(f"{line}{opens[position]}{word.text}{closes[position]}{space}")
        return "".join(pieces).strip()

    def entities(self) -> list[list[Mention]]:
        grouped = defaultdict(list)
        for mention in sorted(self.entity_of, key=reading_order):
            grouped[self.entity_of[mention]].append(mention)
        return [own for own in grouped.values() if len(own) > 1]

    def apply(self, edits: str) -> None:
        for edit in re.findall(r'(?:"[^"]*"|[^;\n])+', edits):
            self._apply(edit.strip())
        mentions = [own for entity in self.entities() for own in entity]
        for a, b in product(mentions, repeat=2):
            if a.start < b.start <= a.end < b.end:
                texts = " and ".join(repr(self.document.text_of(own)) for own in (a, b))
                raise InputError(f"{texts} cross each other.")

    def _apply(self, edit: str) -> None:
        if _ITEM.sub("", edit):
            raise InputError(f"cannot read the edit {edit!r}.")
        joined, wholes = [], []
        for item in _ITEM.finditer(edit):
            label = item["label"]
            mentions = self._mentions(label) if label else [self._new(item)]
            if item["removes"]:
                if not label:
                    raise InputError(f"{item[0].strip()}: remove a mention by its label.")
                for own in mentions:
                    del self.entity_of[own]
            elif label and item["words"]:
                self._fix_span(label, item)
            else:
                joined.append(mentions)
                wholes += [label] if label and label.isdigit() else []
            self.edits += 1
        if len(joined) == 1:
            raise InputError(f"{edit}: an entity needs two mentions. To unlink one, remove it.")
        entity = wholes[0] if wholes else edit
        self.entity_of |= {own: entity for mentions in joined for own in mentions}
        self.edits -= bool(wholes)  # the entity that the others join

    def _mentions(self, label: str) -> list[Mention]:
        whole = [own for own, entity in self.entity_of.items() if entity == label]
        if not whole and self.labelled.get(label) not in self.entity_of:
            raise InputError(f"there is no {label}, or an earlier edit did away with it.")
        return whole or [self.labelled[label]]

    def _fix_span(self, label: str, item: re.Match[str]) -> None:
        if label.isdigit():
            raise InputError(f"{label} is an entity. Name one of its mentions, such as {label}a.")
        (old,) = self._mentions(label)
        self.labelled[label] = new = self._new(item, old)
        self.entity_of[new] = self.entity_of.pop(old)
        self.edits -= new == old

    def _new(self, item: re.Match[str], overlapped: Mention | None = None) -> Mention:
        found, words = self._occurrences(item["words"]), item["words"]
        if overlapped:
            found = [m for m in found if m.start <= overlapped.end and overlapped.start <= m.end]
        if item["occurrence"]:
            found = found[int(item["occurrence"]) - 1 :][:1]
        if len(found) != 1:
            raise InputError(f"{words!r} fits {len(found)} places, and must fit one.")
        if found[0] in self.entity_of and found[0] != overlapped:
            raise InputError(f"{words!r} is a mention already. Use its label.")
        if self.document.crosses_sentences(found[0]):
            raise InputError(f"{words!r} crosses the end of a sentence.")
        return found[0]

    def _occurrences(self, words: str) -> list[Mention]:
        """Of whole words. Context stands outside `<` and `>`, and `~` skips within a sentence."""
        spelled = [_plain(word.text) for word in self.document.words]
        edges = {edge: n for n, edge in enumerate(accumulate(map(len, spelled), initial=0))}
        marked = re.fullmatch("(.*)<(.+)>(.*)", _plain(words))
        before, inside, after = marked.groups() if marked else ("", _plain(words), "")
        body = ".*?".join(map(re.escape, inside.split("~")))
        pattern = f"(?<={re.escape(before)})(?=({body}){re.escape(after)})"
        spans = (own.span(1) for own in re.finditer(pattern, "".join(spelled)))
        found = [Mention(edges[a], edges[b] - 1) for a, b in spans if a in edges and b in edges]
        return [m for m in found if "~" not in inside or not self.document.crosses_sentences(m)]
