"""The `coref` task: prepared documents in, one tag per token out."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from fairseq import utils as fairseq_utils
from fairseq.logging import metrics
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks import register_task
from omegaconf import II

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.subset import Subset
from fairseq_coref.plugin import fairseq_compat
from fairseq_coref.plugin.criterions.coref import CorefCriterion
from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.datasets.passages import PassageDataset, WindowDataset
from fairseq_coref.plugin.datasets.typed_lines import LineDataset, line_document
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.plugin.models.generator import DocumentGenerator
from fairseq_coref.plugin.models.pointer import PointerModel
from fairseq_coref.plugin.tasks.base import RecordingTask, SharedConfig
from fairseq_coref.plugin.tex2kor.constrained import ConstrainedGenerator
from fairseq_coref.plugin.tex2kor.network import check_window_lengths
from fairseq_coref.plugin.tokenizers import AlignedBpePlugin
from fairseq_coref.scoring.by_scheme import score_by_scheme


@dataclass
class CorefConfig(SharedConfig):
    data: str = field(default="", metadata={"help": "folder made by fairseq-coref prepare"})
    free_decoding: bool = field(
        default=False, metadata={"help": "tex2kor: decode with no constraints, as in the paper"}
    )
    given_mentions: bool = field(
        default=False,
        metadata={"help": "only link the data's own mentions, in training too"},
    )
    scheme: str = field(default="", metadata={"help": "pointer: annotation rules to predict by"})
    as_given: bool = field(default=False, metadata={"help": "do not sample small corpora up"})
    train_subset: str = II("dataset.train_subset")
    valid_subset: str = II("dataset.valid_subset")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")
    best_checkpoint_metric: str = II("checkpoint.best_checkpoint_metric")
    maximize_best_checkpoint_metric: bool = II("checkpoint.maximize_best_checkpoint_metric")


@register_task("coref", dataclass=CorefConfig)
class CorefTask(RecordingTask):
    def __init__(self, cfg: CorefConfig, **_: Any) -> None:
        super().__init__(cfg)
        if cfg.best_checkpoint_metric == "conll" and not cfg.maximize_best_checkpoint_metric:
            raise InputError("a higher conll is better: add --maximize-best-checkpoint-metric.")
        self.data = PreparedData.open(Path(cfg.data))
        vocabulary = self.data.encoding.vocabulary
        self._source, self._tags = (
            SourceDictionary(vocabulary.source),
            TagDictionary(vocabulary.tags),
        )
        self.schemes = self.data.schemes
        self.trained_vocabulary = vocabulary.fingerprint
        self._ranker: DocumentModel | None = None
        self._validator: Any = None
        self._tokenizer: Any = None
        self._splits_lines = False
        self._lines: LineDataset | None = None
        self._validated: Subset | None = None
        self._predictions: dict[int, Any] = {}  # entities, or else tags

    @property
    def source_dictionary(self) -> SourceDictionary:
        return self._source

    @property
    def target_dictionary(self) -> TagDictionary:
        return self._tags

    def training_words(self) -> Iterable[str]:
        documents = self.data.subset(self.cfg.train_subset).documents
        return (word.text for document in documents for word in document.words)

    def training_passages(self, words: int) -> list[Document]:
        groups = self.data.training_chunks(self.cfg.train_subset, words)
        return [passage for group in groups for passage in group]

    def schemes_without_singletons(self) -> set[str]:
        return self.data.subset(self.cfg.train_subset).schemes_without_singletons()

    def check_vocabulary(self, fingerprint: str) -> None:
        if fingerprint != self.data.encoding.vocabulary.fingerprint:
            raise InputError(
                f"{self.data.folder}: its dictionaries are not those that the model was "
                "trained with. Prepare it with --like and the training data's folder."
            )

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        self._ranker = model if isinstance(model, DocumentModel) else None
        if not self._ranker and (self.cfg.given_mentions or self.cfg.scheme):
            raise InputError("--given-mentions and --scheme do not apply to tex2kor.")
        return model

    def build_criterion(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        """A pointer or a span ranker has one loss, so it needs no --criterion."""
        if self._ranker:
            return CorefCriterion(self)
        criterion = super().build_criterion(cfg, from_checkpoint)
        if isinstance(criterion, CorefCriterion):
            raise InputError("--criterion coref is not for tex2kor. Use cross_entropy.")
        return criterion

    def load_dataset(self, split: str, *_: Any, **__: Any) -> None:
        subset = self.data.subset(split)
        training = self.is_training and split == self.cfg.train_subset
        if training and split in self.cfg.valid_subset.split(","):
            raise InputError(
                f"{split!r} cannot be both --train-subset and --valid-subset. To validate on "
                "training documents, give them to `prepare` as --valid too."
            )
        if not self._ranker:
            check_window_lengths(subset)
        if self._ranker and training:
            self._ranker.prepare_to_train(subset)
            chunks = self.data.training_chunks(split, self._ranker.chunk_words)
            self.datasets[split] = PassageDataset(chunks, training)
        elif self._ranker and self.is_training:  # validation needs no tags
            self.datasets[split] = PassageDataset([[own] for own in subset.passages()], training)
            self.datasets[split].subset = subset
        else:
            self.datasets[split] = WindowDataset(subset, self._source, self._tags, training)
        self.datasets[split].samples_up = not self.cfg.as_given

    def get_batch_iterator(
        self, dataset: Any, num_shards: int = 1, shard_id: int = 0, **options: Any
    ) -> Any:
        if not self.is_training:
            num_shards, shard_id = fairseq_compat.requested_shard(self.cfg, num_shards, shard_id)
        if not dataset.training:
            self._validated = dataset.subset
        return super().get_batch_iterator(
            dataset, num_shards=num_shards, shard_id=shard_id, **options
        )

    def build_generator(self, models: list[Any], args: Any, **_: Any) -> Any:
        if len({type(model) if isinstance(model, DocumentModel) else None for model in models}) > 1:
            raise InputError("the checkpoints of --path must be of one architecture.")
        if self._ranker:
            if len(models) > 1 and not isinstance(self._ranker, PointerModel):
                raise InputError("span_ranker forms no ensembles. Give --path one checkpoint.")
            return DocumentGenerator(self._tags, self.cfg.scheme or None, self.cfg.given_mentions)
        if self.cfg.free_decoding:
            # fairseq's own default would end every output at 200 tags.
            return SequenceGenerator(models, self._tags, args.beam, max_len_a=2, max_len_b=10)
        return ConstrainedGenerator(models, self._tags, args.beam)

    def build_tokenizer(self, args: Any) -> Any:
        self._tokenizer = super().build_tokenizer(args)
        return self._tokenizer

    def build_bpe(self, args: Any) -> Any:
        """Words are always split by DATA's codes, which are those that the model learned."""
        if args is not None and args._name == "aligned_bpe":
            args.aligned_bpe_codes = args.aligned_bpe_codes or str(self.data.folder / "bpe.codes")
        bpe = super().build_bpe(args)
        self._splits_lines = bpe is not None
        codes = self.data.encoding.vocabulary.bpe.codes
        if bpe and not (isinstance(bpe, AlignedBpePlugin) and bpe.bpe.codes == codes):
            raise InputError("the only --bpe that fits is aligned_bpe, with DATA's own codes.")
        return bpe

    def get_interactive_tokens_and_lengths(self, lines: list[str], _: Any) -> tuple[Any, Any]:
        """Documents in the place of tokens. With no --bpe, a line may be in pieces already."""
        is_in_pieces = bool(self.data.encoding.vocabulary.bpe.codes) and not self._splits_lines
        return [line_document(line, self._tokenizer, is_in_pieces) for line in lines], None

    def build_dataset_for_inference(
        self, lines: list[Document], _: Any, constraints: Any = None
    ) -> LineDataset:
        if constraints is not None:
            raise InputError("--constraints does not apply to tags. Leave it out.")
        self.dataset_to_epoch_iter.clear()  # which would keep every line
        self._lines = LineDataset(lines, self.data.encoding, self._source, self._tags)
        if not self._ranker:
            check_window_lengths(self._lines.subset)
        return self._lines

    def inference_step(
        self, generator: Any, models: list[Any], sample: dict[str, Any], **options: Any
    ) -> Any:
        if self._lines is not None:
            sample = fairseq_utils.move_to_cuda(
                self._lines.latest, sample["net_input"]["src_tokens"].device
            )
        sample["target"] = sample["spelled_target"]  # so that T- lines show no <unk>
        return super().inference_step(generator, models, sample, **options)

    def valid_step(self, sample: dict[str, Any], model: Any, criterion: Any) -> Any:
        loss, size, logged = super().valid_step(sample, model, criterion)
        self._predictions.update(
            zip(sample["id"].tolist(), self._predict(sample, model), strict=True)
        )
        return loss, size, logged | {"validated": 1}

    def _predict(self, sample: dict[str, Any], model: Any) -> list[Any]:
        if self._ranker:
            scheme, given = self.cfg.scheme or None, self.cfg.given_mentions
            return [self._ranker.predict(passage, scheme, given) for passage in sample["passages"]]
        self._validator = self._validator or self.build_generator([model], Namespace(beam=1))
        hypotheses = self.inference_step(self._validator, [model], dict(sample))
        return [self._tags.string(best["tokens"]).split() for best, *_ in hypotheses]

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        if not self.is_training:  # fairseq-validate comes here once, and never to post_validate
            for name, value in self._dev_scores().items():
                metrics.log_scalar(name, value, round=2)
        elif any("validated" in logged for logged in logging_outputs):
            fairseq_compat.reserve_statistic("conll")

    def post_validate(self, model: Any, stats: dict[str, Any], _: Any) -> None:
        scores = self._dev_scores()
        fairseq_compat.fill_statistic(stats, "conll", scores.pop("conll"))
        stats |= scores

    def _dev_scores(self) -> dict[str, float]:
        """Merge the windows and score whole documents. Each corpus counts equally."""
        subset, predictions, self._predictions = self._validated, self._predictions, {}
        assert subset
        predictions = fairseq_compat.from_all_workers(predictions)
        found = [predictions.get(index, []) for index in range(len(subset.examples))]
        merge = subset.merge_entities if self._ranker else subset.merge
        scores = score_by_scheme(subset.documents, merge(found, warn=False))
        stats = {"conll": round(mean(s["conll"] for s in scores.values()), 2)}
        for metric in ("mentions", "muc"):
            stats[f"{metric}_f1"] = round(mean(s[metric]["f1"] for s in scores.values()), 2)
        if len(scores) > 1:
            stats |= {f"conll_{scheme}": round(s["conll"], 2) for scheme, s in scores.items()}
        return stats
