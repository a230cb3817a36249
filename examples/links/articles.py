"""Print the articles of dumps as jsonlines, without those that WikiCoref annotates.

python examples/links/articles.py WIKICOREF_KEY N DUMP...

Every Nth article is kept, and every redirect.
"""

import json
import sys
from pathlib import Path

from fairseq_coref import read_corpus
from fairseq_coref.data.wikipedia.dumps import read_pages

key, every, *dumps = sys.argv[1:]
seen, articles = {document.name for document in read_corpus(key)}, 0
for page in (page for dump in dumps for page in read_pages(Path(dump))):
    if page.title not in seen:
        seen.add(page.title)
        articles += not page.redirect
        if page.redirect or articles % int(every) == 0:
            print(json.dumps({"title": page.title, "text": page.wikitext}))
