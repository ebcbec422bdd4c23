"""Build the pretrained table. Run it again with the same folder to go on after a stop."""

import argparse
import json
from pathlib import Path

from korean_cbow.bundled import PRETRAINED_TABLE
from pretrain.lessons import Lessons
from pretrain.table import joined, save_table

# Each student's share of the variance. These were chosen on the few-label tasks' training pools.
SHARES = {
    "skip-gram": 1,
    "kiwi": 0.4,
    "transformer": 0.6,
    "endings": 0.2,
    "sentiment": 0.05,
    "emotions": 0.45,
}
DIM = 192
_SAMPLE_TEXTS = 12_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/pretrain/run", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the stages' results: about 2 GB")
    parser.add_argument("--wikipedia", type=Path, help="WikiExtractor's output; else the sample")
    parser.add_argument("--transformer-texts", type=int, default=43_008)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", type=Path, default=PRETRAINED_TABLE)
    given = parser.parse_args()

    settings = json.dumps([str(given.wikipedia), given.transformer_texts, given.seed])
    record = given.folder / "settings.json"
    if record.exists() and record.read_text("utf-8") != settings:
        parser.error(f"{given.folder} holds a run with other settings; name another folder")
    given.folder.mkdir(parents=True, exist_ok=True)
    record.write_text(settings, "utf-8")

    lessons = Lessons(given.folder, given.wikipedia, given.transformer_texts, given.seed)
    students, vocabulary = {name: lessons.student(name) for name in SHARES}, lessons.vocabulary
    sample = vocabulary.bags(lessons.texts(_SAMPLE_TEXTS))
    save_table(vocabulary, joined(vocabulary, students, sample, SHARES, DIM), given.output)
    print(f"Saved {given.output}: {given.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
