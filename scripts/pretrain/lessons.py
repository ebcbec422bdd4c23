"""A student of each teacher, each starting from what the earlier ones know."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pretrain import labelled, static_teachers, transformer
from pretrain.corpus import build_corpus, drawn
from pretrain.stages import kept, kept_in_chunks
from pretrain.student import Vocabulary, distil, mapped

SOURCE_SHARES = {
    "wikipedia": 40,
    "reviews": 20,
    "films": 8,
    "comments": 11,
    "speech": 10,
    "chat": 6,
    "prose": 5,
}
NGRAMS = 175_000
_SKIP_GRAM_TEXTS, _KIWI_TEXTS = 1_000_000, 200_000

Examples = tuple[Sequence[str], np.ndarray]


class Lessons:
    """Every step keeps its result in `folder`, and runs only when that is missing."""

    def __init__(
        self, folder: Path, wikipedia: Path | None, transformer_texts: int, seed: int
    ) -> None:
        self.folder, self.transformer_texts, self.seed = folder, transformer_texts, seed
        self.corpus = kept(folder / "corpus.parquet", lambda: build_corpus(wikipedia, seed))
        self.rows = drawn(self.corpus, SOURCE_SHARES, _SKIP_GRAM_TEXTS)

    def texts(self, count: int) -> list[str]:
        return self.corpus.text.iloc[self.rows[:count]].tolist()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        def make() -> pd.DataFrame:
            return pd.DataFrame(vars(Vocabulary.of(self.texts(_SKIP_GRAM_TEXTS // 2), NGRAMS)))

        table = kept(self.folder / "vocabulary.parquet", make)
        return Vocabulary(table["keys"].to_numpy(copy=True), table["weights"].to_numpy(copy=True))

    def student(self, name: str) -> np.ndarray:
        """(n-grams, the teacher's dim)."""
        # The teacher, the students to start from, the epochs and the rate.
        plans: dict[str, tuple[Callable[[], Examples], list[str], int, float]] = {
            "skip-gram": (self._skip_gram, [], 2, 0.3),
            "endings": (self._endings, [], 1, 0.2),
            "kiwi": (self._kiwi, ["skip-gram"], 2, 0.15),
            "transformer": (self._transformer, ["skip-gram", "kiwi"], 3, 0.1),
            "sentiment": (
                lambda: labelled.sentiment_examples(self.seed),
                ["skip-gram", "transformer"],
                3,
                0.1,
            ),
            "emotions": (
                labelled.emotion_examples,
                ["skip-gram", "transformer", "sentiment"],
                1,
                0.03,
            ),
        }
        teacher, earlier, epochs, rate = plans[name]

        def make() -> np.ndarray:
            texts, targets = teacher()
            targets -= targets.mean(axis=0, dtype=np.float32)
            vocabulary, bags = self.vocabulary, self.vocabulary.bags(texts)
            start = np.zeros((len(vocabulary.keys), targets.shape[1]), np.float32)
            if earlier:
                start = mapped(
                    vocabulary, np.hstack(list(map(self.student, earlier))), bags, targets
                )
            return distil(vocabulary, start, bags, targets, epochs, rate, self.seed)

        return kept(self.folder / f"student-{name}.npy", make)

    def _mecab_sums(self, count: int, a: float, cut: Callable = list) -> Examples:
        def tag() -> pd.DataFrame:
            return pd.DataFrame({"tabbed": static_teachers.mecab_tokens(self.corpus.text.tolist())})

        tabbed = kept(self.folder / "mecab.parquet", tag).tabbed
        vectors = kept(
            self.folder / "skip-gram.kvec",
            lambda: static_teachers.skip_gram_vectors(tabbed, self.seed),
        )
        chosen = cut(tabbed.iloc[self.rows[:count]].tolist())
        return self.texts(count), static_teachers.sif_sums(vectors, chosen, a)

    def _skip_gram(self) -> Examples:
        return self._mecab_sums(_SKIP_GRAM_TEXTS, 1e-3)

    def _endings(self) -> Examples:
        return self._mecab_sums(_KIWI_TEXTS, 1e-1, static_teachers.endings)

    def _kiwi(self) -> Examples:
        texts = self.texts(_KIWI_TEXTS)
        table = kept(
            self.folder / "kiwi.parquet",
            lambda: pd.DataFrame({"tabbed": static_teachers.kiwi_tokens(texts)}),
        )
        tabbed = table.tabbed.tolist()
        vectors = kept(self.folder / "kiwi.kvec", lambda: static_teachers.kiwi_vectors(tabbed))
        return texts, static_teachers.sif_sums(vectors, tabbed)

    def _transformer(self) -> Examples:
        short = self.corpus[self.corpus.text.str.len() <= transformer.LONGEST]
        texts = short.text.iloc[
            drawn(short, transformer.SOURCE_SHARES, self.transformer_texts)
        ].tolist()
        vectors = kept_in_chunks(
            self.folder / "transformer", texts, transformer.transformer_vectors
        )
        vectors = vectors.astype(np.float32)
        return texts, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
