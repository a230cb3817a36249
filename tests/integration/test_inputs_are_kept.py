"""No command writes over what it reads, and each file is read once."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from fairseq_coref.core.files import whole_file
from fairseq_coref.serving.jobs.output_file import open_output
from tests.places import SAMPLE

STORY = "Ana met Jon. She gave him a lamp."
RESOLVE = "resolve --model rules"


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "notes", "gold":
        Path(folder).mkdir()
    for name in "ab":
        Path(f"notes/{name}.txt").write_text(STORY)
    shutil.copy(SAMPLE / "valid.jsonl", "gold/key.jsonl")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        f"{RESOLVE} notes --out notes/a.txt",
        f"{RESOLVE} notes --out gold/../notes/a.txt",
        f"{RESOLVE} notes --out hard.txt",
        f"{RESOLVE} hard.txt --out notes/a.txt",
        f"{RESOLVE} soft --out notes/b.txt",
        f"{RESOLVE} notes --out soft/b.txt",
        f"{RESOLVE} out.txt.partial --out out.txt",
        f"{RESOLVE} notes --key gold/key.jsonl --format html --out gold/key.jsonl",
        f"{RESOLVE} notes --key gold --format html --out gold/key.jsonl",
        "resolve --model model notes --format jsonl --out model/config.json",
        "label --model rules gold --out gold/key.jsonl",
        "convert gold gold/key.jsonl",
        "prepare --train data/train.documents.jsonl.gz --out data",
        "merge log.conll --data data --subset train --out log.conll",
        "merge log.conll --data data --subset train --out data/train.windows.jsonl.gz",
        "ceiling key.svg --sentences 2 --plot key.svg",
    ],
)
def test_an_output_that_is_also_read_is_refused(cli, command):
    from fairseq_coref.networks.model_location import locate_model

    Path("hard.txt").hardlink_to("notes/a.txt")
    Path("soft").symlink_to("notes")
    shutil.copytree(locate_model("rules"), "model")
    for name in "out.txt.partial", "log.conll", "key.svg":
        shutil.copy("gold/key.jsonl", name)
    if " data" in command:
        cli("prepare", "--train", "gold", "--out", "data")
    before = everything()
    error = cli(*command.split(), status=1).err
    assert "the input" in error and "would be lost" in error
    assert everything() == before


def test_standard_input_is_not_overwritten_either():
    with Path("notes/a.txt").open() as given:
        done = run(f"{RESOLVE} - --out notes/a.txt", stdin=given)
    assert "would be lost" in done.stderr
    assert Path("notes/a.txt").read_text() == STORY


@pytest.mark.parametrize(
    "command",
    [
        f"{RESOLVE} notes --format resolved --out notes/all.txt",
        "label --model rules notes --out notes/all.conllu",
        "convert gold gold/all.conll",
        "prepare --train gold --out gold/data",
    ],
)
def test_a_command_runs_again_with_its_output_in_the_input_folder(cli, command):
    cli(*command.split())
    first = {path: data for path, data in everything().items() if path.suffix != ".gz"}
    cli(*command.split())
    assert first.items() <= everything().items()


@pytest.mark.parametrize("first", ["o1.jsonl", "sub/o1.txt", "marked --format brat"])
def test_an_earlier_output_is_not_read_with_the_folder_that_it_came_from(cli, first):
    cli(*f"{RESOLVE} notes --out notes/{first}".split())
    outcome = cli(*f"{RESOLVE} notes".split())
    assert [row["doc_key"] for row in outcome.rows] == ["notes/a.txt", "notes/b.txt"]
    assert "the output of an earlier run" in outcome.err


def test_it_is_read_when_it_is_named_or_lies_apart_from_its_sources(cli):
    cli(*f"{RESOLVE} notes --out notes/out/o1.jsonl".split())
    for path in "notes/out/o1.jsonl", "notes/out":
        assert len(cli(*RESOLVE.split(), path).rows) == 2


def test_prepared_data_in_a_corpus_folder_is_no_part_of_the_corpus(cli):
    for out in "gold/first", "gold/second":
        cli("prepare", "--train", "gold", "--out", out)


@pytest.mark.parametrize(
    "command",
    [f"{RESOLVE} notes --out", "label --model rules notes --out", "convert gold"],
)
def test_a_replaced_file_keeps_its_mode_and_a_link_its_target(cli, command):
    target, link = Path("private.jsonl"), Path("latest.jsonl")
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    cli(*command.split(), link)
    assert link.is_symlink() and "clusters" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_replaced_folder_keeps_its_modes_and_its_link(cli):
    cli("prepare", "--train", "gold", "--out", "data")
    modes = {Path("data"): 0o700, Path("data/manifest.json"): 0o640}
    for path, mode in modes.items():
        path.chmod(mode)
    Path("latest").symlink_to("data")
    cli("prepare", "--train", "gold", "--out", "latest")
    assert Path("latest").is_symlink()
    assert {path: path.stat().st_mode & 0o777 for path in modes} == modes


def test_a_draft_is_as_private_as_the_file_that_it_will_replace():
    Path("out").touch(mode=0o600)
    with whole_file(Path("out")) as draft, open_output(Path("out"), {}, False) as output:
        output.record()
        working = draft, Path("out.partial"), Path("out.partial.json")
        assert {path.stat().st_mode & 0o777 for path in working} == {0o600}


def test_an_output_that_was_edited_since_is_an_input(cli):
    command = f"{RESOLVE} notes --out notes/all.txt".split()
    cli(*command)
    Path("notes/all.txt").write_text("My own notes.")
    assert "would be lost" in cli(*command, status=1).err


def test_each_file_is_read_once_and_by_its_own_name(cli):
    Path("notes/v2").mkdir()
    Path("notes/v2/c.txt").write_text(STORY)
    Path("outside.txt").write_text(STORY)
    links = {"current": "v2", "up": "..", "v2/up": "..", "self": "self", "d.txt": "../outside.txt"}
    for name, target in links.items():
        Path("notes", name).symlink_to(target)
    os.mkfifo("notes/pipe")
    outcome = cli(*RESOLVE.split(), "notes", "notes/a.txt")
    names = [row["doc_key"].removeprefix("notes/") for row in outcome.rows]
    assert names == ["a.txt", "b.txt", "d.txt", "v2/c.txt"]
    assert "notes/current: skipped, as it is notes/v2 again" in outcome.err


def run(command, **options):
    arguments = [sys.executable, "-m", "fairseq_coref", *command.split()]
    return subprocess.run(arguments, stderr=subprocess.PIPE, text=True, **options)


def test_a_full_disk_names_the_file_and_the_run_can_be_resumed(cli):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    Path("rows.jsonl").write_text(f'{{"text": "{STORY}"}}\n' * 200)
    command = f"{RESOLVE} rows.jsonl --out out.jsonl"
    (message,) = run(command, preexec_fn=limit).stderr.splitlines()
    assert message.startswith("error: out.jsonl: cannot be written") and "--resume" in message
    assert "Resuming after" in cli(*command.split(), "--resume").err
    assert len(Path("out.jsonl").read_text().splitlines()) == 200


def test_ctrl_c_while_workers_start_prints_no_traceback():
    Path("rows.jsonl").write_text(f'{{"text": "{STORY}"}}\n' * 5000)
    command = [sys.executable, "-m", "fairseq_coref", *f"{RESOLVE} rows.jsonl --workers 2".split()]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # tests may run in the background
    with psutil.Popen(command, text=True, start_new_session=True, preexec_fn=heed, **pipes) as job:
        # Past Python's own start, which a signal ends in silence, and among the package's imports.
        while job.poll() is None and not any(
            "spawn_main" in " ".join(child.cmdline()) and child.memory_info().rss > 16e6
            for child in job.children()
        ):
            time.sleep(0.005)
        os.killpg(job.pid, signal.SIGINT)
        assert job.communicate()[1] == "Interrupted.\n"
