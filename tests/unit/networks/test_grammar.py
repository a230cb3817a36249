from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.document import Document, Word
from fairseq_coref.networks.grammar.parser import parsed, without_cycles
from fairseq_coref.text.tree import Tree


def tree_of(*sentences):
    words = tuple(tuple(Word(w, is_empty=w == "ø") for w in own.split()) for own in sentences)
    return Tree(parsed(Document("", words)))


def test_a_plain_sentence_has_its_tags_and_tree():
    tree = tree_of("Ana lost her keys .")
    assert tree.tags == ["NNP", "VBD", "PRP$", "NNS", "."]
    assert tree.parents == [1, 1, 3, 1, 1]
    assert tree.relations == ["nsubj", "root", "nmod:poss", "obj", "punct"]


def test_empty_nodes_emphasis_and_emoji_are_passed_over():
    tree = tree_of("_ Ana _ ø lost 🙂 her keys .")
    assert [tree.words[i] for i in tree.children(4, "nsubj", "obj")] == ["Ana", "keys"]


def test_a_sentence_does_not_depend_on_the_others():
    alone = tree_of("They buy ships .")
    among = tree_of("They buy ships .", "word " * 450, "The old man who lives here sold his boat .")
    assert (among.tags[:4], among.parents[:4]) == (alone.tags, alone.parents)


@given(
    st.integers(1, 12).flatmap(lambda n: st.lists(st.integers(0, n - 1), min_size=n, max_size=n))
)
def test_every_word_leads_to_a_root(chosen):
    parents = without_cycles(list(chosen))
    for word in range(len(parents)):
        assert parents[word] in (chosen[word], word)
        for _ in parents:
            word = parents[word]
        assert parents[word] == word
