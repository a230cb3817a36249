"""Write the sample corpus: short stories from templates, whose slots are the mentions."""

import json
import random
from pathlib import Path

WOMEN = ["Ana", "Maite", "Leire", "Nora", "Irene", "Clara", "Amaia", "Sara"]
MEN = ["Jon", "Mikel", "Peru", "Hugo", "Martin", "Unai", "Pablo", "Eneko"]
THINGS = [
    "lamp",
    "map",
    "letter",
    "basket",
    "violin",
    "ladder",
    "kettle",
    "camera",
    "blanket",
    "ticket",
]
PLACES = ["market", "harbour", "library", "station", "bakery", "garden", "museum", "bridge"]

# Each step of a story has a few wordings. A `_kin` slot holds a second mention.
STEPS = [
    ["{Woman} met {Man} at {place} .", "{Man} waited for {Woman} near {place} ."],
    ["{She} gave {him} {a_thing} .", "{He} showed {her} {a_thing} .", "{She} had {a_thing} ."],
    ["{It} was very old .", "{He} liked {it} .", "{She} carried {it} with care ."],
    ["Then {he} called {his_kin} .", "Later {she} visited {her_kin} .", "It rained all day ."],
    ["{Man} thanked {her} for {the_thing} .", "{Woman} told {him} about {the_thing} ."],
    ["{She} left {place} before {him} .", "{He} smiled , and {she} laughed ."],
]


def story(name: str, choose: random.Random) -> dict[str, object]:
    thing, kin = choose.choice(THINGS), choose.choice(["cousin", "neighbour", "teacher"])
    slots = {
        "Woman": ("woman", choose.choice(WOMEN)),
        "Man": ("man", choose.choice(MEN)),
        "place": ("place", f"the {choose.choice(PLACES)}"),
        "a_thing": ("thing", f"a {thing}"),
        "the_thing": ("thing", f"the {thing}"),
        "her_kin": ("kin", f"her {kin}"),
        "his_kin": ("kin", f"his {kin}"),
        **{word: ("woman", word) for word in ("She", "she", "her")},
        **{word: ("man", word) for word in ("He", "he", "him", "his")},
        **{word: ("thing", word) for word in ("It", "it")},
    }
    sentences: list[list[str]] = []
    entities: dict[str, list[list[int]]] = {}
    for wordings in STEPS:
        sentences.append([])
        for token in choose.choice(wordings).split():
            entity, text = slots[token[1:-1]] if token.startswith("{") else ("", token)
            start, words = sum(map(len, sentences)), text.split()
            sentences[-1] += words
            if entity:
                entities.setdefault(entity, []).append([start, start + len(words) - 1])
            if entity == "kin":
                entities[slots[words[0]][0]].append([start, start])
    return {"doc_key": name, "sentences": sentences, "clusters": list(entities.values())}


if __name__ == "__main__":
    generator = random.Random(0)
    for subset, count in (("train", 100), ("valid", 20)):
        rows = (json.dumps(story(f"{subset}-{n}", generator)) + "\n" for n in range(1, count + 1))
        Path(__file__).with_name(f"{subset}.jsonl").write_text("".join(rows))
