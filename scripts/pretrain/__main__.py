"""Build the pretrained table or the sentiment model, or score that on left-out domains.

Run it again with the same folder to go on after a stop.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from korean_cbow.bundled import PRETRAINED_TABLE, SENTIMENT_MODEL
from korean_cbow.model.file import save_model
from pretrain.lessons import Lessons
from pretrain.sentiment.examples import training_examples
from pretrain.sentiment.left_out import score_left_out_domains
from pretrain.sentiment.model import SentimentTrainer
from pretrain.table import joined, save_table

# Each student's share of the variance. These were chosen on the few-label tasks' training pools.
VARIANCE_SHARES = {
    "skip-gram": 1,
    "kiwi": 0.4,
    "transformer": 0.6,
    "endings": 0.2,
    "sentiment": 0.05,
    "emotions": 0.45,
}
DIM = 192
_WITHOUT_LABELS, _SENTIMENT_DIM = ("skip-gram", "kiwi", "transformer"), 256
_SAMPLE_TEXTS = 12_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pretrain/run", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the stages' results: about 2 GB")
    parser.add_argument("--make", choices=["table", "sentiment", "left-out"], default="table")
    parser.add_argument("--wikipedia", type=Path, help="WikiExtractor's output; else the sample")
    parser.add_argument("--transformer-texts", type=int, default=43_008)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, help="by default, the file in data/")
    given = parser.parse_args()

    settings = json.dumps([str(given.wikipedia), given.transformer_texts, given.seed])
    record = given.folder / "settings.json"
    if record.exists() and record.read_text("utf-8") != settings:
        parser.error(f"{given.folder} holds a run with other settings; name another folder")
    given.folder.mkdir(parents=True, exist_ok=True)
    record.write_text(settings, "utf-8")

    lessons = Lessons(given.folder, given.wikipedia, given.transformer_texts, given.seed)
    if given.make == "left-out":
        return score_left_out_domains(_sentiment_trainer(lessons))
    if given.make == "sentiment":
        output = given.output or SENTIMENT_MODEL
        save_model(_sentiment_trainer(lessons).model(), output, quantize=True)
    else:
        output = given.output or PRETRAINED_TABLE
        save_table(lessons.vocabulary, _table(lessons, VARIANCE_SHARES, DIM), output)
    return print(f"Saved {output}: {output.stat().st_size:,} bytes")


def _table(lessons: Lessons, shares: dict[str, float], dim: int) -> np.ndarray:
    students, vocabulary = {name: lessons.student(name) for name in shares}, lessons.vocabulary
    return joined(vocabulary, students, vocabulary.bags(lessons.texts(_SAMPLE_TEXTS)), shares, dim)


def _sentiment_trainer(lessons: Lessons) -> SentimentTrainer:
    """Its table never saw a label, so that a domain which is left out is wholly left out."""
    table = _table(
        lessons, {name: VARIANCE_SHARES[name] for name in _WITHOUT_LABELS}, _SENTIMENT_DIM
    )
    return SentimentTrainer(
        training_examples(lessons.folder, lessons.seed), lessons.vocabulary, table, lessons.seed
    )


if __name__ == "__main__":
    main()
