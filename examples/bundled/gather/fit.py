"""fit.py LEXICON ROWS GUM_ROWS GUM_KEY OUT: learn the weights by which `gather` joins entities."""

import json
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from namesakes import Labelled, Namesakes
from scipy.optimize import minimize
from titles import gum_titles, title_of

from fairseq_coref.core.files import read_lines, write_json
from fairseq_coref.settling.across.evidence import Evidence, Features, group_of
from fairseq_coref.settling.across.forms import form_of, spelling_of
from fairseq_coref.settling.across.joining import Index, fullest_first
from fairseq_coref.settling.across.lexicon import Lexicon, load_lexicon
from fairseq_coref.settling.across.profiles import Profile
from fairseq_coref.settling.across.sightings import Sighting, found_in, sightings_of

# The candidates of one sighting, each with whether it is right. None may be.
Choice = tuple[str, list[tuple[Features, bool]], float]


def sightings(row: dict, lexicon: Lexicon) -> list[Sighting]:
    words = [word for sentence in row["sentences"] for word in sentence]
    found = sightings_of(row["doc_key"], found_in(row, row["doc_key"]), words, lexicon)
    return [own for own in found if not own.names[0].islower()]


def meaning(title: str, lexicon: Lexicon) -> str:
    """In place of the redirects, most of which a sample of Wikipedia lacks."""
    return form_of(title, "place", lexicon).meaning


def by_links(row: dict, is_plain: Callable[[str, str], bool], lexicon: Lexicon) -> Labelled:
    links = ((spelling_of(row["text"][a:b]), spelling_of(target)) for a, b, target in row["links"])
    targets = {n: meaning(t, lexicon) for n, t in links if is_plain(n, t)}
    named = ((own, spelling_of(own.names[0])) for own in sightings(row, lexicon))
    return [(own, targets[name]) for own, name in named if name in targets]


def wikipedia(rows: list[dict], lexicon: Lexicon) -> list[Labelled]:
    """As one collection, and as several smaller ones."""
    titles = Counter(spelling_of(target) for row in rows for *_, target in row["links"])

    def is_plain(name: str, target: str) -> bool:
        """Not "France" for Vichy France, nor "French" for France."""
        is_in_title = not set(name.split()).isdisjoint(target.split()) or len(name) < 5
        is_same = meaning(name, lexicon) == meaning(target, lexicon)
        return is_same or (is_in_title and not titles[name])

    labelled = [by_links(row, is_plain, lexicon) for row in rows]
    random.Random(1).shuffle(labelled)
    return [sum(labelled[n::parts], []) for parts in (1, 6) for n in range(parts)]  # noqa: RUF017


def gum(rows: list[dict], key: Path, lexicon: Lexicon) -> Labelled:
    """Of the documents that the key has."""
    titles, labelled = gum_titles(key), []
    for row in (row for row in rows if row["doc_key"] in titles):
        named = {own.id: own for own in sightings(row, lexicon)}
        for found, spans in zip(found_in(row, row["doc_key"]), row["clusters"], strict=False):
            if found.id in named and (title := title_of(spans, titles[row["doc_key"]])):
                labelled.append((named[found.id], title))
    return labelled


def choices(collection: Labelled, lexicon: Lexicon, weight: float) -> Iterator[Choice]:
    """Those that `gather` would face, if it had been right so far."""
    labels = {own.id: label for own, label in collection}
    sizes, index = Counter(labels.values()), Index()
    evidence = Evidence((own for own, _ in collection), lexicon)
    for sighting in fullest_first((own for own, _ in collection), lexicon):
        new, label = Profile.of(sighting, lexicon), labels[sighting.id]
        weighed = dict(evidence.weigh(new, index.candidates(new)))
        right = [own for own in weighed if labels[own.sightings[0].id] == label]
        if weighed:
            options = [(features, own in right) for own, features in weighed.items()]
            yield group_of(new), options, weight * min(1, 5 / sizes[label])
        if right:
            right[0].absorb(new)
        index.add(right[0] if right else new, new)


def fitted(examples: list[Choice]) -> dict[str, float]:
    """A softmax over each sighting's candidates and a new identity, whose score is 0."""
    options = [option for _, own, _ in examples for option in own]
    names = sorted({name for features, _ in options for name, value in features.items() if value})
    x = np.array([[features.get(name, 0) for name in names] for features, _ in options], float)
    right = np.array([is_right for _, is_right in options])
    owner = np.repeat(range(len(examples)), [len(own) for _, own, _ in examples])
    weight, is_new = np.array([own[2] for own in examples]), np.bincount(owner, right) == 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(x @ weights)
        total, good = 1 + np.bincount(owner, odds), is_new + np.bincount(owner, odds * right)
        slope = weight[owner] * odds * (1 / total[owner] - right / good[owner])
        return weight @ np.log(total / good) + 0.15 * weights @ weights, slope @ x + 0.3 * weights

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, found.round(2).tolist(), strict=True))


if __name__ == "__main__":
    half, rows_path, gum_path, gum_key, out = map(Path, sys.argv[1:])
    lexicon = load_lexicon(half)
    rows, gum_rows = ([json.loads(line) for line in read_lines(p)] for p in (rows_path, gum_path))
    news = [own for row in rows if "links" not in row for own in sightings(row, lexicon)]
    namesakes = Namesakes(news, lexicon)
    collections = [
        (gum(gum_rows, gum_key, load_lexicon()), load_lexicon(), 2.0),
        *((own, lexicon, 0.5) for own in wikipedia([r for r in rows if "links" in r], lexicon)),
        *((namesakes.people(), namesakes.lexicon, 0.2) for _ in range(4000)),
        *((namesakes.bodies(), namesakes.lexicon, 0.2) for _ in range(500)),
        *((namesakes.long_names(), namesakes.lexicon, 0.2) for _ in range(500)),
        *((namesakes.places(), namesakes.lexicon, 0.2) for _ in range(1000)),
    ]
    examples = [choice for collection in collections for choice in choices(*collection)]
    groups = {name: [own for own in examples if own[0] == name] for name in ("person", "other")}
    print({name: len(own) for name, own in groups.items()})
    write_json(out, {name: fitted(own) for name, own in groups.items()})
