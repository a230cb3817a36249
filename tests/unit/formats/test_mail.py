"""Saved mail, against what a mail program shows of it."""

import base64
from email.message import EmailMessage

import pytest

from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

FROM = "From: Ana <a@x.example>\n"
INNER = "From: Tom <t@x.example>\nSubject: Keys\n\nI lost them.\n"


def part(body, kind="text/plain", *headers):
    return "\n".join([f"Content-Type: {kind}", *headers, "", body])


def multipart(kind, *parts):
    between = "".join(f"--{kind}\n{own}\n" for own in parts)
    return part(f"{between}--{kind}--\n", f"multipart/{kind}; boundary={kind}")


def in_base64(data, kind):
    return part(base64.encodebytes(data).decode(), kind, "Content-Transfer-Encoding: Base64 ")


PICTURE = in_base64(b"\x89PNG", "image/png")


@pytest.fixture
def body(read):
    def run(saved, **options):
        (found,) = read("a.eml", FROM + saved, **options)
        return found.content.removeprefix(f"{FROM}\n").removesuffix("\n")

    return run


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize(
    ("kind", "text"), [("plain", "Zoë left."), ("html", "<p>Zoë <b>left</b>.")]
)
def test_a_saved_mail_is_decoded(read, caplog, transfer, kind, text):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["X-Mailer"] = "José <j@a.example>", "Café", "it"
    mail.set_content(text, kind, "latin-1", transfer)
    mail.add_attachment(b"\0\xff", "image", "png", filename="a.png")
    (found,) = read("a.eml", bytes(mail))
    assert found.content == "From: José <j@a.example>\nSubject: Café\n\nZoë left.\n"
    assert "1 attachment(s) are not read" in caplog.text


@pytest.mark.parametrize(
    "saved",
    [
        multipart("mixed", part("One."), PICTURE, part("<p>Two.", "text/html")),
        multipart(
            "alternative", part(""), part("<title>x</title>One.<pre>Two.</pre>", "text/html")
        ),
        multipart("alternative", part("HTML!"), part("<p>One.<p>Two.", "text/html")),
        multipart("alternative", multipart("mixed", part("One."), PICTURE, part("Two."))),
        multipart(
            "mixed",
            multipart("related", part('One.<p style="display:none">x', "text/html"), PICTURE),
            part("Secret.", "text/plain", "Content-Disposition: attachment"),
            part("Two."),
        ),
        part("On \ne.\n\nTwo.", "text/plain; format=flowed; delsp=yes"),
        part("One.\n\nTwo.", "multipart/mixed"),
    ],
    ids=range(7),
)
def test_all_that_is_shown_is_read(body, saved):
    assert body(saved) == "One.\n\nTwo."


@pytest.mark.parametrize(
    "saved",
    [
        multipart("mixed", part(INNER, "message/rfc822"), part("I have them.")),
        multipart("mixed", in_base64(INNER.encode(), "message/rfc822"), part("I have them.")),
        part(
            "Tom &lt;t@x.example&gt; wrote:<blockquote><pre>I lost\nthem.</pre></blockquote>"
            '<blockquote style="margin:0 0 0 40px;border:none">I have them.</blockquote>',
            "text/html",
        ),
    ],
    ids=range(3),
)
def test_after_a_quotation_or_a_forwarded_mail_the_sender_speaks_again(read, saved):
    document = take_in("a", read("a.eml", FROM + saved)[0].content, TextSplitter())
    assert [word.speaker for word in document.words if word.text == "I"] == ["Tom", "Ana"]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "don’t"),
        ("us-ascii", "cp1252", "don’t"),
        ("us-ascii", "utf-8", "don’t"),
        ("gb2312", "gb18030", "朱镕基🙂"),
        ("windows-874", "cp874", "เขา"),
        ("ks_c_5601-1987", "cp949", "똠방"),
        ("shift_jis", "cp932", "①"),
        ("iso-2022-kr", "iso2022-kr", "한국"),
        ("utf-7", "utf-7", "Zoë"),
        ("unknown-8bit", "utf-8", "Zoë"),
    ],
)
def test_a_label_means_what_it_means_to_mail_programs(read, label, encoding, text):
    data = text.encode(encoding)
    subject = f"Subject: Re: =?{label}?B?{base64.b64encode(data).decode()}?=\n"
    (found,) = read("a.eml", subject + in_base64(data, f"text/plain; charset={label}"))
    assert found.content == f"Subject: Re: {text}\n\n{text}\n"


def test_the_flag_mends_a_false_label_and_leaves_a_true_one(body, caplog):
    false, true = (in_base64("Zoë".encode(e), "text/plain; charset=utf-8") for e in ("l1", "u8"))
    assert body(false) == "Zo\ufffd" and "--encoding" in caplog.text
    assert body(false, encoding="cp1252") == body(true, encoding="cp1252") == "Zoë"


def test_a_header_is_shown_as_it_was_written(read):
    saved = "From: Zoë\nDate: 1 Jan 99999999999999999999\nSubject: =?utf-8?b?A?=\n\nHi\n"
    assert read("a.eml", saved)[0].content == saved
    assert read("a.eml", saved.encode("utf-16"), encoding="utf-16")[0].content == saved


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("Subject: " + "=?utf-8?q?a?= " * 20_000, "'Subject' is over the limit of 100,000"),
        (multipart("mixed", part("Hi", "text/plain" + ";" * 20_000)), "limit of 10,000"),
        ("Content-Type: message/rfc822\n\n" * 60, "50 deep"),
        ("Content-Type: message/rfc822\n\n" * 6000, "50 deep"),
        (multipart("encrypted", PICTURE), "is encrypted"),
    ],
    ids=range(5),
)
def test_a_mail_that_cannot_be_read_says_why(read, saved, message):
    assert message in str(*read("a.eml", FROM + saved))
