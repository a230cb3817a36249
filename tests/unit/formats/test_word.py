"""Word files, written here as ECMA-376 lays them out."""

import io
import zipfile

import pytest

pytest.importorskip("docx")

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.office.word import extract

PACKAGE = "http://schemas.openxmlformats.org/package/2006"
USUAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"
MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


def docx(body, namespaces=USUAL, **parts):
    def relations(**targets):
        kind = namespaces.format("officeDocument", "relationships")
        listed = (
            f'<Relationship Id="{n}" Type="{kind}/{n}" Target="{t}"/>' for n, t in targets.items()
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(listed)}</Relationships>'

    own = namespaces.format("wordprocessingml", "main")
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{PACKAGE}/content-types">'
            '<Default Extension="xml" ContentType="text/xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{MAIN}"/></Types>',
        )
        archive.writestr("_rels/.rels", relations(officeDocument="word/document.xml"))
        archive.writestr(
            "word/_rels/document.xml.rels", relations(**{n: f"{n}.xml" for n in parts})
        )
        for name, xml in (parts | {"document": f"<body>{body}</body>"}).items():
            archive.writestr(
                f"word/{name}.xml", f'<{name} xmlns="{own}" xmlns:w="{own}">{xml}</{name}>'
            )
    return file.getvalue()


def run(text, before=""):
    return f'<r>{before}<t xml:space="preserve">{text}</t></r>'


def p(*content):
    return f"<p>{''.join(own if own[0] == '<' else run(own) for own in content)}</p>"


@pytest.mark.parametrize(
    ("body", "paragraphs"),
    [
        (
            p("Keys") + "<p/>" + p("Ma", "rie ", f"<hyperlink>{run('left')}</hyperlink>"),
            ["Keys", "Marie left"],
        ),
        (
            p(f"<del>{run('Tom')}</del><moveFrom>{run('Eva')}</moveFrom><ins>{run('Ana')}</ins>"),
            ["Ana"],
        ),
        (p("<pPr><rPr><del/></rPr></pPr>", "Ana ") + p("left"), ["Ana left"]),
        (p("<pPr><rPr><vanish/></rPr></pPr>", "Ana", run("Tom", "<rPr><vanish/></rPr>")), ["Ana"]),
        (p("A") + f"<tbl><tr><tc>{p('B')}</tc><tc>{p('C')}</tc></tr></tbl>" + p("D"), [*"ABCD"]),
        (
            f"<sdt><sdtContent>{p('<r><instrText>a</instrText></r>', 'Ana')}</sdtContent></sdt>",
            ["Ana"],
        ),
        (p("Ana ", f"<r><txbxContent>{p('Box')}</txbxContent></r>", "left"), ["Ana left", "Box"]),
        (p("Jean", run("Luc", "<noBreakHyphen/>"), run("ran", "<tab/>")), ["Jean-Luc ran"]),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("namespaces", [USUAL, STRICT], ids=["usual", "strict"])
def test_the_text_is_what_word_shows_with_all_changes_accepted(body, paragraphs, namespaces):
    assert extract(docx(body, namespaces)).text.split("\n\n") == paragraphs


def test_notes_come_last_and_their_marks_are_not_read(read):
    own_mark = run("*", '<footnoteReference w:customMarkFollows="1" w:id="3"/>')
    body = p("Curie", '<r><footnoteReference w:id="2"/></r>', " left", own_mark) + p("So.")
    notes = "".join(f'<footnote w:id="{n}">{p(f"Note {n}.")}</footnote>' for n in (1, 2, 3))
    (found,) = read("a.DOCX", docx(body, footnotes=notes))
    assert found.content == "Curie left\n\nSo.\n\nNote 2.\n\nNote 3."


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: docx(p("Ana"))[:-40], "is damaged"),
        (lambda: docx("<p>"), "is damaged"),
        (lambda: docx("<p><r><drawing/></r></p>"), "as a scan has"),
        (lambda: docx(" " * 100_000_000), "unpacks to more than the limit of 100,000,000"),
        (
            lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "locked by a password",
        ),
        (lambda: b"\xd0\xcf\x11\xe0", "older format"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, message):
    with pytest.raises(InputError, match=message):
        extract(make())
