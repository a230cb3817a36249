"""Time `fairseq-coref links` on one copy of a dump and on ten, whose articles have other titles.

python benchmarks/links.py DUMP.xml.bz2 [FLAGS OF LINKS]
"""

import bz2
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

dump, *flags = sys.argv[1:]
xml = bz2.decompress(Path(dump).read_bytes())
xml = xml[: xml.rindex(b"</page>")] + b"</page></mediawiki>"  # a sample may end early

with tempfile.TemporaryDirectory() as folder:
    files = [Path(folder, f"{number}.xml.bz2") for number in range(10)]
    for number, file in enumerate(files):
        suffix = f" {number}</title>" if number else "</title>"
        file.write_bytes(bz2.compress(xml.replace(b"</title>", suffix.encode())))
    for copies in 1, 10:
        command = ["fairseq-coref", "links", *files[:copies], "--out", f"{folder}/{copies}", *flags]
        started = time.perf_counter()
        with subprocess.Popen(
            [*command, "--min-articles=1", "--json"], stdout=subprocess.PIPE
        ) as child:
            links = json.load(child.stdout)["links"]
            _, _, usage = os.wait4(child.pid, 0)
        seconds, pages = time.perf_counter() - started, copies * xml.count(b"</page>")
        stored = sum(file.stat().st_size for file in Path(folder, str(copies)).iterdir())
        print(
            f"{pages:,} pages, {links:,} links: {pages / seconds:.1f} pages/s, "
            f"{links / seconds:,.0f} links/s, {stored / links:.0f} bytes stored for a link, "
            f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB in the largest process"
        )
