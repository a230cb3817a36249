"""Turn the finished runs of a paper's recipes into the tables of its README.

python examples/paper_tables.py experiments|links RUNS [README]

RUNS is the recipes' out=. With README, the tables replace what stands between its two marks.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from scipy import stats

BySeed = dict[int, Any]  # what `score --json` printed

START, END = "<!-- paper_tables.py writes from here -->", "<!-- to here -->"
RECIPES = {
    "esp0": ("`large`", "87.52, 45.13, 59.08"),
    "esp1": ("`small`", "3.64, 0, 2.23"),
    "esp2": ("`small`, paired", "6.27, 0, 3.49"),
    "esp3": ("esp2 and `web`", "6.54, 0, 3.87"),
    "esp4": ("esp3, both paired", "48.83, 0, 25.92"),
    "esp5": ("esp2 and `memory`", "52.88, 0.36, 27.43"),
    "esp6": ("esp4 and `memory`", "60.75, 0.53, 31.35"),
    "esp7": ("esp6 and `second`", "64.41, 1.61, 33.59"),
    "esp8": ("esp7, aligned BPE", "71.89, 2.76, 37.61"),
    "unaligned": ("esp7, unaligned BPE", ""),
    "self-pairs": ("`small`, each sentence paired with itself", ""),
    "mention-only": ("`small`, with no entity numbers", ""),
}
CLAIMS = [
    ("Pairing the sentences of `small`", "esp1", "esp2", "+1.26"),
    ("Pairing those of `web` too", "esp3", "esp4", "+22.05"),
    ("Pseudo-labels", "esp2", "esp5", "+23.94"),
    ("A second language", "esp6", "esp7", "+2.24"),
    ("Aligning the tags with BPE", "unaligned", "esp8", "A gain"),
]
COMPARED = ["Seeds", "Without", "With", "Gain (95% interval)", "Here"]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    first, *rest = (f"| {' | '.join(row)} |" for row in (headings, *rows))
    yield from (first, "|---" * len(headings) + "|", *rest, "") if rest else ()


def compared(without: BySeed, with_it: BySeed) -> list[str]:
    """Student's interval over the seeds that both have, paired by seed."""
    seeds = sorted(without.keys() & with_it.keys())
    before, after = ([runs[seed]["conll"] for seed in seeds] for runs in (without, with_it))
    gains = [b - a for a, b in zip(before, after, strict=True)]
    gain, verdict = f"{mean(gains):+.2f}", "One seed cannot tell"
    if len(seeds) > 1:
        low, high = stats.ttest_1samp(gains, 0).confidence_interval()
        gain += f" ({low:+.2f} to {high:+.2f})"
        verdict = "A gain" if low > 0 else "A loss" if high < 0 else "No gain shown"
    return [str(len(seeds)), f"{mean(before):.2f}", f"{mean(after):.2f}", gain, verdict]


def finished(folder: Path, pattern: str) -> Iterator[tuple[Path, Any]]:
    for path in sorted(folder.glob(pattern)):
        if text := path.read_text():  # empty while it is being scored
            yield path, json.loads(text)


def experiments(folder: Path) -> Iterator[str]:
    runs: dict[str, BySeed] = defaultdict(dict)
    for path, scores in finished(folder, "*/scores.json"):
        name, _, seed = path.parent.name.partition("-seed-")
        runs[name][int(seed or 1)] = scores

    def means(seeds: BySeed) -> list[str]:
        f1 = [(s["mentions"]["f1"], s["muc"]["f1"], s["conll"]) for s in seeds.values()]
        return [str(len(seeds)), *(f"{mean(own):.2f}" for own in zip(*f1, strict=True))]

    yield from table(
        ["Run", "Data", "Seeds", "Mentions", "MUC", "CoNLL", "The thesis's three"],
        (
            [name, data, *means(runs[name]), own]
            for name, (data, own) in RECIPES.items()
            if runs[name]
        ),
    )
    yield from table(
        ["The thesis credits", "Runs", *COMPARED, "There"],
        (
            [claim, f"{first}, {second}", *compared(runs[first], runs[second]), theirs]
            for claim, first, second, theirs in CLAIMS
            if runs[first].keys() & runs[second].keys()
        ),
    )


def links(folder: Path) -> Iterator[str]:
    runs: dict[tuple[str, ...], dict[str, BySeed]] = defaultdict(lambda: defaultdict(dict))
    for path, scores in finished(folder, "*/*-steps/seed-*/*.scores.json"):
        model, steps, seed, name = path.parts[-4:]
        trained, start, scored = name.removesuffix(".scores.json").rsplit(".", 2)
        setting = f"`{model}`", trained, steps.removesuffix("-steps"), scored
        runs[setting][start][int(seed.removeprefix("seed-"))] = scores

    yield from table(
        ["Model", "Links", "Pairs to the best", "Pairs in all", "Accuracy on unseen entities"],
        map(pretraining, sorted(folder.glob("*/pretrained-*/chosen.pt"))),
    )
    yield from table(
        ["Model", "Trained on", "`steps`", "Scored on", "Links", *COMPARED],
        (
            [*setting, links_and_pairs(start)[0], *compared(starts["without"], seeds)]
            for setting, starts in runs.items()
            for start, seeds in starts.items()
            if start != "without" and seeds.keys() & starts.get("without", {}).keys()
        ),
    )


def links_and_pairs(start: str) -> tuple[str, int]:
    name, _, pairs = start.partition("with-")[2].rpartition("-")
    return name, int(pairs)


def pretraining(chosen: Path) -> list[str]:
    name, pairs = links_and_pairs(chosen.parent.name)
    log = chosen.with_name("train.log").read_text()
    found = re.findall(r"epoch (\d+) \| valid on .*?\| accuracy ([\d.]+)", log)
    accuracy, best = max((float(accuracy), int(epoch)) for epoch, accuracy in found)
    seen = best * pairs, int(found[-1][0]) * pairs
    return [f"`{chosen.parts[-3]}`", name, *(f"{count:,}" for count in seen), f"{accuracy:.1f}"]


if __name__ == "__main__":
    paper, runs_folder, *readme = sys.argv[1:]
    tables = "\n".join({"experiments": experiments, "links": links}[paper](Path(runs_folder)))
    if not tables:
        sys.exit(f"error: {runs_folder} holds no finished run.")
    print(tables)
    for page in map(Path, readme):
        head, _, rest = page.read_text(encoding="utf-8").partition(START)
        _, end, tail = rest.partition(END)
        if not end:
            sys.exit(f"error: {page} lacks the marks {START} and {END}.")
        page.write_text(f"{head}{START}\n\n{tables}\n{END}{tail}", encoding="utf-8")
