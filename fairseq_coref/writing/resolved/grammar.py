"""Put a name in a mention's place, so that the sentence is still English."""

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.spelling import is_spaced
from fairseq_coref.settling.wordings import Wordings
from fairseq_coref.text.english import closed
from fairseq_coref.text.tree import SUBJECTS
from fairseq_coref.writing.resolved import verbs
from fairseq_coref.writing.resolved.editing import Replacement, escaped, is_unmarked

_POSSESSIVES = closed.POSSESSIVES | {"my", "mine", "your", "yours"}
_REFLEXIVES = {"i": "myself", "you": "yourself", "they": "themselves"}
_OF_EITHER_SEX = [{"he", "she"}, {"him", "her"}, {"his", "her"}, {"his", "hers"}, {"s", "he"}]
_FILLERS = {"you": ("know", "see"), "i": ("mean",)}


class Grammar:
    def __init__(self, text: Wordings) -> None:
        self._text, self._document = text, text.document
        mentions = [*text.document.mentions, *text.document.left_out]
        self._starts = {mention.start for mention in mentions}
        self._phrases = {mention.start for mention in mentions if mention.end > mention.start}
        entities = enumerate(text.document.entities)
        self._entity_at = {text.head_of(m): n for n, entity in entities for m in entity}
        written = "".join(word.text for word in text.document.words)
        self._apostrophe = "\u2019" if written.count("\u2019") > written.count("'") else "'"

    def is_possessive(self, mention: Mention) -> bool:
        text, last = self._text, self._text.lower[mention.end]
        if mention.end > mention.start:
            return last in ("'s", "'")
        if last != "her":
            return last in _POSSESSIVES
        her = mention.end
        if text.tag_at(her - 1).startswith("VB") and text.at(her + 1)[:1].isalnum():
            if self._is_own_verb(her - 1, her) and text.tags[her + 1][:2] in ("NN", "JJ", "CD"):
                return True  # as an object, it would be "herself"
            if her + 1 in self._starts and her not in self._phrases:
                return False  # the coreference model reads better, and saw a second object
        return text.tags[her] == "PRP$"

    def _is_own_verb(self, verb: int, pronoun: int) -> bool:
        text = self._text
        while text.relations[verb] in ("xcomp", "conj") and not text.children(verb, *SUBJECTS):
            if text.parents[verb] == verb or text.children(text.parents[verb], "obj"):
                break
            verb = text.parents[verb]
        own = self._entity_at.get(pronoun)
        return any(self._entity_at.get(i, -1) == own for i in text.children(verb, *SUBJECTS))

    def owning(self, name: str, is_plural: bool) -> str:
        if name.endswith(("'s", "\u2019s")):  # "McDonald's"
            return name
        return name + self._apostrophe + ("" if is_plural and name[-1] in "sS" else "s")

    def fit(
        self, mention: Mention, name: str, is_possessive: bool, is_plural: bool
    ) -> list[Replacement]:
        """The changes to the mention and its verbs, or none where no name can stand."""
        text, first, last = self._text, mention.start, mention.end
        if (first == last and self._is_fixed(first, is_plural)) or (
            is_possessive and name.endswith(('"', "\u201d"))
        ):
            return []
        if self._needs_capital(first) and name.split()[0].islower():
            name = name[0].upper() + name[1:]
        name = self.owning(name, is_plural) if is_possessive else name
        is_shouted = text.words[first].isupper() and len(text.words[first]) > 1
        words, following = {first: name.upper() if is_shouted else name}, text.at(last + 1)
        if is_possessive:
            return self._edits(words, mention)
        if following in closed.CLITICS and first == last:
            if not (verb := verbs.in_full(text, last + 1)):
                return []
            words[last + 1] = verb
        elif following == "." and name.endswith("."):
            words[first] = words[first][:-1]
        if first == last and text.lower[first] in _REFLEXIVES and not is_plural:
            for position in verbs.agreeing(text, first):
                words[position] = verbs.singular(words.get(position, text.lower[position]))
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
            elif self._text.words[position].isupper():
                text = text.upper()
            elif self._text.words[position][0].isupper():
                text = text.capitalize()
            text = escaped(text, document.markup)
            if self._text.lower[position] in closed.CLITICS and position != mention.start:
                text = text if (document.text or "")[start - 1].isspace() else f" {text}"
                if edits and edits[-1].end_char == start:
                    start, _, name = edits.pop()
                    text = name + text
            edits.append(Replacement(start, end, text))
        return edits

    def _needs_capital(self, position: int) -> bool:
        text = self._text
        if text.words[position] != "I":
            return text.words[position][0].isupper()
        before = text.at(position - 1)
        is_opened = before in ('"', "'") and not is_spaced(self._document, position - 1)
        return position in text.starts or before == ":" or is_opened

    def _is_fixed(self, position: int, is_plural: bool) -> bool:
        """Whether only a pronoun can stand here."""
        text, word, parent = self._text, self._text.lower[position], self._text.parents[position]
        after, second = text.at(position + 1), text.at(position + 2)
        is_subject = text.relations[position] in SUBJECTS
        return any(
            (
                after in ("who", "whom", "all", "both", "each", "guys", "two")
                and word in ("he", "she", "they", "them", "you")
                and not (word == "they" and is_plural),
                # "he or she"
                any(
                    text.at(position + step) in ("or", "/")
                    and {word, text.at(position + 2 * step)} in _OF_EITHER_SEX
                    for step in (-1, 1)
                ),
                # "on its own", "did her best"
                after in ("own", "best", "utmost") and parent == position + 1,
                # "Ben hurt myself"
                is_subject
                and not is_plural
                and _REFLEXIVES.get(word) in text.lower[position : position + 12],
                word == "you" and text.at(position - 1) in ("thank", "bless", "mind"),
                after in _FILLERS.get(word, ()) and not second.isalpha() and second != "?",
                self._is_question_tag(position),
            )
        )

    def _is_question_tag(self, position: int) -> bool:
        at = self._text.at
        verb = position - 1 - (at(position - 1) == "n't")
        is_last = at(position + 1 + (at(position + 1) == "not")) in ("?", ".", "!", ",")
        return is_last and at(verb) in closed.AUXILIARIES and at(verb - 1) == ","
