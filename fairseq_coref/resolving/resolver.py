"""The Python interface: text in, entities out."""

import reprlib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_location import (
    DEFAULT_MODEL,
    default_language,
    encoder_location,
    locate_model,
)
from fairseq_coref.resolving.follow_ups import standalone
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.resolving.results import Document
from fairseq_coref.resolving.zeros import dropped_words
from fairseq_coref.settling.cast import GivenCast, cast_of
from fairseq_coref.text.chats import chat_end
from fairseq_coref.text.given import (
    MARKUPS,
    Messages,
    Text,
    Written,
    are_messages,
    transcript,
    written,
)
from fairseq_coref.text.language import code_or_auto

_IF_MISSING = ' It is a missing value (texts count from 0). Drop those, or `.fillna("")` them.'


class _NoTextError(InputError, TypeError):
    """A gap in a user's data, or a slip in their program."""


class Resolver:
    """Finds the entities of texts. Make one with `Resolver.load`. It can be pickled."""

    def __init__(self, pipeline: Pipeline, guess_speakers: bool = True) -> None:
        self._pipeline = pipeline
        self._guess_speakers = guess_speakers

    @classmethod
    def load(
        cls,
        model: str | Path | Sequence[str | Path] = DEFAULT_MODEL,
        *,
        scheme: str | None = None,
        singletons: bool = False,
        language: str | None = None,
        encoder: str | Path | None = None,
        full_precision: bool = False,
        device: str | None = None,
        characters: GivenCast | None = None,
        guess_speakers: bool = True,
        zeros: bool = False,
    ) -> "Resolver":
        """Load a bundled model by name, a model folder, or a model on the Hugging Face hub.

        A list of pointer models is an ensemble, whose scores are averaged.

        scheme: whose annotation rules to follow; by default the model's own for the language.
        singletons: also return the entities that are mentioned only once.
        language: of the text, as a code such as "en" or "eu", or "auto" to detect it in each.
            By default "auto" for multilingual, and else "en".
        encoder: a folder that holds the encoder, so that it is not fetched.
        full_precision: compute in float32, and never in 8 or 16 bits.
        device: cpu, cuda or cuda:N; by default a GPU, where there is one.
        characters: a cast that the entities obey, as names with their aliases, or a file of them.
        guess_speakers: take the "Ana:" that starts a line, or a mail's "From:", for a speaker.
        zeros: also find dropped pronouns, as `document.zeros`. The model must have learned them.
        """
        names = [model] if isinstance(model, str | PathLike) else model
        if not names:
            raise InputError("an ensemble needs at least one model.")
        folder, *others = (locate_model(name).absolute() for name in names)
        choice = ModelChoice(
            folder,
            scheme=scheme,
            encoder=encoder_location(encoder),
            full_precision=full_precision,
            device=device,
            language=default_language(folder) if language is None else code_or_auto(language),
            ensemble=tuple(others),
            zeros=bool(zeros),
        )
        pipeline = Pipeline(choice, bool(singletons), characters=cast_of(characters))
        _ = pipeline.predictor  # so that a wrong model shows now
        return cls(pipeline, guess_speakers)

    def __call__(
        self, text: Text, *, markup: str | None = None, language: str | None = None
    ) -> Document:
        """Resolve one text: a string, or a list of tokens, of sentences of tokens, or of turns.

        A turn is {"speaker": ..., "text": ...}, or a chat's {"role": ..., "content": ...}.
        markup: "markdown" or "html". Only the prose is read, and offsets are those of the source.
        language: of this text, in place of the resolver's.
        """
        if _are_texts(text):
            warnings.warn(
                "Each string of a list is taken for one token. For many texts, use resolver.pipe.",
                stacklevel=2,
            )
        return next(self._resolve([self._input("the text", text, _checked(markup))], language))

    def pipe(
        self, texts: Iterable[Text], *, markup: str | None = None, language: str | None = None
    ) -> Iterator[Document]:
        """Resolve many texts, in order. They are read a batch at a time, however many there are."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the resolver itself.")
        if hasattr(texts, "columns"):  # its items are the columns' names
            raise TypeError('pipe takes one column of a table, such as table["text"].')
        markup = _checked(markup)
        inputs = (self._input(f"text {n}", text, markup) for n, text in enumerate(texts))
        return self._resolve(inputs, language)

    def standalone(self, messages: Messages, *, language: str | None = None) -> str:
        """A chat's last turn with its references named, so that it can be searched for alone."""
        chat, code = chat_end("the chat", messages), self._language(language)
        (document,) = self._pipeline.documents([Input("the chat", chat.transcript, language=code)])
        return standalone(Omissions().drop_empty_nodes(document), chat.last_turn, code)

    def _language(self, language: str | None) -> str:
        return self._pipeline.model.language if language is None else code_or_auto(language)

    def _input(self, name: str, text: Text, markup: str | None) -> Input:
        if are_messages(text):
            return Input(name, transcript(name, text, markup))
        if isinstance(text, str):
            return Input(name, written(text, markup, self._guess_speakers))
        if not isinstance(text, list | tuple | Written):
            raise _NoTextError(
                f"{name}: expected a string, or a list of tokens, sentences or turns, and not "
                f"{reprlib.repr(text)}.{_IF_MISSING if _is_missing(text) else ''}"
            )
        if markup:
            raise InputError(f"{name}: markup is for a string or for turns, and not for tokens.")
        return Input(name, text)

    def _resolve(self, inputs: Iterable[Input], language: str | None) -> Iterator[Document]:
        code = self._language(language)
        documents = self._pipeline.documents(replace(own, language=code) for own in inputs)
        if not self._pipeline.model.zeros:
            return (Document(document, code) for document in documents)
        overt = Omissions().drop_empty_nodes
        return (
            Document(overt(own), code, tuple(dropped_words(own)), _with_zeros=own)
            for own in documents
        )


def _is_missing(value: object) -> bool:
    """None, or NumPy's or pandas' ways to say it."""
    return str(value) in ("None", "nan", "<NA>", "NaT")


def _checked(markup: str | None) -> str | None:
    if markup not in (None, *MARKUPS):
        raise InputError(f"markup must be 'markdown', 'html' or None, and not {markup!r}.")
    return markup


def _are_texts(given: object) -> bool:
    """Rather than tokens, a few of which may hold a space, as "New York" does."""
    if not isinstance(given, list | tuple) or not all(isinstance(own, str) for own in given):
        return False
    spaced = [words for own in given if len(words := own.split(maxsplit=6)) > 1]
    return 2 * len(spaced) > len(given) or any(
        len(words) > 6 or (2 * len(spaced) == len(given) and words[-1][-1] in ".?!")
        for words in spaced
    )
