"""What the server takes and gives, for checking requests and for OpenAPI."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fairseq_coref.writing.resolved.rewriting import MIN_CONFIDENCE


class Options(BaseModel):
    """The options of `fairseq-coref resolve` that need no other model."""

    model_config = ConfigDict(extra="forbid")

    text_field: str = Field("text", description="The field that holds the text")
    language: str | None = Field(None, description="A code such as `eu`, or `auto`")
    markup: Literal["plain", "markdown", "html"] | None = None
    guess_speakers: bool = Field(True, description="Read lines that start `Name:` as turns")
    singletons: bool | None = Field(None, description="Keep entities of one mention")
    resolved_text: bool = Field(False, description="Add `resolved_text` and `replacements`")
    chunk_words: int | None = Field(None, ge=1, description="Add `chunks` of this many words")
    chunk_names: Literal["before", "inside", "both"] | None = None
    standalone: bool = Field(False, description="Add the last of `messages`, with names put in")
    descriptions: bool = Field(False, description='Replace "the company" too')
    first_person: bool = Field(False, description='Replace "I" and "you" too')
    annotate: bool = Field(False, description="Keep the pronoun, and add the name in brackets")
    min_confidence: float = Field(MIN_CONFIDENCE, ge=0, le=1)


class RowOptions(Options):
    """A row's own options, which override the query's."""

    model_config = ConfigDict(extra="ignore", strict=True)

    characters: list[list[str]] | None = Field(None, description="Names, each with its aliases")


class _Row(RowOptions):
    model_config = ConfigDict(extra="allow")


class TextRow(_Row):
    """Raw text, in `text` or the field that `text_field` names. Other fields come back."""

    text: str | list[dict[str, Any]] = Field(examples=["Marie lost her keys."])


class MessagesRow(_Row):
    messages: str | list[dict[str, Any]] = Field(description="Each with role, content and name")


class TokensRow(_Row):
    sentences: list[list[str]]


_Span = Annotated[list[int], Field(min_length=2, max_length=2)]


class Quotation(BaseModel):
    span: _Span
    speaker: int | None


class Replacement(BaseModel):
    span: _Span
    resolved_span: _Span
    text: str


class Named(BaseModel):
    name: str
    type: str | None


class NamedOnce(Named):
    span: _Span
    tokens: _Span


class Mentioned(Named):
    mentions: list[str]


class ChunkEntity(Mentioned):
    id: int
    aliases: list[str]


class Chunk(BaseModel):
    text: str
    span: _Span
    entities: list[ChunkEntity]
    named_once: list[Mentioned]


class Answer(BaseModel):
    """A row of `fairseq-coref resolve --format jsonl`."""

    model_config = ConfigDict(extra="allow")

    text: str
    sentences: list[list[str]]
    clusters: list[list[_Span]] = Field(description="[first, last] tokens of each mention")
    char_clusters: list[list[_Span]] = Field(description="[start, end) in `text`")
    names: list[str]
    types: list[str | None]
    aliases: list[list[str]]
    named_once: list[NamedOnce]
    quotations: list[Quotation]
    confidences: list[list[float | None]]
    resolved_text: str | None = None
    replacements: list[Replacement] | None = None
    chunks: list[Chunk] | None = None
    standalone: str | None = None


class Failure(BaseModel):
    error: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    waiting: int = Field(description="Requests that are not yet answered")
    uploading: int = Field(description="Requests whose body is still arriving")


def request_body(may_be_list: bool) -> dict[str, Any]:
    """Bodies are read by hand, so that one bad row of a list fails alone."""
    row = {"anyOf": [kind.model_json_schema() for kind in (TextRow, MessagesRow, TokensRow)]}
    rows = {"type": "array", "items": {"anyOf": [row, {"description": "A bad row fails alone"}]}}
    schema = {"anyOf": [row, rows]} if may_be_list else row
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def causes(errors: Any) -> str:
    """Pydantic's errors on one line."""
    return " ".join(f"{'.'.join(map(str, own['loc']))}: {own['msg']}." for own in errors[:5])
