"""score.py MODEL [CASES...]: how many follow-up questions `standalone` rewrites exactly.

Case and articles are ignored. The wrong ones are printed.
"""

import re
import sys
import time
from itertools import cycle, product
from pathlib import Path

from fairseq_coref import Resolver

REFERENCE = re.compile(r"\[(.+?)>(.+?)\]")


def plain(text: str) -> list[str]:
    return [w for w in re.findall(r"\w+|\S", text.lower()) if w not in ("a", "an", "the")]


def chat(turns: list[str]) -> list[dict[str, str]]:
    roles = cycle(["user", "assistant"])
    return [{"role": next(roles), "content": REFERENCE.sub(r"\1", turn)} for turn in turns]


def right_answers(turn: str) -> list[list[str]]:
    choices = product(*(names.split("/") for _, names in REFERENCE.findall(turn)))
    return [plain(REFERENCE.sub("{}", turn).format(*names)) for names in choices]


def main(model: str, *paths: str) -> None:
    resolver = Resolver.load(model)
    for path in list(map(Path, paths)) or sorted(Path(__file__).parent.glob("*.txt")):
        lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
        cases, right = [line.split(" | ") for line in lines], 0
        for turns in cases:
            if plain(answer := resolver.standalone(chat(turns))) in right_answers(turns[-1]):
                right += 1
            else:
                print(f"  {turns[-1]}  ->  {answer}")
        print(f"{path.name}: {right} of {len(cases)}")
    turns = [turn for case in cases if len(case) == 3 for turn in case[:2]] * 20
    for size in 7, 241:
        messages, start = chat(turns[:size]), time.process_time()
        resolver.standalone(messages)
        print(f"{size} turns: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
