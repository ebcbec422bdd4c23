"""From no labels: keyword models, and `label` simulated with the tasks' own labels as answers."""

from collections.abc import Sequence
from statistics import mean

import numpy as np

from benchmarks.harness import show, target
from benchmarks.public_sets import few_label_tasks
from korean_cbow import CBoWClassifier
from korean_cbow.labelling import Labelling
from korean_cbow.model.model import Model

TOPICS = {
    "쇼핑": ["주문", "배송"],
    "스마트홈": ["가전", "청소"],
    "메신저": ["문자", "카톡"],
    "일정": ["약속", "회의"],
    "오락": ["영화", "음악"],
    "날씨 뉴스": ["기온"],
}
GAINS = {50: 2, 200: 1}
_RUNS, _RANDOM_DRAWS, _REFIT_EVERY = 5, 3, 10

Pairs = Sequence[tuple[str, str]]


def run() -> None:
    tasks = {
        name: (pool, test) for name, size, pool, test in few_label_tasks().draws() if size == 2_000
    }
    pool, test = tasks["stylekqc"]
    texts, topics = [text for text, _ in test], [list(TOPICS)[int(number)] for _, number in test]
    for name, keywords, goal in (("names alone", list(TOPICS), 55), ("with keywords", TOPICS, 75)):
        model = CBoWClassifier.from_keywords(keywords, [text for text, _ in pool])
        target(f"stylekqc, {name}", 100 * model.score(texts, topics), at_least=goal)

    runs = [
        row for task in tasks.values() for seed in range(_RUNS) for row in simulate(*task, seed)
    ]
    means = [
        {key: mean(row[key] for row in runs if row["answers"] == size) for key in runs[0]}
        for size in GAINS
    ]
    show("Accuracy, and the share of intervals that cover it: means of six tasks", means)
    for row in means:
        gain, size = row["chosen"] - row["random"], row["answers"]
        target(f"gain at {size} answers", gain, at_least=GAINS[int(size)])
    target("intervals that cover, %", 100 * mean(row["covers"] for row in runs), at_least=90)


def simulate(pool: Pairs, test: Pairs, seed: int) -> list[dict[str, float]]:
    """The pool is the user's file, so the truth is the accuracy on its unanswered rows."""
    order = np.random.default_rng(seed).permutation(len(pool))
    texts, labels = np.array(pool, object)[order[: len(pool) * 9 // 10]].T  # Another file each run.
    test_texts, truths = np.array(test, object).T
    labelling, rows = Labelling(texts, labels=sorted(set(labels)), random_state=seed), []
    for count in range(1, max(GAINS) + 1):
        labelling.answer(row := labelling.next().row, labels[row])
        if count % _REFIT_EVERY == 0:
            labelling.refit()
        if count in GAINS:
            draws = (slice(n * count, (n + 1) * count) for n in range(_RANDOM_DRAWS))
            chosen = labelling.model
            drawn = [CBoWClassifier().fit(texts[draw], labels[draw]) for draw in draws]
            rest = np.setdiff1d(np.arange(len(texts)), list(labelling.answers()))
            low, high = labelling.assess().interval or (1, 0)
            rows.append(
                {
                    "answers": count,
                    "chosen": 100 * _accuracy(chosen, test_texts, truths),
                    "random": 100 * mean(each.score(test_texts, truths) for each in drawn),
                    "covers": float(low <= _accuracy(chosen, texts[rest], labels[rest]) <= high),
                }
            )
    labelling.close()
    return rows


def _accuracy(model: Model, texts: np.ndarray, truths: np.ndarray) -> float:
    return float(np.mean(model.classify(texts.tolist())["label"] == truths))
