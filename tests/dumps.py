"""Small Wikipedia dumps, made up."""

import bz2
import random
from xml.sax.saxutils import escape, quoteattr

_START = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" xml:lang="en"><siteinfo>
<case>first-letter</case><namespaces><namespace key="0" /><namespace key="14">Kategoria</namespace>
</namespaces></siteinfo>"""


def xml(pages, redirects=()):
    parts = [_START]
    marks = {title: f"<redirect title={quoteattr(target)} />" for title, target in redirects}
    for number, (title, text) in enumerate([*pages, *((title, "") for title in marks)]):
        parts.append(
            f"<page><title>{escape(title)}</title><ns>0</ns><id>{number}</id>{marks.get(title, '')}"
            f"<revision><id>{number}</id><text>{escape(text)}</text></revision></page>"
        )
    return "\n".join([*parts, "</mediawiki>"]).encode()


def write_dump(path, pages, redirects=()):
    path.write_bytes(bz2.compress(xml(pages, redirects)))
    return path


def themed_pages(anchor="thing"):
    """Each entity is a woman's or a man's, which the words around its links give away."""
    generator = random.Random(0)
    contexts = ["she met [[{}|{}]] and her sister", "[[{}|{}]] spoke to him"]
    for page in range(40):
        entities = generator.sample(range(120), 15)
        yield f"Page {page}", "\n\n".join(contexts[e % 2].format(f"E{e}", anchor) for e in entities)
