import csv
import re
from random import Random

import pytest

from fairseq_coref import InputError, Resolver, gather
from fairseq_coref.settling.across import joining
from fairseq_coref.settling.across.table import read_table

TYPES = {"P": "person", "O": "organization", "L": "place"}
SURGEON = "[P John Smith] is a heart surgeon at a hospital in [L Leeds] ."
PATIENTS = "The hospital in [L Leeds] praised [P John Smith] , whose patients recover well ."
GUITAR = "[P John Smith] plays guitar in a country band in [L Nashville] ."
ALBUM = "Fans in [L Nashville] heard [P John Smith] sing songs from a new album ."
STATE = "[L Georgia] raised its tax , the governor said in [L Atlanta] ."
PEACHES = "Farmers in [L Georgia] saw frost at [L Savannah] and [L Macon] ."
COUNTRY = "[L Georgia] lies in [L the Caucasus] , and its capital is [L Tbilisi] ."
TROOPS = "Russian troops entered [L Georgia] from [L Ossetia] ."
MARA = "[P Mara Voss] leads the finance team ."
OFFICE = [
    *(SURGEON, PATIENTS, GUITAR, ALBUM, STATE, COUNTRY, MARA),
    *("[P Ms. Voss] presented the budget .", "[P M. Voss] approved the budget ."),
    *("[O IBM] sold it .", "[O Big Blue] bought it ."),
]


def row(source):
    """Each bracket is an entity, and a name if its last word has a capital."""
    words, clusters, names, types = [], [], [], []
    for kind, name, word in re.findall(r"\[(\w) (.+?)\]|(\S+)", source):
        if kind:
            clusters.append([[len(words), len(words) + len(name.split()) - 1]])
            names, types = [*names, name], [*types, TYPES[kind]]
        words += (name or word).split()
    aliases = [[name] * (not name.split()[-1].islower()) for name in names]
    fields = {"clusters": clusters, "names": names, "types": types, "aliases": aliases}
    return {"doc_key": source, "sentences": [words], **fields}


def ids_of(name, sources, **options):
    rows = list(map(row, sources))
    found = zip(rows, gather(rows, **options).entity_ids, strict=True)
    return [i for own, ids in found for n, i in zip(own["names"], ids, strict=True) if name in n]


def groups(ids):
    return [list(dict.fromkeys(ids)).index(own) for own in ids]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["P Mara Voss", "P Ms. Voss", "P M. Voss", "P MARA VOSS"], [0, 0, 0, 0]),
        (["P Mara Voss", "P Peter Voss", "P Mr. Voss", "P Mrs. Voss"], [0, 1, 1, 0]),
        (["P Mara Voss", "P Mia Voss", "P Ms. Voss"], [0, 1, 2]),
        (["P Robert Tanaka", "P Bob Tanaka", "P Robert Tanaka Jr."], [0, 0, 0]),
        (["P Ivo Brandt Jr.", "P Ivo Brandt Sr."], [0, 1]),
        (["P José Núñez", "P Jose Nunez"], [0, 0]),
        (["O Northwind Traders Ltd", "O Northwind Traders", "O Northwind"], [0, 0, 0]),
        (["O the Coastal Pilots Guild", "O CPG"], [0, 0]),
        (["L the U.S.", "L the United States", "L America", "L South America"], [0, 0, 0, 1]),
        (["O the company", "O the company"], [0, 1]),
        (["O the Company", "O the Company"], [0, 1]),
        (["P the President", "P the President"], [0, 1]),
        (["P Mr. President", "P Prime Minister"] * 2, [0, 1, 2, 3]),
        (["P Ivo Bishop", "P Ivo Bishop"], [0, 0]),
        (["L Leeds", "L leeds", "L home", "L home"], [0, 0, 1, 2]),
    ],
)
def test_names_are_joined_or_not(names, expected):
    assert groups(ids_of("", [f"[{name}] sent the budget ." for name in names])) == expected


def test_a_rare_name_is_one_person_whatever_the_subject():
    assert groups(ids_of("Voss", [MARA, "[P Mara Voss] won a chess tournament ."])) == [0, 0]


def test_namesakes_stay_apart():
    assert groups(ids_of("Smith", [SURGEON, GUITAR, PATIENTS, ALBUM])) == [0, 1, 0, 1]
    assert groups(ids_of("Georgia", [STATE, COUNTRY, PEACHES, TROOPS])) == [0, 1, 0, 1]


def test_longer_names_do_not_crowd_a_short_one_out():
    longer = [f"[O Texas {trade}] grew ." for trade in "Air Bank Cars Gas Mills Oil Rail".split()]
    assert groups(ids_of("", [*longer, "[L Texas] grew .", "[L Texas] won ."])[-2:]) == [0, 0]


@pytest.mark.parametrize("mention", ["New England", "northern England", "England - 75"])
def test_a_name_keeps_the_words_that_make_it_another(mention):
    longer = row(f"[L {mention}] is wet .") | {"names": ["England"], "aliases": [["England"]]}
    one, other = gather([longer, row("[L England] is wet .")]).entity_ids
    assert one != other


def test_a_person_keeps_an_initial_that_the_row_left_off():
    initial = row("[P M. Voss] left .") | {"names": ["Voss"], "aliases": [["Voss"]]}
    found = gather([initial, row(MARA), row("[P Peter Voss] leads the finance team .")]).entity_ids
    assert found[0] == found[1]


def test_what_someone_is_said_to_be_has_their_id():
    assert groups(ids_of("", ["[P Mara Voss] is [P a lawyer] ."])) == [0, 0]
    assert groups(ids_of("", ["[P Mara Voss] has become [P a lawyer] ."])) == [0, 0]
    assert groups(ids_of("", ["[P Mara Voss] is not [P a lawyer] ."])) == [0, 1]
    assert groups(ids_of("", ["A son of [P Mara Voss] is [P a lawyer] ."])) == [0, 1]


def test_the_order_of_rows_changes_nothing():
    shuffled = Random(1).sample(OFFICE, len(OFFICE))
    one, other = (gather(map(row, sources)) for sources in (OFFICE, shuffled))
    assert one.entities == other.entities
    assert [other.entity_ids[shuffled.index(own)] for own in OFFICE] == one.entity_ids


def test_a_crowd_of_namesakes_costs_a_bounded_number_of_comparisons(monkeypatch):
    sizes, candidates = [], joining.Index.candidates

    def counted(index, profile):
        sizes.append(len(found := candidates(index, profile)))
        return found

    monkeypatch.setattr(joining.Index, "candidates", counted)
    sources = [f"[P John Smith] [O Firm{n // 2}] [L Town{n // 2}] ." for n in range(300)]
    assert len(set(ids_of("Smith", sources))) > 100
    assert max(sizes) <= 12


@pytest.fixture
def table(tmp_path):
    gather(map(row, OFFICE)).write_table(tmp_path / "entities.csv")
    return tmp_path / "entities.csv"


def correct(table, changes):
    """`changes` has the new cells of the row with each name, or None to remove it."""
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    kept = [own | cells for own in rows if (cells := changes.get(own["name"], {})) is not None]
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({name: 0 for own in kept for name in own}))
        writer.writeheader()
        writer.writerows(kept)


def test_the_table_counts_and_given_back_changes_nothing(table):
    before, after = gather(map(row, OFFICE)), gather(map(row, OFFICE), known=table)
    first = before.entities[0]
    assert (first.name, first.type, first.documents, first.mentions) == (
        "Mara Voss",
        "person",
        3,
        3,
    )
    assert set(first.aliases) == {"Mara Voss", "Ms. Voss", "M. Voss"}
    assert after.entity_ids == before.entity_ids
    assert [(e.id, e.aliases) for e in after.entities] == [
        (e.id, e.aliases) for e in before.entities
    ]


def test_new_documents_alone_find_the_known_namesake(table):
    surgeon, _, guitarist, _ = ids_of("Smith", OFFICE)
    new = [
        "[P John Smith] tuned a guitar in [L Nashville] .",
        "Doctors in [L Leeds] met [P John Smith]",
    ]
    assert ids_of("Smith", new, known=table) == [guitarist, surgeon]
    assert ids_of("Georgia", [PEACHES, TROOPS], known=table) == ids_of("Georgia", OFFICE)
    assert len(gather([], known=table).entities) == len(read_table(table))


def test_corrections_are_obeyed_and_outlast_the_next_table(table):
    (ibm,), (mara, *_) = ids_of("IBM", OFFICE), ids_of("Voss", OFFICE)
    changes = {"IBM": {"aliases": "IBM; Big Blue", "owner": "Ana"}, "Big Blue": None}
    correct(table, changes | {"Mara Voss": {"name": "Mara Lind", "aliases": "Ms. Voss"}})
    for _ in range(2):
        assert ids_of("Big Blue", OFFICE, known=table) == [ibm]
        assert [own == mara for own in ids_of("Voss", OFFICE, known=table)] == [True, True, False]
        gather(map(row, OFFICE), known=table).write_table(table)
    rows = {own.id: own for own in read_table(table)}
    assert (rows[mara].name, rows[ibm].notes) == ("Mara Lind", {"owner": "Ana"})


def test_namesakes_are_one_when_the_row_that_stays_has_no_found_as(table):
    surgeon, _, guitarist, _ = ids_of("Smith", OFFICE)
    table.write_text(re.sub(f"{guitarist}.*\n", "", table.read_text()))
    correct(table, {"John Smith": {"found_as": ""}})
    assert ids_of("Smith", OFFICE, known=table) == [surgeon] * 4


def test_a_list_of_the_user_s_own_gives_its_ids(tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("Staff\n\nID;Name\n007;John Smith\n;;\n12;Mara Voss\n")
    assert ids_of("Smith", OFFICE, known=path) == ["007"] * 4
    assert ids_of("Voss", OFFICE, known=path) == ["12"] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,id\nAna,1\n", "column 'name'"),
        ("id,name\n1,Ana\n1,Ben\n", ":3: line 2 has the id"),
        ("id,name\n1,\n", ":2: has no name"),
        ("id,name\n1,Ruiz, Ana\n", ":2: does not fit"),
        ('id,name\n1,"Ana\n2,Ben\n', ":2: does not fit"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, message):
    (tmp_path / "known.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        gather([], known=tmp_path / "known.csv")


@pytest.mark.parametrize("name", ["=SUM(A1)", "+Plus", "@Ana", "'=Odd"])
def test_a_name_is_no_formula(tmp_path, name):
    gather([row(f"[O {name}] left .")]).write_table(path := tmp_path / "entities.csv")
    assert f",'{name},'{name}," in path.read_text()
    assert read_table(path)[0].name == name


def test_documents_count_those_who_are_named_once():
    texts = ["We met Mara Voss. We like Voss.", "Then we met Ms. Voss."]
    found = gather(Resolver.load("rules").pipe(texts))
    assert found.named_once_ids[1][-1] in found.entity_ids[0]
