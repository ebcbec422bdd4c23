"""Our classifier and its peers behind one interface, all starting from raw text."""

import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import timed
from korean_cbow.parallel import core_count

Texts = list[str]


class Ours:
    def __init__(self, **options: Any) -> None:
        from korean_cbow import CBoWClassifier

        self._model = CBoWClassifier(**options)
        # Kernels compile once after installing; load them, as the peers load their libraries.
        CBoWClassifier(preset="fast").fit(["가나 다", "라마 바"] * 5, [0, 1] * 5).predict(["가나"])

    def fit(self, texts: Texts, labels: Texts) -> None:
        self._model.fit(texts, labels)

    def predict(self, texts: Texts) -> Sequence[str]:
        return self._model.predict(texts)


def tfidf_svm() -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True)
    return make_pipeline(vectorizer, LinearSVC(C=0.5))


class FastText:
    """Word bigrams, over Mecab's tokens or over raw words with their 1 to 4 character n-grams."""

    def __init__(self, mecab: bool) -> None:
        import fasttext
        import mecab_ko

        self._train = fasttext.train_supervised
        self._prepare = mecab_ko.Tagger("-Owakati").parse if mecab else str
        self._subwords = {} if mecab else {"minn": 1, "maxn": 4}

    def fit(self, texts: Texts, labels: Texts) -> None:
        with TemporaryDirectory() as folder:
            lines = map("__label__{} {}\n".format, labels, self._lines(texts))
            (file := Path(folder, "train.txt")).write_text("".join(lines), encoding="utf-8")
            epochs = 5 if len(texts) > 100_000 else 25
            self._model = self._train(
                str(file),
                epoch=epochs,
                wordNgrams=2,
                thread=core_count(),
                verbose=0,
                **self._subwords,
            )

    def predict(self, texts: Texts) -> Sequence[str]:
        return [best[0][len("__label__") :] for best in self._model.predict(self._lines(texts))[0]]

    def _lines(self, texts: Texts) -> Texts:
        return [self._prepare(text).replace("\n", " ") for text in texts]


OURS, FASTTEXT_MECAB = "korean-cbow", "fastText, Mecab"
PEERS = {
    FASTTEXT_MECAB: lambda: FastText(mecab=True),
    "fastText, characters": lambda: FastText(mecab=False),
    "TF-IDF + LinearSVC": tfidf_svm,
}


def contest(
    name: str, data: tuple[Texts, Texts, Texts, Texts], options: Any = None
) -> dict[str, Any]:
    """Train and test one contender; a name that is not a peer's is ours, with these options."""
    texts, labels, test_texts, test_labels = data
    model = PEERS[name]() if name in PEERS else Ours(**(options or {}))
    train_seconds = timed(model.fit, texts, labels)[1]
    predicted, predict_seconds = timed(model.predict, test_texts)
    singles, started = test_texts[:2_000], time.perf_counter()
    for text in singles:
        model.predict([text])
    return {
        "model": name,
        "accuracy": 100
        * float(np.mean(np.array(predicted, object) == np.array(test_labels, object))),
        "train_s": train_seconds,
        "predict_s": predict_seconds,
        "one_text_us": (time.perf_counter() - started) / len(singles) * 1e6,
    }
