"""A saved mail (.eml), decoded to the text that its reader sees."""

import logging
import re
from email.message import EmailMessage
from typing import cast

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.text_file import MAX_ROW_CHARACTERS, Inputs, TextFile
from fairseq_coref.text.given import check_limit
from fairseq_coref.text.markup.html import read_html
from fairseq_coref.text.prose import ProseBuilder

logger = logging.getLogger(__name__)

START = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+MIME-Version:", re.IGNORECASE)
_SHOWN = ("From", "To", "Cc", "Date", "Subject")


def read_eml(file: TextFile) -> Inputs:
    from email import message_from_bytes, policy

    saved = file.unchecked(MAX_ROW_CHARACTERS).lstrip("\ufeff\r\n")
    try:
        message = message_from_bytes(saved.encode(errors="surrogateescape"), policy=policy.default)
        headers = "".join(
            f"{name}: {' '.join(message[name].split())}\n" for name in _SHOWN if message[name]
        )
        body = cast(EmailMessage | None, message.get_body(("plain", "html")))
    except (ValueError, IndexError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(f"{file.path}: its mail headers are damaged ({error}).") from None
    if not headers:
        raise InputError(f"{file.path}: not a mail, as it has no From, To or Subject.")
    if attached := sum(part.is_attachment() for part in message.walk()):
        logger.warning("%s: its %d attachment(s) are not read.", file.path, attached)
    if body is None or message.defects:
        fault = type(message.defects[0]).__name__ if message.defects else "it has no text"
        logger.warning("%s: its body may be incomplete (%s).", file.path, fault)
    yield file.as_input(file.checked(f"{headers}\n{'' if body is None else _text_of(body, file)}"))


def _text_of(body: EmailMessage, file: TextFile) -> str:
    """`get_content` would replace what does not decode, in silence."""
    charset, data = body.get_content_charset(), cast(bytes, body.get_payload(decode=True))
    if str(body["Content-Transfer-Encoding"]).lower() in ("base64", "quoted-printable"):
        charset = charset or file.reading.encoding
    elif file.reading.encoding != "utf-8":
        charset = "utf-8"  # it was decoded with the file
    try:
        text = data.decode("utf-8" if charset in (None, "us-ascii") else charset)
    except (UnicodeError, LookupError):
        raise InputError(
            f"{file.path}: its body is not valid {charset or 'utf-8'}. Name its encoding with "
            "--encoding."
        ) from None
    check_limit(file.name, len(text))
    if body.get_content_subtype() != "html":
        return text.replace("\r\n", "\n")
    prose = ProseBuilder(text)
    read_html(prose, 0, len(text))
    lines = (" ".join(line.split()) for line in prose.finish().text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
