"""What a model is, and what saved it."""

import os
from dataclasses import dataclass
from typing import Any

from korean_cbow.model.file import fingerprint, read_model
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import Only, restricted


@dataclass
class _RecordedTokenizer:
    """It only knows its own record, so a file can be described where its tagger is missing."""

    record: dict[str, Any]

    def config(self) -> dict[str, Any]:
        return self.record


def model_info(model: Model) -> dict[str, Any]:
    """JSON values."""
    return {
        "labels": list(model.labels),
        "multi_label": model.multi_label,
        "recipe": model.recipe,
        "rows": model.text_count,
        "held_out": model.held_out and dict(model.held_out),
        "kept_sentences": len(model.kept_texts),
        "fingerprint": fingerprint(model),
    }


def file_info(path: str | os.PathLike[str], only: Only = None) -> dict[str, Any]:
    """Those of a saved model, with the versions of its format and of the package that saved it."""
    model, format_version, package_version = read_model(path, _RecordedTokenizer)
    return model_info(restricted(model, only)) | {
        "version": package_version,
        "format": format_version,
    }
