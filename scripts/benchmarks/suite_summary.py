"""`summarize` on real reviews: its shares, its changes, and how it scales."""

from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.harness import command, data_folder, show, target
from korean_cbow import CBoWClassifier, summarize
from korean_cbow.analysis.summary.labelling import from_model

DOMAINS = ("apps", "delivery", "fashion", "hotels", "restaurants")
# Model-written. Each trial plants one complaint, in these wordings and with these endings.
PLANTED = [
    ["쿠폰 적용이 안 돼요", "쿠폰이 적용되지 않습니다", "할인 쿠폰이 자꾸 안 먹히네요"],
    ["결제가 두 번 됐어요", "카드 결제가 중복으로 됐습니다", "이중 결제가 돼서 황당하네요"],
    ["벌레가 나왔어요", "안에서 벌레가 나와서 놀랐습니다", "벌레가 들어 있네요"],
    [
        "상담원이 전화를 안 받아요",
        "고객센터가 전화를 받지 않습니다",
        "문의 전화를 아무도 안 받네요",
    ],
    ["영수증이 누락됐어요", "영수증이 빠져 있습니다", "영수증을 안 주셨네요"],
]
_ENDINGS = ["", " 정말 실망입니다", ". 확인 부탁드려요", " ㅠㅠ", ". 다시는 이용 안 합니다"]
_MONTHS, _A_MONTH, _TRIALS = 6, 2_000, 10


def run() -> None:
    files = sorted((data_folder() / "reviews").glob("*.tsv.gz"))
    tables = {
        file.name.split(".")[0]: pd.read_csv(file, sep="\t", keep_default_na=False, dtype=str)
        for file in files
    }
    models = {domain: _without(domain, tables) for domain in DOMAINS}
    _shares(tables, models)
    _changes(tables, models)
    _scale(pd.concat(tables.values()))


def _without(domain: str, tables: dict[str, pd.DataFrame]) -> CBoWClassifier:
    """An ordinary model of the other domains, with up to 3,000 reviews a side from each."""
    parts = [
        table[table.sentiment != "중립"].sample(frac=1, random_state=0)
        for name, table in tables.items()
        if name != domain
    ]
    even = (
        it.groupby("sentiment").head(min(3_000, it.sentiment.value_counts().min())) for it in parts
    )
    train = pd.concat(even)
    return CBoWClassifier(preset="fast").fit(train.text, train.sentiment)


def _shares(tables: dict[str, pd.DataFrame], models: dict[str, CBoWClassifier]) -> None:
    rows = []
    for domain, model in models.items():
        polar = tables[domain][tables[domain].sentiment != "중립"].reset_index()
        is_negative = polar.sentiment == "부정"
        rows.append({"domain": domain, "by the stars": 100 * is_negative.mean()})
        for name, each in (("bundled", CBoWClassifier.load(only="긍정,부정")), ("unseen", model)):
            labelled = from_model(each.model_, polar.text.tolist())
            found = labelled.shares(np.arange(len(polar)))
            rows[-1] |= {
                name: 100 * found.shares["부정"],
                f"{name}, counted": 100 * found.counts["부정"] / found.rows,
            }
        if domain == "delivery":
            shops = [it for it in polar.groupby("item").indices.values() if len(it) >= 100]
            pairs = [
                (labelled.shares(it, found).shares["부정"], is_negative[it].mean()) for it in shops
            ]
            target(
                f"Spearman of {len(shops)} delivery shops", spearmanr(pairs).statistic, at_least=0.9
            )
    show("The share of 부정 among polar reviews, %", rows)
    target("mean error", mean(abs(row["unseen"] - row["by the stars"]) for row in rows), at_most=3)


def _changes(tables: dict[str, pd.DataFrame], models: dict[str, CBoWClassifier]) -> None:
    found = alarms = 0
    for trial in range(_TRIALS):
        rng, domain = np.random.default_rng(trial), DOMAINS[trial % len(DOMAINS)]
        frame = tables[domain].sample(_MONTHS * _A_MONTH, random_state=trial, ignore_index=True)
        frame = frame[["text"]].assign(
            date=[f"2024-{1 + n // _A_MONTH:02}-15" for n in frame.index]
        )
        month, wordings = rng.integers(1, _MONTHS), PLANTED[(trial + trial // 5) % len(PLANTED)]
        planted = month * _A_MONTH + np.arange(_A_MONTH // 20)
        frame.loc[planted, "text"] = [rng.choice(wordings) + rng.choice(_ENDINGS) for _ in planted]
        summary = summarize(frame, models[domain])
        theirs = {it.name for it in summary.themes if np.isin(it.members, planted).mean() > 0.5}
        found += any(it.name in theirs and it.after > it.before for it in summary.changes[:3])
        shuffled = frame.assign(date=rng.permutation(frame.date.to_numpy()))
        alarms += bool(summarize(shuffled, models[domain]).changes)
    target("trials with the planted complaint in the top three", found, at_least=9)
    target("trials with any change once dates are shuffled", alarms, at_most=1)


def _scale(reviews: pd.DataFrame) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        for size in (10_000, 100_000, 1_000_000):
            drawn = reviews.sample(size, replace=size > len(reviews), random_state=0)
            drawn[["text", "date"]].to_csv(file := Path(folder, "reviews.csv"), index=False)
            done = command("summarize", file, "--json")
            rows.append({"rows": size, "seconds": done["seconds"], "peak_mb": done["peak_mb"]})
    show("summarize, as a whole process", rows)
    target("peak MB for 100,000", rows[1]["peak_mb"], at_most=1_500)
    target("time for ten times as many", rows[2]["seconds"] / rows[1]["seconds"], at_most=11)
