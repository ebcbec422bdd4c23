"""Our classifier and its peers behind one interface, all starting from raw text."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import median_seconds, timed
from korean_cbow.parallel import core_count

Texts = list[str]


class Ours:
    def __init__(self, **options: Any) -> None:
        from korean_cbow import CBoWClassifier

        self._model = CBoWClassifier(**options)
        # Kernels compile once after installing; load them, as the peers load their libraries.
        texts = ["가나 다", "라마 바"] * 100
        CBoWClassifier().fit(texts, [0, 1] * 100).predict(texts)

    def fit(self, texts: Texts, labels: Texts) -> None:
        self._model.fit(texts, labels)

    def predict(self, texts: Texts) -> Sequence[str]:
        return self._model.predict(texts)


class Bundled(Ours):
    def fit(self, texts: Texts, labels: Texts) -> None:
        self._model = self._model.load()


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

    def save(self, path: Path) -> None:
        self._model.save_model(str(path))

    def _lines(self, texts: Texts) -> Texts:
        return [self._prepare(text).replace("\n", " ") for text in texts]


OURS, BUNDLED = "korean-cbow", "korean-cbow, bundled"
FASTTEXT, FASTTEXT_MECAB = "fastText, characters", "fastText, Mecab"
PEERS = {
    FASTTEXT_MECAB: lambda: FastText(mecab=True),
    FASTTEXT: lambda: FastText(mecab=False),
    "TF-IDF + LinearSVC": tfidf_svm,
}


def contest(
    name: str, data: tuple[Texts, Texts, Texts, Texts], options: Any = None
) -> dict[str, Any]:
    """Train and test one contender; a name that is not a peer's is ours, with these options."""
    texts, labels, test_texts, test_labels = data
    ours = Bundled if name == BUNDLED else Ours
    model = PEERS[name]() if name in PEERS else ours(**(options or {}))
    train_seconds = timed(model.fit, texts, labels)[1]
    predicted, first_seconds = timed(model.predict, test_texts)
    singles = [[text] for text in test_texts[:2_000]]
    return {
        "model": name,
        "accuracy": 100 * np.mean(np.array(predicted, object) == np.array(test_labels, object)),
        "train_s": train_seconds,
        "first_predict_s": first_seconds,
        "predict_s": median_seconds(model.predict, test_texts),
        "one_text_us": median_seconds(lambda: list(map(model.predict, singles)))
        / len(singles)
        * 1e6,
    }
