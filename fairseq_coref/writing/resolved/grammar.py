"""Put a name in a mention's place, so that the sentence is still English."""

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.spelling import is_spaced
from fairseq_coref.text.english import closed
from fairseq_coref.text.english.lexicon import entry
from fairseq_coref.writing.resolved import her, verbs
from fairseq_coref.writing.resolved.editing import Replacement, escaped, is_unmarked
from fairseq_coref.writing.resolved.prose import Prose, past_adverbs

_POSSESSIVES = closed.POSSESSIVES | {"my", "mine", "your", "yours"}
_REFLEXIVES = {"i": "myself", "you": "yourself", "they": "themselves"}
_OF_EITHER_SEX = [{"he", "she"}, {"him", "her"}, {"his", "her"}, {"his", "hers"}, {"s", "he"}]
_FILLERS = {"you": ("know", "see"), "i": ("mean",)}


class Grammar:
    def __init__(self, prose: Prose) -> None:
        self._prose, self._document = prose, prose.document
        text = "".join(word.text for word in prose.document.words)
        self._apostrophe = "\u2019" if text.count("\u2019") > text.count("'") else "'"

    def is_possessive(self, mention: Mention) -> bool | None:
        last = self._prose.words[mention.end]
        if mention.end > mention.start:
            return last in ("'s", "'")
        return (
            her.is_possessive(self._prose, mention.end) if last == "her" else last in _POSSESSIVES
        )

    def owning(self, name: str, is_plural: bool) -> str:
        if name.endswith(("'s", "\u2019s")):  # "McDonald's"
            return name
        is_bare = name.endswith("s") and (
            is_plural or entry(name.split()[-1].lower()).can_be("NNS")
        )
        return name + self._apostrophe + ("" if is_bare else "s")

    def fit(
        self, mention: Mention, name: str, is_possessive: bool, is_plural: bool
    ) -> list[Replacement]:
        """The changes to the mention and its verbs, or none where no name can stand."""
        prose, first, last = self._prose, mention.start, mention.end
        if (first == last and self._is_fixed(first, is_plural)) or (
            is_possessive and name.endswith(('"', "\u201d"))
        ):
            return []
        if self._needs_capital(first) and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        if is_possessive:
            return self._edits({first: self.owning(name, is_plural)}, mention)
        words, following = {first: name}, prose.after(last)[0]
        if following in closed.CLITICS and first == last:
            if verb := verbs.in_full(prose, last + 1):
                words[last + 1] = verb
            elif following == "'d" or not name[-1].isalpha() or name.endswith("s"):
                return []
        elif following == "." and name.endswith("."):
            words[first] = name[:-1]
        if first == last and prose.words[first] in _REFLEXIVES and not is_plural:
            for position in verbs.agreeing(prose, first):
                verb = words.get(position, prose.words[position])
                if verbs.singular(verb) != verb:
                    words[position] = verbs.singular(verb)
        return self._edits(words, mention)

    def _edits(self, words: dict[int, str], mention: Mention) -> list[Replacement]:
        """`words` has the name at the mention's start, and each new verb in lower case."""
        document, edits = self._document, list[Replacement]()
        for position, text in sorted(words.items()):
            start, end = document.offsets[position]
            if position == mention.start:
                end = document.offsets[mention.end][1]
            elif not is_unmarked(document, position, position):
                return []
            elif self._prose.cased[position].isupper():
                text = text.upper()
            elif self._prose.cased[position][0].isupper():
                text = text.capitalize()
            text = escaped(text, document.markup)
            if self._prose.words[position] in closed.CLITICS and position != mention.start:
                text = text if (document.text or "")[start - 1].isspace() else f" {text}"
                if edits and edits[-1].end_char == start:
                    start, _, name = edits.pop()
                    text = name + text
            edits.append(Replacement(start, end, text))
        return edits

    def _needs_capital(self, position: int) -> bool:
        if self._prose.cased[position] == "I":
            before = self._prose.before(position)[0]
            is_opened = before in ('"', "'") and not is_spaced(self._document, position - 1)
            return before in ("", ":") or is_opened
        return self._prose.cased[position][0].isupper()

    def _is_fixed(self, position: int, is_plural: bool) -> bool:
        """Whether only a pronoun can stand here."""
        word = self._prose.words[position]
        before, after = self._prose.before(position), self._prose.after(position)
        return any(
            (
                after[0] in ("who", "whom", "all", "both", "each", "guys", "two")
                and word in ("he", "she", "they", "them", "you")
                and not (word == "they" and is_plural),
                # "he or she"
                any(
                    o[0] in ("or", "/") and {word, o[1]} in _OF_EITHER_SEX for o in (before, after)
                ),
                # "on its own", "did her best"
                after[0] in ("own", "best", "utmost") and _ends_phrase(after[1]),
                # "Ben hurt myself"
                not is_plural and _REFLEXIVES.get(word) in after[:12],
                word == "you" and before[0] in ("thank", "bless", "mind"),
                after[0] in _FILLERS.get(word, ()) and not after[1].isalpha() and after[1] != "?",
                _is_question_tag(before, after),
            )
        )


def _ends_phrase(word: str) -> bool:
    is_function = word in closed.CLOSED | closed.CONJUNCTIONS | closed.SUBORDINATORS
    return not word[:1].isalnum() or is_function or entry(word).tags == {"RB"}


def _is_question_tag(before: list[str], after: list[str]) -> bool:
    index = int(before[0] == "n't")
    is_last = after[past_adverbs(after)] in ("?", ".", "!", ",")
    return is_last and before[index] in closed.AUXILIARIES and before[index + 1] == ","
