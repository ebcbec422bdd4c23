"""The default model beside its peers on other tasks, and what starting from a model gains."""

from statistics import mean

import numpy as np
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import public_sets
from benchmarks.contenders import OURS, PEERS, contest, tfidf_svm
from benchmarks.harness import isolated, show, target, timed
from korean_cbow import CBoWClassifier

POLAR = ["긍정", "부정"]
SETS = {
    "nsmc": public_sets.nsmc,
    "3i4k": public_sets.intents,
    "chatbot": public_sets.chatbot,
    "hate": public_sets.hate,
}


def run() -> None:
    leads = {}
    for name, load in SETS.items():
        data = load()
        ours, *peers = rows = [isolated(contest, model, data) for model in (OURS, *PEERS)]
        show(name, rows)
        leads[name] = ours["accuracy"] - max(peer["accuracy"] for peer in peers)
    del leads["hate"]  # Its 471 test rows are too few to hold anyone to.
    target("mean lead over the best peer", mean(leads.values()), at_least=0)
    target("smallest lead over the best peer", min(leads.values()), at_least=-0.3)
    _several_labels()
    _starting_from_the_bundled_model()


def _several_labels() -> None:
    texts, labels, test_texts, test_labels = public_sets.kote()
    binarizer = MultiLabelBinarizer()
    y, truth = binarizer.fit_transform(labels), binarizer.transform(test_labels)

    def peer() -> np.ndarray:
        """Each label's threshold is the best for F1 on out-of-fold scores."""
        (_, vectorizer), (_, svm) = tfidf_svm().steps
        features, model = vectorizer.fit_transform(texts), OneVsRestClassifier(svm)
        held_out = cross_val_predict(model, features, y, method="decision_function")
        thresholds = []
        for column, scores in zip(y.T, held_out.T, strict=True):
            precision, recall, cuts = precision_recall_curve(column, scores)
            thresholds.append(
                cuts[np.argmax((precision * recall / (precision + recall + 1e-9))[:-1])]
            )
        return (
            model.fit(features, y).decision_function(vectorizer.transform(test_texts)) >= thresholds
        )

    rows = []
    runs = {
        OURS: lambda: CBoWClassifier().fit(texts, y).predict(test_texts),
        "TF-IDF, one against the rest": peer,
    }
    for name, work in runs.items():
        predicted, seconds = timed(work)
        rows.append(
            {
                "model": name,
                "macro_f1": 100 * f1_score(truth, predicted, average="macro"),
                "seconds": seconds,
            }
        )
    show("kote", rows)
    target("kote macro F1", rows[0]["macro_f1"], at_least=rows[1]["macro_f1"])


def _starting_from_the_bundled_model() -> None:
    """Two-way sentiment from outside film reviews."""
    tasks = {
        "kote: complaint or joy": (public_sets.kote(), {"0": "부정", "42": "긍정"}),
        "chatbot: break-up or love": (public_sets.chatbot(), {"1": "부정", "2": "긍정"}),
    }
    rows = []
    for task, (data, names) in tasks.items():
        train, test = _renamed(*data[:2], names), _renamed(*data[2:], names).T
        for size in (100, 300, 1_000):
            draws = [np.random.default_rng(seed).permutation(train)[:size].T for seed in range(3)]
            fresh = [CBoWClassifier().fit(*draw) for draw in draws]
            continued = [CBoWClassifier.load(only=POLAR).partial_fit(*draw) for draw in draws]
            rows.append(
                {
                    "task": task,
                    "labelled texts": size,
                    "bundled as it is": 100 * CBoWClassifier.load(only=POLAR).score(*test),
                    "from nothing": mean(100 * model.score(*test) for model in fresh),
                    "from bundled": mean(100 * model.score(*test) for model in continued),
                }
            )
    show("Starting from the bundled model: accuracy, mean of three draws", rows)


def _renamed(texts: list[str], labels: list, names: dict[str, str]) -> np.ndarray:
    """Rows of text and new name, for the texts that have exactly one of the named labels."""
    held = (set(np.atleast_1d(label)) & set(names) for label in labels)
    pairs = zip(texts, held, strict=True)
    return np.array([(text, names[own.pop()]) for text, own in pairs if len(own) == 1], object)
