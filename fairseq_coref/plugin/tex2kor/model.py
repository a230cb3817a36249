"""Tex2kor as a fairseq model."""

from pathlib import Path
from typing import Any

from fairseq.models import register_model

from fairseq_coref.core.errors import InputError
from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder
from fairseq_coref.plugin.tex2kor.network import Tex2korConfig, Tex2korNetwork


@register_model("tex2kor", dataclass=Tex2korConfig)
class Tex2korModel(Tex2korNetwork):
    @classmethod
    def build_model(cls, cfg: Tex2korConfig, task: Any) -> Tex2korNetwork:
        stored = task.model_settings
        # A starting model's encoder may be nowhere but in its folder.
        if cfg.init_model and (not stored or stored.get("encoder")):
            start = Tex2korFolder.load(Path(cfg.init_model))
            task.check_vocabulary(start.encoding.vocabulary.fingerprint)
            return start.model.set_precision(task.cfg.full_precision)
        task.check_vocabulary(task.trained_vocabulary)
        cfg = Tex2korConfig(**stored) if stored else cfg
        pretrained = None
        if cfg.encoder:
            from fairseq_coref.networks.encoder.pretrained import load_pretrained

            if task.data.encoding.vocabulary.bpe.codes:
                raise InputError(
                    "an --encoder has its own subwords. Prepare the data with no --bpe."
                )
            pretrained = load_pretrained(cfg.encoder, cfg.encoder_revision or None)
        model = cls.from_config(cfg, task.source_dictionary, task.target_dictionary, pretrained)
        return model.set_precision(task.cfg.full_precision)
