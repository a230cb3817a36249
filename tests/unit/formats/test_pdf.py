"""PDFs as reportlab draws them."""

import io
import textwrap
import zlib

import pytest

pytest.importorskip("pypdfium2")
pytest.importorskip("reportlab")

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from fairseq_coref.text.office.pdf import extract

FIRST = (
    "Ingrid Solhaugen designed the breakwater in 2014. She tested it in a wave tank, where it "
    "survived every storm that she made. The engineers at Torvik Marine copied her design, but "
    "they shortened it by ten metres, and later on they sold the drawings to Bruno Herrera, who "
    "built it on sand. It failed in its first winter."
)
SECOND = "The committee cleared her, and its chair said that he would fund her next study."
WRAPPED = textwrap.wrap(FIRST, 42)


def pdf(*pages, **options):
    """Each page is a list of (x, y, text) or (x, y, text, size), or a function that draws it."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        for x, y, text, *size in page(canvas) or () if callable(page) else page:
            canvas.setFont("Courier", *size or [10])
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def column(lines, x=40, y=720, size=10):
    return [(x, y - 1.2 * size * n, line, size) for n, line in enumerate(lines)]


def paragraphs(*pages):
    return extract(pdf(*pages)).text.split("\n\n")


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 595, 842)


def test_headings_and_paragraphs_are_apart_and_lines_are_joined():
    second = textwrap.wrap(f"   {SECOND}", 42)
    page = [(40, 745, "Methods", 14), *column([*WRAPPED, *second])]
    assert paragraphs(page) == ["Methods", FIRST, SECOND]


@pytest.mark.parametrize("cut", range(1, len(WRAPPED)))
def test_a_sentence_goes_on_past_a_footnote_a_page_number_and_a_running_head(cut):
    def framed(number, lines):
        head = [(40, 800, "Coastal Engineering 41"), (400, 800, f"Page {number} of 2")]
        return [*head, *lines, (290, 40, str(number))]

    note = (40, 100, "See the archive.", 8)
    found = extract(
        pdf(framed(1, [*column(WRAPPED[:cut], y=220), note]), framed(2, column(WRAPPED[cut:])))
    )
    assert found.text == f"{FIRST}\n\nSee the archive."
    on_pages = [(own["page"], found.text[slice(*own["span"])]) for own in found.fields["pages"]]
    halves = " ".join(WRAPPED[:cut]), " ".join(WRAPPED[cut:])
    assert on_pages == [(1, halves[0]), (2, halves[1]), (1, "See the archive.")]


def test_a_head_that_does_not_recur_is_kept_outside_the_sentence():
    pages = column(WRAPPED[:3], y=200), [(40, 800, "Results"), *column(WRAPPED[3:])]
    assert paragraphs(*pages) == [FIRST, "Results"]


def test_rows_of_numbers_at_the_top_of_each_page_are_no_running_heads():
    rows = [[("Ana", "12"), ("Ben", "70")], [("Eva", "55"), ("Tom", "70")]]
    pages = [
        [
            (40 + 200 * x, 780 - 20 * y, cell)
            for y, row in enumerate(own)
            for x, cell in enumerate(row)
        ]
        for own in rows
    ]
    assert paragraphs(*pages) == [cell for own in rows for row in own for cell in row]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(row_by_row):
    page = [*column(WRAPPED[:4]), *column(WRAPPED[4:], x=320)]
    assert paragraphs(sorted(page, key=lambda own: -own[1]) if row_by_row else page) == [FIRST]


def test_a_page_on_its_side_is_read_and_a_stamp_across_it_is_apart():
    def page(canvas):
        for x, y, text, _ in column(WRAPPED[:3], x=100, y=-100):
            draw_turned(canvas, 90, x, y, text)
        draw_turned(canvas, 45, 300, 0, "DRAFT")
        for x, y, text, _ in column(WRAPPED[3:], x=100, y=-136):
            draw_turned(canvas, 90, x, y, text)

    assert paragraphs(page) == [FIRST, "DRAFT"]


def draw_turned(canvas, angle, x, y, text):
    canvas.saveState()
    canvas.rotate(angle)
    canvas.setFont("Courier", 10)
    canvas.drawString(x, y, text)
    canvas.restoreState()


def test_a_hyphen_stays_only_where_it_is_the_words_own():
    lines = ["Dr. Ingrid Solhau-", "gen built a self-", "righting and sea-", "going boat for Jean-"]
    found = paragraphs(column([*lines, "Luc. Sea-going too."]))
    assert found == [
        "Dr. Ingrid Solhaugen built a self-righting and sea-going boat for Jean-Luc. Sea-going too."
    ]


def test_the_mark_of_a_note_is_no_part_of_a_name_and_a_power_stays():
    page = [(40, 700, "Curie"), (70, 704, "12", 6), (84, 700, "had 10"), (120, 704, "3", 6)]
    assert paragraphs(page) == ["Curie had 10 3"]


def test_a_chunk_has_its_page(cli, tmp_path):
    (tmp_path / "saved").write_bytes(pdf(column(WRAPPED), [], [(40, 700, SECOND, 10)]))
    options = (
        "--model",
        "rules",
        "--format",
        "chunks",
        "--chunk-names",
        "inside",
        "--chunk-words",
        62,
    )
    rows = cli("resolve", tmp_path / "saved", *options).rows
    assert [(row["page"], row["text"]) for row in rows] == [(1, FIRST), (3, SECOND)]


def test_a_scanned_page_among_others_is_named(read, caplog):
    assert read("a.pdf", pdf(column(WRAPPED), picture))[0].content == FIRST
    assert "1 page(s) are pictures, and are not read: 2" in caplog.text


def bomb():
    """A page of two gigabytes of spaces, in a few kilobytes."""
    packer = zlib.compressobj(9)
    first, more = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    stream = zlib.compress(first + more * 2000)
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter[/FlateDecode/FlateDecode]/Length %d>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\n"
    ) % (len(stream), stream)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pdf(picture), "a.pdf: has no text, only pictures"),
        (lambda: pdf(column(WRAPPED), encrypt="secret"), "locked by a password"),
        (lambda: pdf(column(WRAPPED))[:600], "is damaged"),
        (lambda: b"<html>Not found", "or no PDF"),
        (bomb, "unpacks to more than the limit"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, make, message):
    assert message in str(*read("a.pdf", make()))


def test_without_the_extra_the_message_names_it(read, monkeypatch):
    monkeypatch.setattr("fairseq_coref.core.extras.find_spec", lambda _: None)
    for name in "a.pdf", "a.docx":
        assert 'pip install ".[documents]"' in str(*read(name, b""))
