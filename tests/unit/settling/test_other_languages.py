import pytest

from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.settling import settle
from tests.unit.settling.predictions import predicted, texts


def settled(language, marked, kind="person"):
    return settle(predicted(marked, language=language, kind=kind))


@pytest.mark.parametrize(
    ("language", "marked", "kind"),
    [
        ("nl", "Toen kwam [Peter Dunn]1 binnen. Daarna ging [Peter Marsh]1 weg.", "person"),
        ("fr", "On attendait [Florent]1. Puis on vit arriver [le bon Claude]1.", "person"),
        ("de", "Dann kam [Frau Stoll]1 herein. Später ging [Herr Stoll]1.", "person"),
        ("ru", "Утром пришла [Аня]1. Вечером ушла [Соня]1.", "person"),
        ("nb", "I går vant [Ap]1. I dag tapte [Høyre]1.", "organization"),
    ],
)
def test_unlike_names_come_apart(language, marked, kind):
    assert len(settled(language, marked, kind).entities) == 2


@pytest.mark.parametrize(
    ("language", "marked", "kind"),
    [
        ("ru", "Пришёл [Игорь Селиванов]1. Все ждали [Игоря Селиванова]1.", "person"),
        ("eu", "Atzo [Ainhoak]1 deitu zuen. Gaur [Ainhoari]1 erantzun diot.", "person"),
        ("de", "Dann kam [Lindner]1. Später ging [der Bürgermeister]1, der müde war.", "person"),
        ("de", "[Die Firma Orr]1 spart. [Das Werk]1 schließt.", "organization"),
        ("nb", "I går talte [Berge]1. [Statsråden]1 var sliten.", "person"),
        ("nb", "I går vant [Senterpartiet]1. I dag tapte [Sp]1.", "organization"),
        ("fr", "On vit [Marcelle]1. Puis [la fille de [M. Richard]2]1 sortit.", "person"),
        ("es", "Llegó [Inés Barrantes]1. Llovía. Luego se fue [Barrantes]3.", "person"),
    ],
)
def test_like_names_and_descriptions_are_one(language, marked, kind):
    assert len(settled(language, marked, kind).entities[0]) == 2


@pytest.mark.parametrize(
    ("language", "marked", "said"),
    [
        ("de", "Da saß [Ivo]1. „[Ich]1 komme“, sagte [Orla]2.", ["„Ich komme“"]),
        ("de", "Da saß [Ivo]1. »[Ich]1 komme«, sagte [Orla]2.", ["»Ich komme«"]),
        ("es", "Vino [Ivo]1.\n\n—¿Voy [yo]1? —dijo [Orla]2—. Vale.", ["—¿Voy yo?", "Vale."]),
        ("ru", "Пришёл [Ivo]1.\n\n— [Я]1 иду, — сказала [Orla]2.", ["— Я иду,"]),
        (
            "fr",
            "On vit [Ivo]1.\n\n— [Je]1 viens, répondit [Orla]2. Vite.",
            ["— Je viens,", "Vite."],
        ),
        ("fr", "On vit [Ivo]1. « [Je]1 viens, dit [Orla]2. »", ["« Je viens, dit Orla. »"]),
        ("zh", "[Ivo]1来了。[Orla]2说：“[我]1也去。”", ["“我也去。”"]),
    ],
)
def test_i_is_the_speaker(language, marked, said):
    document = settled(language, marked)
    assert [len(entity) for entity in texts(document)] == [1, 2]
    quotations = Document(document, language).quotations
    assert [(own.text, own.speaker.name) for own in quotations] == [(own, "Orla") for own in said]


def test_the_parts_of_a_name_stay_one_for_a_model_with_no_types():
    marked = "Toen kwam [Ivo Brandt]1. We riepen [Ivo]1. Maar [Brandt]1 zweeg."
    assert len(settled("nl", marked, kind=None).entities) == 1


def test_who_is_told_does_not_speak():
    marked = "Vino [Orla]1.\n\n—[Yo]1 voy —dijo a [Ivo]2."
    assert texts(settled("es", marked)) == [["Orla", "Yo"], ["Ivo"]]


def test_a_list_and_a_title_are_no_speech():
    marked = "Compró «Dos vidas» con [Orla]1.\n\n— Pan.\n— Leche."
    assert [own.speaker for own in settled("es", marked).quotations] == [None]


def test_the_speakers_of_a_transcript_keep_their_own_pronouns():
    marked = "[Orla]1: [Ich]1 komme.\n[Ivo]2: [Ich]1 sehe [dich]2.\n[Orla]1: Gut."
    assert texts(settled("de", marked)) == [["Orla", "Ich", "dich", "Orla"], ["Ivo", "Ich"]]
