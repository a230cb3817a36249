"""Who "you" is, where it is known who speaks each turn."""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_coref.settling.certainties import Certainties
from fairseq_coref.settling.decoding import Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading

_BY_TURNS = 0.8  # among three or more, how often "you" is whoever spoke last


def settle_you(reading: Reading, decoding: Decoding, known: Certainties) -> None:
    """The one last called by name in the turn, else the voice before it, else the one after."""
    voices = [known.speakers[turn.speaker].root for turn in known.turns]
    by_turns = 1.0 if len(set(voices)) == 2 else _BY_TURNS
    audiences: dict[Identity, Identity] = defaultdict(Identity)
    for index, (turn, speaker) in enumerate(zip(known.turns, voices, strict=True)):
        own = [n for n in reading.between(turn.start, turn.stop) if reading.quotation_of(n) is None]
        calls = dict(_calls(reading, decoding, own, speaker))
        beside = [*voices[max(0, index - 1) : index], *voices[index + 1 : index + 2]]
        other = next((voice for voice in beside if voice is not speaker), None)
        called = None
        hearers: dict[tuple[Identity, float], list[int]] = defaultdict(list)
        for number in own:
            start, owner = reading.mentions[number].start, decoding.owners[number]
            called = calls.get(reading.document.sentence_of(start), called)
            if reading.text.person_of(reading.wordings[number]) != "you":
                continue
            if called:
                hearers[called, 1.0].append(number)
            elif other:
                hearers[other, by_turns].append(number)
            elif owner is speaker:
                hearers[audiences[speaker], 0.5].append(number)
        for (hearer, confidence), numbers in hearers.items():
            decoding.assign(numbers, hearer, confidence)


def _calls(
    reading: Reading, decoding: Decoding, numbers: list[int], speaker: Identity
) -> Iterator[tuple[int, Identity]]:
    """By sentence. Someone who never speaks is called only in a greeting, or a mail's "To:"."""
    text = reading.text
    for number in numbers:
        mention, owner = reading.mentions[number], decoding.owners[number]
        if number and reading.mentions[number - 1].end >= mention.end:
            continue  # a part of a longer mention
        before = text.at(mention.start - 1)
        is_mailed = text.words[max(0, mention.start - 2) : mention.start] == ["To", ":"]
        is_greeted = text.tags[mention.start - 1] == "UH" or before in ("dear", "@")
        opens_turn = before in (":", ">") and text.at(mention.end + 1) in (":", ",")
        if owner.is_voice:
            is_called = opens_turn or text.is_address(mention)
        else:
            is_called = is_greeted and text.is_address(mention)
        if owner is not speaker and (is_mailed or is_called):
            yield reading.document.sentence_of(mention.start), owner
