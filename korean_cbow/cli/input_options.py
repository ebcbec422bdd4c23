"""The options that say which model to use, how to read a file and how to split its texts."""

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from korean_cbow.cli.output import note
from korean_cbow.messages import Message
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import get_tokenizer

if TYPE_CHECKING:
    import pandas as pd

    from korean_cbow.model.model import Model
    from korean_cbow.tables.examples import ReadReport

UNCALIBRATED = Message("This model was made from keywords. Its probabilities are not calibrated.")
ModelPath = Annotated[
    Path | None, Parameter(alias="-m", help='A saved model, or "bundled", which is the default.')
]
OnlyLabels = Annotated[
    list[str] | None, Parameter(help="Answer with only these labels, as in 긍정,부정.")
]


def open_model(path: Path | None, only: OnlyLabels = None) -> "Model":
    from korean_cbow.model.file import load_model
    from korean_cbow.model.restricted import restricted

    if path is None:
        note("Using the bundled sentiment model (긍정, 부정, 중립). For yours: --model FILE")
    if not (model := load_model(path)).is_calibrated:
        note(UNCALIBRATED)
    return restricted(model, only)


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class TextOptions:
    text_column: list[str] | None = None
    """Name or number (from 1) of the text column. Repeat it to join several."""

    encoding: str | None = None
    """Needed only for text in an unusual encoding."""

    sheet: str | None = None
    """Name or number (from 1) of the sheet, where a workbook has several."""

    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    """Whether the first row names the columns, where that is unclear."""


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class InputOptions(TextOptions):
    label_column: str | None = None
    """Name or number (from 1) of the label column."""

    ratings: str | None = None
    """Map stars, points or words to labels, as in 1-2=부정,4-5=긍정. Other ratings are left out."""

    multi_label: bool = False
    """Each row may have several labels."""

    def read(self, *paths: Path) -> list[tuple["pd.DataFrame", "ReadReport"]]:
        """Read labelled files, noting the columns taken and the rows skipped."""
        from korean_cbow.tables.several import read_several

        files = read_several(paths, **vars(self))
        for message in (each for _, report in files for each in report.notes()):
            note(message)
        return files


@Parameter(name="*", group="Tokenizer")
@dataclass(frozen=True, kw_only=True)
class TokenizerOptions:
    user_words: Path | None = None
    """A file of words to keep whole, one a line (mecab, kiwi, komoran)."""
    stop_words: Path | None = None
    """A file of tokens to drop, one a line."""
    drop_punctuation: bool = False
    """Drop tokens that are only punctuation."""
    keep_pos: str | None = None
    """Keep only tokens whose tag starts with one of these, such as NN,VV,VA."""
    norm: bool = False
    """Mend chat spelling, as in 입니닼ㅋㅋ (okt)."""
    stem: bool = False
    """Give verbs and adjectives in their dictionary form (okt)."""

    @property
    def any_set(self) -> bool:
        return any(astuple(self))

    def build(self, name: str) -> Tokenizer:
        return get_tokenizer(
            name,
            user_words=self.user_words or (),
            stop_words=self.stop_words or (),
            drop_punctuation=self.drop_punctuation,
            keep_pos=self.keep_pos or (),
            norm=self.norm,
            stem=self.stem,
        )
