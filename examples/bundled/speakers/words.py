"""words.py CORPORA WORDNET: list the verbs of speech, and the words that cannot speak."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from passages import dialogue_of, novels, parsed

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import read_lines
from fairseq_coref.settling.across.lexicon import load_lexicon
from fairseq_coref.text.english.speaking import THINGS, VERBS
from fairseq_coref.text.quotations import find_quotations
from fairseq_coref.text.tree import Tree

ANIMAL, GROUP, PERSON, TIME = "05", "14", "18", "28"  # the numbers of WordNet's files
SPEAKING_FRAME = "+ 26"  # "Somebody ----s that CLAUSE"
COMMUNICATION = "32"


def verbs_in_tags(documents: Iterable[Document]) -> set[str]:
    """Those of `"...," said Orla` and `"...," she said`, that are often enough used so."""
    in_tags, anywhere = Counter[str](), Counter[str]()
    for document in documents:
        tree = Tree(document)
        anywhere.update(tree.lower)
        for _, end, *_ in find_quotations(document):
            if tree.at(end - 1) in ",!?" and tree.at(end + 3) and tree.words[end + 1].islower():
                verb = end + 1 + (tree.tags[end + 1] == "PRP")
                in_tags[tree.lower[verb]] += tree.tags[verb] in ("VBD", "VBZ")
    return {verb for verb, count in in_tags.items() if count > 1 and count > anywhere[verb] / 150}


def senses(wordnet: Path, part: str) -> dict[str, list[str]]:
    """For each word, the entries of its senses, the commonest first."""
    entries = {line[:8]: line for line in read_lines(wordnet / f"data.{part}")}
    rows = (line.split() for line in read_lines(wordnet / f"index.{part}") if line[0] != " ")
    return {row[0]: [entries[own] for own in row[-int(row[2]) :]] for row in rows}


def verbs_of_saying(wordnet: Path) -> set[str]:
    """For the news, which has others than the novels."""
    verbs = {
        verb
        for verb, entries in senses(wordnet, "verb").items()
        if any(own[9:11] == COMMUNICATION and SPEAKING_FRAME in own for own in entries[:2])
    }
    forms = map(str.split, read_lines(wordnet / "verb.exc"))
    return set(filter(str.isalpha, verbs | {form for form, verb, *_ in forms if verb in verbs}))


def things(wordnet: Path) -> set[str]:
    lexicon, files = load_lexicon(), defaultdict(list)
    for noun, entries in senses(wordnet, "noun").items():
        for form in noun, f"{noun}s", f"{noun}es", f"{noun[:-1]}ies":
            files[form] += [entry[9:11] for entry in entries[:2]]
    for form, noun, *_ in map(str.split, read_lines(wordnet / "noun.exc")):
        files[form] += files[noun]
    common = {line.partition("%")[0] for line in read_lines(wordnet / "cntlist.rev")}
    common |= lexicon.rows.keys()
    times = {word for word, own in files.items() if own[:1] == [TIME] and word in common}
    return {
        word
        for word in (lexicon.ordinary & common) - lexicon.bearers.keys() | times
        if word.isalpha() and word not in lexicon.genders and PERSON not in files[word]
        if files[word][:1] not in ([ANIMAL], [GROUP])
    }


if __name__ == "__main__":
    corpora, wordnet = map(Path, sys.argv[1:])
    read = (parsed(path.name, dialogue_of(path)) for path in novels(corpora, scored=False))
    verbs = verbs_in_tags(read) | verbs_of_saying(wordnet)
    for path, words in (VERBS, verbs), (THINGS, things(wordnet)):
        path.write_text("".join(f"{word}\n" for word in sorted(words)), "utf-8")
