"""passages.py DUMP... > passages.jsonl: each paragraph of Wikipedia, with its links."""

import json
import sys
from pathlib import Path

from fairseq_coref.data.wikipedia.dumps import read_pages
from fairseq_coref.data.wikipedia.wikitext import read_prose

pages = {page.title: page for path in sys.argv[1:] for page in read_pages(Path(path))}
redirects = {
    title: page.site.target(page.redirect).title for title, page in pages.items() if page.redirect
}
for title in sorted(pages.keys() - redirects):
    prose = read_prose(pages[title].wikitext, pages[title].site)
    for number, (text, links) in enumerate(prose.paragraphs):
        targets = [[start, end, redirects.get(target, target)] for start, end, target in links]
        row = {"doc_key": f"{title}/{number}", "article": title, "text": text, "links": targets}
        print(json.dumps(row))
