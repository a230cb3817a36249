import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.tags import decode_tags
from fairseq_coref.resolving.results import Document
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter


def resolved(text, tags, confidence=0.9, language="en"):
    document = take_in("text", text, TextSplitter(language))
    assert len(tags.split()) == len(document.offsets)
    entities = [
        [m._replace(confidence=confidence) for m in e] for e in decode_tags(tags.split())[0]
    ]
    return Document(document.with_entities(entities).without_singletons(), language)


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("Ana lost her keys.", "(1) _ (1) _ _", "Ana lost Ana's keys."),
        ("Ana came. I saw her.", "(1) _ _ _ _ (1) _", "Ana came. I saw Ana."),
        ("The dog barked. I fed it.", "(1 1) _ _ _ _ (1) _", "The dog barked. I fed the dog."),
        ("I met the vet. She smiled.", "_ _ (1 1) _ (1) _ _", "I met the vet. The vet smiled."),
        (
            "Ana called her brother. He answered.",
            "(1) _ (2|(1) 2) _ (2) _ _",
            "Ana called Ana's brother. Ana's brother answered.",
        ),
        ("He came. He left.", "(1) _ _ (1) _ _", "He came. He left."),
        (
            "I met Rose. I gave her a rose.",
            "_ _ (1) _ _ _ (1) _ _ _",
            "I met Rose. I gave Rose a rose.",
        ),
        ("Ana? I saw her and Bob.", "(1) _ _ _ (2|(1) _ 2) _", "Ana? I saw Ana and Bob."),
        ("Ask Bo Nguyen. I met him.", "_ (1 1) _ _ _ (1) _", "Ask Bo Nguyen. I met Bo Nguyen."),
        ("Ana sent her reply.", "(1) _ (1) _ _", "Ana sent Ana's reply."),
        ("Ana hurt herself.", "(1) _ (1) _", "Ana hurt herself."),
        ("Ana came; we gave her tea.", "(1) _ _ _ _ (1) (2) _", "Ana came; we gave Ana tea."),
        ("A dog lost its bone.", "(1 1) _ (1) _ _", "A dog lost the dog's bone."),
        ("The boys lost their ball.", "(1 1) _ (1) _ _", "The boys lost the boys' ball."),
        ("The boys? They're out.", "(1 1) _ (1) _ _ _", "The boys? The boys are out."),
        ("Ana’s cat bit her.", "(1 1) _ _ (1) _", "Ana’s cat bit Ana."),
        ("Ana left. Ana Ruiz: her?", "(1) _ _ (1 1) _ (1) _", "Ana left. Ana Ruiz: Ana Ruiz?"),
        ("When he left, Tom wept.", "_ (1) _ _ (1) _ _", "When Tom left, Tom wept."),
        ("A man with his dog.", "(1 _ _ (1) 1) _", "A man with his dog."),
        (
            "Tom, who ran, fell. He wept.",
            "(1 _ _ 1) _ _ _ (1) _ _",
            "Tom, who ran, fell. Tom wept.",
        ),
        ("Ana\nRuiz left. She  ran.", "(1 1) _ _ (1) _ _", "Ana\nRuiz left. Ana Ruiz  ran."),
        ("eBay grew. It won.", "(1) _ _ (1) _ _", "eBay grew. eBay won."),
    ],
)
def test_pronouns_become_the_best_name(text, tags, expected):
    assert resolved(text, tags).resolved_text() == expected


def test_names_that_hold_each_other_end():
    document = resolved("her son met his mother", "(1|(2) 1) _ (2|(1) 2)")
    assert document.resolved_text() == "her son's mother's son met his mother's son's mother"


def test_descriptions_are_replaced_on_request_but_not_beside_their_name():
    document = resolved("Acme, the maker, grew. The company won.", "(1) _ (1 1) _ _ _ (1 1) _ _")
    assert document.resolved_text() == document.text
    assert document.resolved_text(descriptions=True) == "Acme, the maker, grew. Acme won."


def test_a_description_is_replaced_near_a_pronoun_of_its_entity():
    document = resolved("Acme grew. The firm said it won.", "(1) _ _ (1 1) _ (1) _ _")
    assert document.resolved_text(descriptions=True) == "Acme grew. Acme said Acme won."


def test_a_doubtful_link_is_left_alone():
    document = resolved("Ana left. She ran.", "(1) _ _ (1) _ _", confidence=0.8)
    assert document.replacements() == [(10, 13, "Ana")]
    assert document.resolved_text(min_confidence=0.85) == document.text


def test_other_languages_are_refused_rather_than_mangled():
    with pytest.raises(InputError, match="English"):
        resolved("Jonek bere", "(1) (1)", language="eu").resolved_text()


def test_a_word_that_opens_the_sentence_is_no_part_of_a_name():
    document = resolved("Anne sat. Here Anne spoke. She ran.", "(1) _ _ (1 1) _ _ (1) _ _")
    assert document.resolved_text() == "Anne sat. Here Anne spoke. Anne ran."
