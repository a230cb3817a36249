"""Turn fairseq-train's log into progress, dev scores and a learning curve."""

import json
import logging
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.scoring.reports.plots import plot_learning_curve
from fairseq_coref.training.recipes import Plan
from fairseq_coref.training.run_folder import RunFolder
from fairseq_coref.training.schedule import passed_on

_DEV_STATISTICS = ("conll", "mentions_f1", "muc_f1", "loss")


class _Monitor(logging.Handler):
    """With `--log-format json`, fairseq logs statistics under the name of their subset."""

    def __init__(self, run: RunFolder, plan: Plan, display: ProgressDisplay) -> None:
        super().__init__()
        self.run, self.plan, self.display = run, plan, display
        self.losses: list[float] = []
        limit = passed_on(plan.command).max_update or sys.maxsize
        self.updates = min(plan.epochs * plan.updates_per_epoch, limit)

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.name == "train_inner" and message.startswith("{"):
            self._step(json.loads(message))
        elif record.name == "valid" and message.startswith("{"):
            self._validated({k.removeprefix("valid_"): v for k, v in json.loads(message).items()})
        elif record.name.startswith("fairseq_coref") and record.levelno >= logging.WARNING:
            self.display.print(f"warning: {message}")

    def _step(self, stats: dict[str, Any]) -> None:
        self.losses.append(float(stats["loss"]))
        epochs = math.ceil(self.updates / self.plan.updates_per_epoch)
        done = int(stats["num_updates"])
        self.display.update(done, self.updates, f"epoch {stats['epoch']} of {epochs}")

    def _validated(self, stats: dict[str, Any]) -> None:
        point = {name: float(stats[name]) for name in _DEV_STATISTICS}
        updates = int(stats["num_updates"])
        point["epoch"] = updates and max(0.01, round(updates / self.plan.updates_per_epoch, 2))
        if self.losses:
            point["train_loss"], self.losses = sum(self.losses) / len(self.losses), []
        # A resumed run repeats what came after its checkpoint.
        earlier = [p for p in self.run.record["history"] if p["epoch"] < point["epoch"]]
        self.run.update(history=[*earlier, point])
        plot_learning_curve([*earlier, point], self.run.curve)

        by_scheme = "".join(
            f", {name.removeprefix('conll_')} {float(value):.2f}"
            for name, value in stats.items()
            if name.startswith("conll_")
        )
        best = all(point["conll"] >= p["conll"] for p in earlier)
        when = f"epoch {point['epoch']:g}" if updates else "before training"
        self.display.print(
            f"{when}: dev CoNLL F1 {point['conll']:.2f} (mentions "
            f"{point['mentions_f1']:.2f}, MUC {point['muc_f1']:.2f}{by_scheme})"
            + (", the best so far" if best and updates else "")
        )


@contextmanager
def monitored(run: RunFolder, plan: Plan) -> Iterator[None]:
    """Send all logging to the run's log file, and show what a user waits for."""
    root = logging.getLogger()
    handlers, level = root.handlers, root.level
    file = logging.FileHandler(run.log, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s | %(levelname)s | %(name)s | %(message)s"))
    with ProgressDisplay("training") as display:
        root.handlers = [file, _Monitor(run, plan, display)]
        root.setLevel(logging.INFO)
        logging.captureWarnings(True)
        try:
            yield
        finally:
            logging.captureWarnings(False)
            root.handlers = handlers
            root.setLevel(level)
            file.close()
