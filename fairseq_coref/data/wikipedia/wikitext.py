"""An article's prose as a reader sees it, with the place of each link."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import mwparserfromhell
import regex
from mwparserfromhell import nodes

from fairseq_coref.data.wikipedia.site import ARTICLE, CATEGORY, FILE, OTHER_LANGUAGE, Site

# While the text is tidied, a link is OPEN, its number, ANCHOR, its anchor, and CLOSE.
_OPEN, _ANCHOR, _CLOSE = "\x01\x02\x03"
_LINK = re.compile(f"{_OPEN}([0-9]+){_ANCHOR}([^{_CLOSE}]*){_CLOSE}")
_TRAIL = regex.compile(rf"{_CLOSE}(\p{{Ll}}[\p{{Ll}}\p{{M}}]*)")
_INVISIBLE = "\x04"  # for what is left out, since letters after it are no link's trail

_NOT_PROSE = frozenset(
    "categorytree ce chem code gallery graph hiero imagemap includeonly indicator inputbox "
    "mapframe math pre ref references score source syntaxhighlight table templatedata "
    "templatestyles timeline".split()
)
_BLOCKS = frozenset("blockquote center dd div dt hr li ol p poem ul".split())
# Comments and references go first, as a stray brace in one can derail the parser.
_NOTES = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>|[\x00-\x04]",
    re.DOTALL | re.IGNORECASE,
)
# A paragraph with any of this holds markup that did not parse.
_DEBRIS = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\||^\s*[!=]|</?[a-zA-Z]+(\s[^<>]*|/)?>")
_BOLD = re.compile(r"'''+([^'].*?)'''+")
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"''+|__[A-Z]+__|{_INVISIBLE}", ""),
        (r"\s+", " "),
        # What a template stood in: "Ana ( ; born 1990)", "Ana ( ) is", "long , and".
        (r"([(（])[ ,;:、]+", r"\1"),
        (r"[ ,;:、]{1,9}([)）])", r"\1"),
        (r" ?[(（][)）]", ""),
        (r"(?:,? )([,;.])(?= |$)", r"\1"),
    )
]


class Link(NamedTuple):
    start: int
    end: int  # exclusive
    target: str


class Paragraph(NamedTuple):
    text: str
    links: list[Link]


class Prose(NamedTuple):
    paragraphs: list[Paragraph]
    categories: list[str]
    bold_names: list[str]  # of the first paragraph that has any, which names the subject


def read_prose(wikitext: str, site: Site) -> Prose:
    renderer = _Renderer(site)
    marked = "".join(renderer.render(_parse(_NOTES.sub(_INVISIBLE, wikitext))))
    paragraphs, bold_names = [], list[str]()
    for block in re.split(rf"\n[\s{_INVISIBLE}]*\n", _TRAIL.sub(rf"\1{_CLOSE}", marked)):
        paragraph = _paragraph(block, renderer.targets)
        if any(map(str.isalpha, paragraph.text)) and not _DEBRIS.search(paragraph.text):
            paragraphs.append(paragraph)
            if not bold_names and len(paragraphs) <= 2:
                bold_names = [
                    _paragraph(name, renderer.targets).text for name in _BOLD.findall(block)
                ]
    return Prose(paragraphs, list(dict.fromkeys(renderer.categories)), bold_names)


def _parse(wikitext: str) -> Any:
    # A list item ends with its line. An unclosed italic would swallow the markup after it.
    items_apart = re.sub(r"(?m)^[*#:;].*", r"\g<0>\n", wikitext)
    return mwparserfromhell.parse(items_apart, skip_style_tags=True)


class _Renderer:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.targets: list[str] = []
        self.categories: list[str] = []

    def render(self, code: Any, in_link: bool = False) -> Iterator[str]:
        for node in code.nodes if code else ():
            if isinstance(node, nodes.Text):
                yield node.value
            elif isinstance(node, nodes.HTMLEntity):
                yield _INVISIBLE + re.sub("[\x00-\x04\ud800-\udfff]", "", node.normalize())
            elif isinstance(node, nodes.Wikilink):
                yield self._link(node, in_link)
            elif isinstance(node, nodes.ExternalLink):
                yield from self.render(node.title, in_link)
            elif isinstance(node, nodes.Heading):
                yield "\n\n"
            elif isinstance(node, nodes.Tag):
                name = str(node.tag).strip().lower()
                edge = (
                    "\n\n" if name in (*_BLOCKS, "table") else " " if name == "br" else _INVISIBLE
                )
                yield edge
                if name not in _NOT_PROSE:
                    yield from (*self.render(node.contents, in_link), edge)
            else:
                yield _INVISIBLE

    def _link(self, node: Any, in_link: bool) -> str:
        written = str(node.title).strip()
        namespace, title = self.site.target(written)
        if not written.startswith(":") and namespace in (FILE, CATEGORY, OTHER_LANGUAGE):
            self.categories += [title] if namespace == CATEGORY else []
            return _INVISIBLE
        shown = "".join(self.render(node.text or node.title, in_link=True))
        shown = re.sub(r"\s+", " ", shown if node.text else shown.strip().removeprefix(":"))
        if in_link or namespace != ARTICLE or not title or "{" in title:
            return shown
        self.targets.append(title)
        return f"{_OPEN}{len(self.targets) - 1}{_ANCHOR}{shown}{_CLOSE}"


def _paragraph(marked: str, targets: list[str]) -> Paragraph:
    for pattern, replacement in _TIDYING:
        marked = pattern.sub(replacement, marked)
    text, *rest = _LINK.split(marked.strip())
    links = []
    for number, anchor, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if anchor.strip():
            start = len(text) + len(anchor) - len(anchor.lstrip())
            links.append(Link(start, start + len(anchor.strip()), targets[int(number)]))
        text += anchor + after
    # Bold marks may cut a link in two.
    return Paragraph(re.sub(f"{_OPEN}[0-9]+{_ANCHOR}|{_CLOSE}", "", text), links)
