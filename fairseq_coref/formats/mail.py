"""A saved mail (.eml), decoded to the text that its reader sees."""

import base64
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import cast

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.charsets import decoded
from fairseq_coref.formats.text_file import MAX_ROW_CHARACTERS, Inputs, TextFile
from fairseq_coref.text.given import check_limit
from fairseq_coref.text.markup.mail_html import mail_as_plain

START = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+MIME-Version:", re.IGNORECASE)
MAX_HEADER = 100_000  # characters, which is some 2,000 addresses
MAX_CONTENT_HEADER = 10_000  # their parameters take the library quadratic time
MAX_DEPTH = 50  # of parts inside parts
_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_ENCODED_WORD = r"=\?[^?\s]{1,60}\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
_SOFT_BREAK = re.compile(r"(?<!^--) \n>* ?", re.MULTILINE)


class _AsSaved(Compat32):
    """Leaves headers unparsed, as they are only shown, and any of them may be damaged."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        limit = MAX_CONTENT_HEADER if name.lower().startswith("content-") else MAX_HEADER
        if len(value) > limit:
            raise OverflowError(
                f"its header {name[:40]!r} is over the limit of {limit:,} characters"
            )
        return name, value

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


def read_eml(file: TextFile) -> Inputs:
    saved = file.unchecked(MAX_ROW_CHARACTERS).lstrip("\ufeff\r\n")
    mail = _Mail(file)
    try:
        message = mail.parsed(saved)
        if not any(message[name] for name in _SHOWN):
            raise InputError(f"{file.path}: not a mail, as it has no From, To or Subject.")
        text = mail.text_of(message, 0)
    except OverflowError as error:
        raise InputError(f"{file.path}: {error}.") from None
    except RecursionError:
        raise InputError(f"{file.path}: its parts may lie {MAX_DEPTH} deep, and no more.") from None
    if mail.unread:
        file.warn(f"its {mail.unread} attachment(s) are not read.")
    if defects := [defect for part in message.walk() for defect in part.defects]:
        file.warn(f"its body may be incomplete ({type(defects[0]).__name__}).")
    check_limit(file.name, len(text))
    yield file.as_input(file.checked(text))


class _Mail:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self.unread = 0
        # A mail is bytes, unless an editor has saved it again in UTF-16 or the like.
        self._is_resaved = "a".encode(file.reading.encoding).removeprefix(b"\xef\xbb\xbf") != b"a"

    def parsed(self, saved: str) -> Message:
        data = saved.encode(
            "utf-8" if self._is_resaved else self._file.reading.encoding, "surrogateescape"
        )
        return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=_AsSaved())

    def text_of(self, message: Message, depth: int) -> str:
        body = "\n".join(f"{own.rstrip()}\n" for own in self._shown(message, depth) if own.strip())
        charset = next(filter(None, message.get_charsets()), None)
        headers = [f"{n}: {self._header(message[n], charset)}\n" for n in _SHOWN if message[n]]
        return f"{''.join(headers)}\n{body}"

    def _header(self, value: str, charset: str | None) -> str:
        if not value.isascii():
            data = value.encode("ascii", "surrogateescape")
            is_utf8 = "\ufffd" not in data.decode(errors="replace")
            value = decoded(data, "utf-8" if is_utf8 else charset, self._file)
        return " ".join(_ENCODED_WORDS.sub(self._words, value).split())

    def _words(self, encoded: re.Match[str]) -> str:
        try:
            runs = decode_header(encoded[0])
        except HeaderParseError:
            return encoded[0]
        return "".join(
            decoded(data, label and label.partition("*")[0], self._file) for data, label in runs
        )

    def _shown(self, part: Message, depth: int) -> Iterator[str]:
        """The texts that a mail program shows, from the top down."""
        if depth > MAX_DEPTH:
            raise RecursionError
        kind = part.get_content_type()
        parts = cast(list[Message], part.get_payload()) if part.is_multipart() else []
        is_attached = depth and part.get_content_disposition() == "attachment"
        if kind in ("message/rfc822", "message/global") and parts:
            # Quoted, so that what follows it is its sender's again.
            forwarded = self.text_of(_unwrapped(part, parts[0]), depth + 1)
            yield "".join(f"> {line}".rstrip() + "\n" for line in forwarded.splitlines())
        elif kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime") and not depth):
            raise InputError(f"{self._file.path}: is encrypted. Save it decrypted, and give that.")
        elif kind == "multipart/alternative" and parts:
            yield _fullest(["\n\n".join(self._shown(own, depth + 1)) for own in parts])
        elif kind.startswith("multipart/") and parts:
            yield from (text for own in parts for text in self._shown(own, depth + 1))
        elif is_attached or not re.fullmatch("text/(plain|html)|multipart/.*", kind):
            self.unread += 1
        else:
            yield self._body(part)

    def _body(self, part: Message) -> str:
        transfer = str(part["Content-Transfer-Encoding"]).strip().lower()
        del part["Content-Transfer-Encoding"]  # the library knows no name with a space after it
        part["Content-Transfer-Encoding"] = transfer
        is_resaved = self._is_resaved and transfer not in ("base64", "quoted-printable")
        charset = "utf-8" if is_resaved else part.get_content_charset()
        text = decoded(cast(bytes, part.get_payload(decode=True)), charset, self._file)
        check_limit(self._file.name, len(text))
        if part.get_content_subtype() == "html":
            return mail_as_plain(text)
        text = text.replace("\r\n", "\n")
        return _SOFT_BREAK.sub("", text) if str(part.get_param("delsp")).lower() == "yes" else text


def _unwrapped(part: Message, inner: Message) -> Message:
    """Some programs encode a forwarded mail, which is forbidden, and the library sees none."""
    if inner.keys() or str(part["Content-Transfer-Encoding"]).strip().lower() != "base64":
        return inner
    return message_from_bytes(base64.b64decode(f"{inner.get_payload()}=="), policy=_AsSaved())


def _fullest(versions: list[str]) -> str:
    """The first, which is plain text, unless it is a stub: "Please view this as HTML"."""
    sizes = [len(version.split()) for version in versions]
    enough = 0.75 * max(sizes)
    return next(own for own, size in zip(versions, sizes, strict=True) if size >= enough)
