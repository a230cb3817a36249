"""The text of a Word file, as it reads with all tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from docx.opc.package import OpcPackage
from docx.oxml.parser import parse_xml

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.office.extracted import MAX_BYTES, MAX_XML_BYTES, Extracted

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Deleted text, ruby, the second copy of a drawing, and what holds only formatting or a position.
_UNREAD = frozenset("del moveFrom rt Fallback pPr rPr sdtPr tblPr".split())
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = "footnote", "endnote"


def extract(data: bytes) -> Extracted:
    _check_wrapping(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive.infolist())
        main = _related(OpcPackage.open(io.BytesIO(data)), "officeDocument")
        reading = _Reading(main)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # of the zip, its compression, its XML or its parts
        raise InputError(f"is damaged, or no Word file ({error}). Save it again.") from None
    if not reading.paragraphs and reading.seen & {"drawing", "pict"}:
        raise InputError("has pictures and no text, as a scan has. Run OCR on it first.")
    embedded = "a part that is embedded in another format is not read. Save it again in Word."
    return Extracted("\n\n".join(reading.paragraphs), {}, [embedded] * ("altChunk" in reading.seen))


def _check_wrapping(data: bytes) -> None:
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("is locked by a password. Save a copy without it, and give that.")
        raise InputError("is in Word's older format, .doc. Save it as .docx, and give that.")


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    xml = [own for own in members if own.filename.lower().endswith((".xml", ".rels"))]
    for counted, limit, kind in (xml, MAX_XML_BYTES, " of XML"), (members, MAX_BYTES, ""):
        if sum(own.file_size for own in counted) > limit:
            raise InputError(f"unpacks to more than the limit of {limit:,} bytes{kind}. Split it.")


def _related(source: Any, role: str) -> Any:
    """Roles and tags are known by their last word, as Strict Open XML has other namespaces."""
    found = (own for own in source.rels.values() if own.reltype.endswith(f"/{role}"))
    return next((own.target_part for own in found if not own.is_external), None)


def _root(part: Any) -> Any:
    return part.element if hasattr(part, "element") else parse_xml(part.blob)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Any, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def _hides(properties: Any) -> bool:
    vanish = None if properties is None else properties.find("{*}vanish")
    return vanish is not None and _attribute(vanish, "val") not in ("0", "false", "off")


class _Reading:
    """The body in its order, a text box after its paragraph, and then the notes that are cited."""

    def __init__(self, main: Any) -> None:
        self.paragraphs: list[str] = []
        self.seen: set[str] = set()
        self._pieces: list[str] = []
        self._boxes: list[Any] = []
        self._cited: dict[tuple[str, str | None], None] = {}
        styles = _related(main, "styles")
        self._hidden_styles = {
            _attribute(style, "styleId")
            for style in (_root(styles) if styles else ())
            if _hides(style.find("{*}rPr"))
        }
        body = _root(main).find("{*}body")
        if body is None:
            raise ValueError("it has no body")
        self._read(body)
        self._end_paragraph()
        notes = dict(_notes(main))
        for cited in list(self._cited):
            self._read(notes.get(cited, ()))
            self._end_paragraph()

    def _read(self, parent: Any) -> None:
        for element in parent:
            name = _name(element)
            self.seen.add(name)
            if name == "t":
                self._pieces.append(element.text or "")
            elif name in _CHARACTERS:
                self._pieces.append(_CHARACTERS[name])
            elif name.removesuffix("Reference") in _NOTES:
                self._cited[name.removesuffix("Reference"), _attribute(element, "id")] = None
                if _attribute(element, "customMarkFollows") in ("1", "true", "on"):
                    return  # the rest of the run is the mark
            elif name == "txbxContent":
                self._boxes.append(element)
            elif name not in _UNREAD and not self._is_left_out(element, name):
                self._read(element)
                if name == "tc" or (name == "p" and not _runs_on(element)):
                    self._end_paragraph()

    def _is_left_out(self, element: Any, name: str) -> bool:
        properties = element[0] if name in ("p", "r") and len(element) else None
        if properties is None or _name(properties) != f"{name}Pr":
            return name == "tr" and element.find("{*}trPr/{*}del") is not None
        style = properties.find(f"{{*}}{name}Style") if self._hidden_styles else None
        is_styled = style is not None and _attribute(style, "val") in self._hidden_styles
        return is_styled or _hides(properties)

    def _end_paragraph(self) -> None:
        lines = (re.sub(" +", " ", line).strip() for line in "".join(self._pieces).split("\n"))
        self.paragraphs += filter(None, ["\n".join(lines).strip()])
        boxes, self._pieces, self._boxes = self._boxes, [], []
        for box in boxes:
            self._read(box)


def _runs_on(paragraph: Any) -> bool:
    """Whether its end was deleted, which joins it to the next."""
    mark = paragraph.find("{*}pPr/{*}rPr")
    return mark is not None and any(_name(own) in ("del", "moveFrom") for own in mark)


def _notes(main: Any) -> Iterator[tuple[tuple[str, str | None], Any]]:
    for kind in _NOTES:
        part = _related(main, f"{kind}s")
        yield from (((kind, _attribute(own, "id")), own) for own in (_root(part) if part else ()))
