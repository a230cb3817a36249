"""A document's words and phrases, as the rules of grammar look at them."""

from bisect import bisect_right

from fairseq_coref.core.document import Document
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.english.lexicon import is_adverb

_REACH = 60  # words; no rule looks further, so that time stays linear


class Prose:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.cased = [normalize(word.text) for word in document.words]
        self.words = [word.lower() for word in self.cased]
        mentions = [*document.mentions, *document.left_out]
        self.starts = {mention.start for mention in mentions}
        self.phrase_starts = {m.start for m in mentions if m.end > m.start}
        self.phrase_ends = {m.end for m in mentions if m.end > m.start}
        self.lone_words = {m.start: m for m in mentions if m.end == m.start}
        self._entities = {(m.end, n) for n, own in enumerate(document.entities) for m in own}
        self._entity_of = {
            m.start: n for n, own in enumerate(document.entities) for m in own if m.end == m.start
        }
        self._quotation_edges = [e for q in document.quotations for e in (q.start, q.end + 1)]

    def after(self, position: int) -> list[str]:
        """The rest of its sentence, in lower case, padded with empty words."""
        stop = self.document.sentence_starts[self.document.sentence_of(position) + 1]
        return [*self.words[position + 1 : min(stop, position + _REACH)], *[""] * 4]

    def before(self, position: int) -> list[str]:
        """Likewise, nearest first."""
        start = self.document.sentence_starts[self.document.sentence_of(position)]
        return [*self.words[max(start, position - _REACH) : position][::-1], *[""] * 4]

    def ends_mention_of(self, pronoun: int, position: int) -> bool:
        """Whether a mention of that pronoun's entity ends here."""
        return (position, self._entity_of.get(pronoun)) in self._entities

    def is_quoted(self, position: int) -> bool:
        return bisect_right(self._quotation_edges, position) % 2 == 1

    def voice(self, position: int) -> tuple[str | None, int]:
        """Equal for two words only if "I" means the same at both."""
        quotation = self.is_quoted(position) and bisect_right(self._quotation_edges, position)
        return self.document.words[position].speaker, quotation


def past_adverbs(words: list[str], index: int = 0) -> int:
    """The index of the first word from there on that is no adverb."""
    while is_adverb(words[index]) or words[index : index + 2] == ["no", "longer"]:
        index += 2 if words[index] == "no" else 1
    return index
