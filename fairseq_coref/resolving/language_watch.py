"""Tell the user of an English model, once, that a text is in another language."""

import logging

from fairseq_coref.core.document import Document
from fairseq_coref.networks.model_location import model_language
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.text.detection import foreign_language
from fairseq_coref.text.language import AUTO, NO_LANGUAGE

logger = logging.getLogger(__name__)


class LanguageWatch:
    def __init__(self, model: ModelChoice) -> None:
        self._is_watching = model_language(model.folder) == "en"
        self._named = None if model.language in ("en", AUTO, NO_LANGUAGE) else model.language

    def check(self, document: Document) -> None:
        if warning := self.warning(document):
            logger.warning("%s", warning)

    def warning(self, document: Document) -> str | None:
        """For the first such text alone."""
        if not self._is_watching:
            return None
        named = self._named if document.language == self._named else None
        if not (language := named or foreign_language(document.words)):
            return None
        self._is_watching = False
        return (
            f"{document.place()}: its language is {language!r}, and this model knows only "
            "English. Use the model `multilingual` for such texts."
        )
