"""What requests and answers hold. /openapi.json is made from these."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.server.limits import MAX_EXPLAINED_TEXTS, MAX_TEXTS
from korean_cbow.tables.write import OUTPUT_ENDINGS

Label = str | bool | int | float
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
Name = Annotated[str, Field(max_length=1_000)]
MinProbability = Annotated[float, Field(ge=0, le=1, description="Give no label below this.")]
Reason = Annotated[str | None, Field(description="Why there is no label.")]
Format: TypeAlias = Literal[tuple(ending[1:] for ending in OUTPUT_ENDINGS)]  # type: ignore[valid-type]


class JsonRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class PredictRequest(JsonRequest):
    texts: list[Text] = Field(max_length=MAX_TEXTS, fail_fast=True, examples=[["꿀잼"]])
    min_probability: MinProbability = 0.0


class ExplainRequest(JsonRequest):
    texts: list[Text] = Field(max_length=MAX_EXPLAINED_TEXTS, fail_fast=True, examples=[["꿀잼"]])
    label: Name | bool | int | float | None = Field(
        None, description="Explain this label instead of the likeliest."
    )


class UploadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field("upload", description="The file's name, with its ending.")
    format: Format | None = Field(None, description="By default that of the upload, else csv.")
    text_column: list[Name] = Field([], description="A name or a number from 1. It can repeat.")
    sheet: Name | None = Field(None, description="A name or a number from 1.")
    encoding: str | None = Field(
        None, pattern=r"^[\w -]{1,40}$", description="If not UTF-8, UTF-16 or CP949."
    )
    min_probability: MinProbability = 0.0


class Prediction(BaseModel):
    text: str
    label: Label | None
    probability: float | None
    reason: Reason


class MultiLabelPrediction(BaseModel):
    text: str
    labels: list[Label] = Field(description="Likeliest first.")
    probabilities: list[float]
    reason: Reason


class Health(BaseModel):
    status: Literal["ok"]
    labels: list[Label]
    multi_label: bool


class ColumnChoice(BaseModel):
    text_column: str = Field(description="What to send to choose this column.")
    title: str = Field(description="Its name, or else its first value.")


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix.")
    columns: list[ColumnChoice] = Field([], description="If an upload's text column is unclear.")
