"""The sentences of WinoGrande whose blank one pronoun fills, whichever option is meant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from fairseq_coref.data.augment.swapping import GENDER
from fairseq_coref.formats.brackets import Bracketed, Span

Row = dict[str, str]

# Only a subject: elsewhere the pronoun's case, or grammar alone, would need deciding.
_BLANK = re.compile(
    r"(?i)(?:[,.;] |\b(?:because|since|as|so|but|although|though|while|when) )"
    r"(?P<blank>(?P<the>the )?_) (?!and\b|['’])(?P<verb>\w+)"
)
_NUMBER = dict.fromkeys(("is", "was", "has"), "it") | dict.fromkeys(("are", "were", "have"), "they")


def with_pronouns(rows: Sequence[Row]) -> Iterator[Bracketed]:
    pronouns = _pronouns_of_names(rows)
    for row in rows:
        sentence, options = row["sentence"], (row["option1"], row["option2"])
        if not (blank := _BLANK.search(sentence)):
            continue
        before, after = sentence[: blank.start("blank")], sentence[blank.end("blank") :]
        if blank["the"]:
            fitting = {"they" if re.search("[^su]s$", own) else "it" for own in options}
            fitting.add(_NUMBER.get(blank["verb"]) or next(iter(fitting)))
        else:
            fitting = {pronouns.get(own) for own in options}
        places = [list(re.finditer(rf"\b{re.escape(own)}\b", before)) for own in options]
        if len(fitting) > 1 or None in fitting or not all(places):
            continue
        pronoun = fitting.pop().capitalize() if before.endswith(". ") else fitting.pop()
        spans = [
            Span(*place.span(), number)
            for number, own in zip("12", places, strict=True)
            for place in own
        ]
        spans.append(Span(len(before), len(before) + len(pronoun), row["answer"]))
        if len({span[:2] for span in spans}) == len(spans):
            yield Bracketed(row["qID"], before + pronoun + after, tuple(spans))


def _pronouns_of_names(rows: Sequence[Row]) -> dict[str, str]:
    """By the other pronouns in a name's sentences. It pairs men with men, and women with women."""
    votes = defaultdict(Counter)
    for row in rows:
        genders = [GENDER[w] for w in re.findall(r"\w+", row["sentence"].lower()) if w in GENDER]
        for option in filter(str.istitle, (row["option1"], row["option2"])):
            votes[option].update(genders)
    return {
        name: {"m": "he", "f": "she"}[gender]
        for name, own in votes.items()
        for gender, count in own.items()
        if count >= max(5, 0.8 * own.total())
    }
