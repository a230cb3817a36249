import pickle
import shutil
import subprocess
import sys
from argparse import Namespace

import numpy as np
import pytest
import torch
from fairseq import checkpoint_utils
from fairseq.data import encoders
from fairseq.dataclass.configs import FairseqConfig
from fairseq.file_io import PathManager
from fairseq.models import DistributedFairseqModel
from fairseq_cli import train
from omegaconf import OmegaConf

from fairseq_coref import plugin
from fairseq_coref.core.errors import InputError
from fairseq_coref.plugin import fairseq_compat
from fairseq_coref.plugin.datasets.passages import PassageDataset
from tests.documents import document
from tests.places import STORED
from tests.stock_fairseq import fairseq

plugin.register()


def test_checkpoints_with_a_namespace_load_safely(tmp_path):
    torch.save({"args": Namespace(a=1)}, tmp_path / "checkpoint")
    assert torch.load(tmp_path / "checkpoint", weights_only=True)["args"].a == 1


def test_an_interrupted_copy_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    def interrupted(_, target):
        target.write_text("ha")
        raise KeyboardInterrupt

    (tmp_path / "last").write_text("whole")
    monkeypatch.setattr(shutil, "copyfile", interrupted)
    with pytest.raises(KeyboardInterrupt):
        PathManager.copy(str(tmp_path / "best"), str(tmp_path / "last"), overwrite=True)
    assert (tmp_path / "last").read_text() == "whole"


def test_a_users_mistake_has_no_traceback(capsys):
    sys.excepthook(InputError, InputError("no such data"), None)
    # Once a process group has begun in this process, torch puts the rank in front.
    assert capsys.readouterr().err.removeprefix("[rank0]: ") == "error: no such data\n"


def test_batches_hold_long_samples_and_the_odd_last_one():
    dataset = PassageDataset([[document("w " * n)] for n in [1] * 11 + [50]], training=False)
    indices, _ = dataset.filter_indices_by_size(dataset.ordered_indices(), 10)
    batches = dataset.batch_by_size(indices, max_tokens=10, required_batch_size_multiple=8)
    assert sorted(np.concatenate(batches)) == list(range(12))


def test_the_shard_flags_are_obeyed():
    assert fairseq_compat.requested_shard(Namespace(num_shards=3, shard_id=2), 1, 0) == (3, 2)
    assert fairseq_compat.requested_shard(Namespace(num_shards=1, shard_id=0), 4, 1) == (4, 1)


def test_a_late_statistic_is_a_plain_float_and_updates_the_best():
    stats = {"conll": 0.0, "best_conll": 10.0}
    fairseq_compat.fill_statistic(stats, "conll", np.float64(20))
    assert stats == {"conll": 20, "best_conll": 20}
    assert type(stats["conll"]) is float


def test_predictions_are_gathered_from_the_process_group(tmp_path):
    torch.distributed.init_process_group("gloo", f"file://{tmp_path}/group", rank=0, world_size=1)
    try:
        assert fairseq_compat.from_all_workers({3: ["_"]}) == {3: ["_"]}
    finally:
        torch.distributed.destroy_process_group()


def test_processes_send_each_other_no_room_for_frozen_weights():
    plugin.register()
    model = torch.nn.Sequential(torch.nn.Linear(100, 100), torch.nn.Linear(100, 1))
    model[0].requires_grad_(False)
    parallel = Namespace(ddp_backend="legacy_ddp", tpu=False, heartbeat_timeout=0)
    assert DistributedFairseqModel(parallel, model, None, "cpu").module.buffer_size == 101


def test_a_second_run_in_one_process_forgets_the_first_ones_best():
    checkpoint_utils.save_checkpoint.best = 99
    with fairseq_compat.command_line(["fairseq-train", "data"]):
        assert sys.argv == ["fairseq-train", "data"]
        assert not hasattr(checkpoint_utils.save_checkpoint, "best")


def test_fairseq_builds_the_tokenizer_and_bpe(tmp_path):
    tokenizer = encoders.build_tokenizer(Namespace(tokenizer="coref_moses", moses_language="eu"))
    assert tokenizer.encode("R&D, adib. Bilbon.") == "R & D , adib. Bilbon ."
    (tmp_path / "codes").write_text("#version: 0.2\na b\n")
    bpe = encoders.build_bpe(
        Namespace(bpe="aligned_bpe", aligned_bpe_codes=str(tmp_path / "codes"))
    )
    assert bpe.encode("abc d") == "ab@@ c d"
    assert bpe.decode("ab@@ c d") == "abc d"


def test_processes_that_fairseq_spawns_get_what_torchrun_gets():
    cfg, called = OmegaConf.structured(FairseqConfig()), []
    cfg.distributed_training.distributed_world_size = 2
    fairseq_compat._for_several_processes(lambda _, main: called.append(main))(cfg, print)
    assert cfg.distributed_training.ddp_backend == "legacy_ddp"
    assert cfg.checkpoint.load_checkpoint_on_all_dp_ranks
    assert pickle.loads(pickle.dumps(called[0])).args == (print,)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--arch pointer --encoder encoder --fp16", "--full-precision"),
        ("--arch tex2kor --bf16", "use --fp16"),
    ],
)
def test_a_precision_that_cannot_work_is_refused(flags, advice, monkeypatch, tmp_path):
    monkeypatch.chdir(STORED / "1")
    flags = [*flags.split(), "--batch-size", 1, "--save-dir", tmp_path]
    error = fairseq("train", "data", *flags, status=1).stderr
    assert advice in error
    assert "Traceback" not in error


def test_patience_starts_once_a_model_scores():
    cfg = Namespace(checkpoint=Namespace(patience=2, maximize_best_checkpoint_metric=True))
    with fairseq_compat.command_line([]):
        stops = [train.should_stop_early(cfg, score) for score in (0, 0, 0, 5, 4, 4)]
    assert stops == [False] * 5 + [True]


def test_fairseq_can_be_mended_before_it_is_imported():
    """Every `Optional[str]` of Python 3.14 is like `str | None` here."""
    program = """
from fairseq_coref.plugin.early_import import import_fairseq
import_fairseq()
from fairseq import tasks
from fairseq.dataclass.utils import interpret_dc_type
assert "translation" in tasks.TASK_REGISTRY
assert (interpret_dc_type(str | None), interpret_dc_type(int)) == (str, int)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
