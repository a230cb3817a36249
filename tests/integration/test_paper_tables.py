import json
import runpy
import sys

from tests.places import ROOT


def tables(monkeypatch, capsys, *arguments):
    monkeypatch.setattr(sys, "argv", ["", *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples/paper_tables.py"), run_name="__main__")
    return capsys.readouterr().out


def write_scores(path, conll):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"conll": conll, "mentions": {"f1": 50}, "muc": {"f1": 5}}))


def test_a_gain_is_paired_by_seed_and_has_students_interval(monkeypatch, capsys, tmp_path):
    """Gains of 1, 2 and 3 have a standard error of 0.577, and t is 4.303."""
    for suffix, before, after in ("", 10, 11), ("-seed-2", 20, 22), ("-seed-3", 30, 33):
        write_scores(tmp_path / f"esp1{suffix}/scores.json", before)
        write_scores(tmp_path / f"esp2{suffix}/scores.json", after)
    write_scores(tmp_path / "esp2-seed-4/scores.json", 90)
    readme = tmp_path / "README.md"
    readme.write_text("above\n<!-- paper_tables.py writes from here -->old<!-- to here -->\nbelow")
    tables(monkeypatch, capsys, "experiments", tmp_path, readme)
    written = readme.read_text()
    assert "| 3 | 20.00 | 22.00 | +2.00 (-0.48 to +4.48) | No gain shown |" in written
    assert (written[:5], "old" in written, written[-5:]) == ("above", False, "below")


def test_pretraining_is_compared_with_the_run_without_it(monkeypatch, capsys, tmp_path):
    for seed, after in (1, 34), (2, 34.2):
        folder = tmp_path / f"span_ranker/600-steps/seed-{seed}"
        write_scores(folder / "wikicoref.without.dev.scores.json", 30)
        write_scores(folder / "wikicoref.with-all-8000.dev.scores.json", after)
    pretrained = tmp_path / "span_ranker/pretrained-with-all-8000"
    pretrained.mkdir()
    (pretrained / "chosen.pt").touch()
    line = "epoch 00{} | valid on 'valid' subset | loss 1 | accuracy {} | best_accuracy 99\n"
    (pretrained / "train.log").write_text("".join(map(line.format, (1, 2, 3), (60, 70, 65))))
    printed = tables(monkeypatch, capsys, "links", tmp_path)
    assert "| all | 16,000 | 24,000 | 70.0 |" in printed
    assert "| all | 2 | 30.00 | 34.10 | +4.10 (+2.83 to +5.37) | A gain |" in printed
