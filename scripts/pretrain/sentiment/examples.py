"""What the sentiment model learns from, and how much each example counts."""

from pathlib import Path

import numpy as np
import pandas as pd
from benchmarks.public_sets import behaviour_test
from scipy.special import logit

from korean_cbow import CBoWClassifier, WordVectors
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.normalize import normalize_all
from korean_cbow.text.sentiments import NEGATIVE, NEUTRAL, POSITIVE
from pretrain.corpus import is_clear, pieces
from pretrain.labelled import SIDES
from pretrain.sentiment.inflected import inflected_examples
from pretrain.sources import benchmark_test_texts, column, lines, review_domains, rows
from pretrain.stages import kept

LABELS = POSITIVE, NEGATIVE, NEUTRAL
FILMS, TAUGHT, WRITTEN, INFLECTED = "films", "taught films", "written", "inflected"
PROSE, QUESTIONS = "prose", "questions"

_MOST_A_LABEL = 20_000  # Of one source, but for films.
_MOST_LOPSIDED = 3  # A domain's two sides weigh the same, but no more than so many of its rarer.
# These were chosen on a fifth of each source. Complaints carry over to a new domain less well than
# praise does, so they get more weight.
_SOURCE_WEIGHTS = {FILMS: 1.1, TAUGHT: 0.4, WRITTEN: 2.0, PROSE: 0.5, QUESTIONS: 0.5}
_COMPLAINT_WEIGHT = 1.4
_TAUGHT_TEXTS = 250_000
_SURE_LOGIT = 3  # About what the package's own models give a text at the margin.


def reviews(domain: str) -> pd.DataFrame:
    """Columns `text` and `label`, for and against."""
    table = pd.DataFrame([(row[0], row[2]) for row in rows(f"reviews/{domain}.tsv.gz")])
    table = table.set_axis(["text", "label"], axis=1)
    return table[table.label != NEUTRAL]  # Three stars are more often mixed than lukewarm.


def written() -> pd.DataFrame:
    files = sorted(Path(__file__).with_name("written").glob("*.tsv"))
    return pd.concat(pd.read_csv(it, sep="\t", quoting=3, keep_default_na=False) for it in files)


def taught(films: pd.DataFrame, vectors: WordVectors, seed: int) -> pd.DataFrame:
    """Unlabelled film reviews, with the soft `side` that a slower, better model gives them."""
    texts = pd.Series(lines("nsmc/unlabelled_reviews.txt.gz")).sample(
        _TAUGHT_TEXTS, random_state=seed
    )
    teacher = CBoWClassifier(
        preset="accurate", vectors=vectors, pretrained=False, random_state=seed
    )
    sides = logit(teacher.fit(films.text, films.label).predict_proba(texts)[:, 0]) / _SURE_LOGIT
    labels = np.where(sides > 0, POSITIVE, NEGATIVE)
    return pd.DataFrame({"text": texts, "label": labels, "side": sides.clip(-1, 1)})


def training_examples(folder: Path, seed: int) -> pd.DataFrame:
    """Columns `source`, `text`, `label` and `side`, from 1 to -1. `folder` has the table's stages.

    Copies of the benchmarks' test texts are left out.
    """
    prose = pieces(lines("kowiki/kowiki_sample.txt.gz")[::8]) + lines("text/prose.txt.gz")
    questions = lines("text/questions.txt.gz") + column("stylekqc/train.tsv", 0, quoted=False)
    tables = {
        WRITTEN: written(),
        INFLECTED: inflected_examples(seed),
        **{domain: reviews(domain) for domain in review_domains()},
        PROSE: pd.DataFrame({"text": prose, "label": NEUTRAL}),
        QUESTIONS: pd.DataFrame({"text": questions, "label": NEUTRAL}),
    }
    films = pd.DataFrame(rows("nsmc/ratings_train.txt"), columns=["id", "text", "label"])
    films["label"] = films.label.map({"0": NEGATIVE, "1": POSITIVE})
    behaviour = behaviour_test().text.tolist()
    # NSMC's training file stays whole beside its test file, as for every model scored on that.
    films = films[near_copy_groups([*behaviour, *films.text])[len(behaviour) :] >= len(behaviour)]
    tables[TAUGHT] = kept(
        folder / "taught-films.parquet",
        lambda: taught(films, WordVectors.load(folder / "skip-gram.kvec"), seed),
    )
    table = pd.concat(tables, names=["source"]).reset_index("source")
    table = table[is_clear(table.text.tolist(), [*benchmark_test_texts(), *behaviour])]
    table = pd.concat([table, films.assign(source=FILMS)], ignore_index=True)[
        ["source", "text", "label", "side"]
    ]
    table["side"] = table.side.fillna(table.label.map(SIDES))
    table["text"] = normalize_all(table.text.tolist())
    table = table[table.text != ""].sample(frac=1, random_state=seed, ignore_index=True)
    is_kept = table.groupby(["source", "label"]).cumcount() < _MOST_A_LABEL
    return table[is_kept | table.source.isin([FILMS, TAUGHT])].reset_index(drop=True)


def example_weights(examples: pd.DataFrame) -> np.ndarray:
    weights = examples.source.map(_SOURCE_WEIGHTS).fillna(1.0)
    starred = examples[examples.source.isin(review_domains())]
    sizes = starred.groupby(["source", "label"]).text.transform("size")
    by_domain = sizes.groupby(starred.source)
    even = np.minimum(by_domain.transform("size") / 2, _MOST_LOPSIDED * by_domain.transform("min"))
    weights[starred.index] = (
        even / sizes * np.where(starred.label == NEGATIVE, _COMPLAINT_WEIGHT, 1)
    )
    return weights.to_numpy(np.float32)
