"""Write and open a folder of links."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_json, whole_folder, write_json
from fairseq_coref.data.wikipedia.collecting import WORKING_TABLES, Collector, as_json
from fairseq_coref.data.wikipedia.selecting import select

logger = logging.getLogger(__name__)

_MANIFEST, _DATABASE = "manifest.json", "links.sqlite"


def build_links(
    dumps: Sequence[Path],
    out: Path,
    *,
    min_articles: int,
    with_body: bool,
    language: str,
    workers: int,
) -> dict[str, int]:
    """Files that an earlier, unfinished run read whole are not read again."""
    kept = {entry.name for entry in out.iterdir()} if out.is_dir() else set()
    if out.is_file() or kept not in (set(), {_MANIFEST, _DATABASE}):
        raise InputError(f"{out}: holds something other than links. Give --out a new folder.")
    stamp = versions.stamp(versions.LINKS)
    identities = {
        as_json(
            [str(p.resolve()), p.stat().st_size, p.stat().st_mtime, with_body, language, stamp]
        ): p
        for p in dumps
    }
    with _working_database(out, set(identities)) as database:
        Collector(database, workers, all_sentences=with_body).add_dumps(identities, language)
        with whole_folder(out) as draft:
            counts = select(database, draft / _DATABASE, min_articles, with_body)
            database.execute("DETACH result")
            if not counts["entities"]:
                logger.warning("No target has links from %d articles.", min_articles)
            write_json(draft / _MANIFEST, stamp | {"min_articles": min_articles} | counts)
    return counts


@contextmanager
def _working_database(out: Path, identities: set[str]) -> Iterator[sqlite3.Connection]:
    folder = out.resolve().with_name(f"{out.resolve().name}.partial")
    folder.mkdir(parents=True, exist_ok=True)
    if any(not entry.name.startswith(("work.", "lock")) for entry in folder.iterdir()):
        raise InputError(f"{folder}: is in the way of this run's files. Choose another --out.")
    try:
        with (
            FileLock(folder / "lock", blocking=False),
            closing(sqlite3.connect(folder / "work.sqlite")) as database,
        ):
            database.executescript(WORKING_TABLES)
            if {row[0] for row in database.execute("SELECT * FROM dumps")} - identities:
                raise InputError(
                    f"{folder}: holds a run with other dumps or settings. Repeat its command to "
                    "resume it, or remove the folder to start anew."
                )
            yield database
    except Timeout:
        raise InputError(f"{out}: another process is writing it now.") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder}: {error}. Is the disk full, here or in TMPDIR?") from None
    shutil.rmtree(folder)


def open_links(folder: Path) -> sqlite3.Connection:
    if not (folder / _MANIFEST).is_file() or not (folder / _DATABASE).is_file():
        raise InputError(f"{folder}: not a folder of links. Make it with `fairseq-coref links`.")
    versions.check_stamp(read_json(folder / _MANIFEST), versions.LINKS, folder / _MANIFEST)
    database = sqlite3.connect(f"{(folder / _DATABASE).resolve().as_uri()}?immutable=1", uri=True)
    try:
        database.execute("SELECT MAX(article) FROM categories")
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder}: incomplete or damaged ({error}). Copy it again.") from None
    return database
