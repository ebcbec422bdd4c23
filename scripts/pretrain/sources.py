"""The text to learn from, and the benchmarks' test texts, which must stay out of it."""

import csv
import gzip
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.harness import data_folder
from benchmarks.public_sets import few_label_tasks

_LONG_ARTICLE, _ARTICLE_START = 2_500, 3_500  # Short articles are mostly stubs from templates.


def lines(name: str) -> list[str]:
    with gzip.open(data_folder() / name, "rt", encoding="utf-8") as file:
        return file.read().split("\n")


def rows(name: str, *, header: bool = True, quoted: bool = True) -> list[list[str]]:
    path = data_folder() / name
    with (gzip.open if path.suffix == ".gz" else open)(
        path, "rt", encoding="utf-8", newline=""
    ) as file:
        quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        table = csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t", quoting=quoting)
        return list(table)[header:]


def column(name: str, *positions: int, **options: bool) -> list[str]:
    return [row[at] for row in rows(name, **options) for at in positions if at < len(row)]


def review_domains() -> list[str]:
    return sorted(file.name.split(".")[0] for file in (data_folder() / "reviews").glob("*.tsv.gz"))


def training_texts(wikipedia: Path | None) -> Iterator[tuple[str, list[str]]]:
    """Each kind of text. Of the six tasks, stylekqc and sns give none, and nor does kochat."""
    yield "wikipedia", _articles(wikipedia) if wikipedia else lines("kowiki/kowiki_sample.txt.gz")
    reviews = (column(f"reviews/{domain}.tsv.gz", 0) for domain in review_domains())
    yield "reviews", [text for texts in reviews for text in texts]
    yield "films", lines("nsmc/unlabelled_reviews.txt.gz")
    comments = lines("text/news_comments.txt.gz") + lines("text/tweets.txt.gz")
    comments += column("kote/val.tsv", 1, header=False, quoted=False)
    yield "comments", comments + column("korean-hate-speech/train.tsv", 0)
    speech = column("3i4k/fci_train_val.txt", 1, header=False, quoted=False)
    yield "speech", speech + lines("text/questions.txt.gz")
    yield "chat", column("chatbot/ChatbotData.csv", 0, 1)
    yield "prose", lines("text/prose.txt.gz") + column("text/nli.tsv", 0, 1, quoted=False)


@cache
def benchmark_test_texts() -> list[str]:
    """Every text that a benchmark scores."""
    texts = [text for _, test in few_label_tasks().tasks().values() for text, _ in test]
    texts += column("nsmc/ratings_test.txt", 1)
    texts += column("kote/test.tsv", 1, header=False, quoted=False)
    texts += column("kochat/intent_data.csv", 0) + column("kochat/ood_data.csv", 0)
    for name, quoted in (
        ("korean-hate-speech/apeach_test.csv", True),
        ("korsts/sts-test.tsv", False),
    ):
        texts += [cell for row in rows(name, quoted=quoted) for cell in row if len(cell) > 4]
    return texts


def _articles(folder: Path) -> list[str]:
    """Paragraphs from the starts of the long articles, in the files that WikiExtractor writes."""
    paragraphs = []
    for file in sorted(folder.rglob("wiki_*")):
        for article in re.split("</?doc.*>", file.read_text(encoding="utf-8", errors="ignore")):
            if len(article) >= _LONG_ARTICLE:
                paragraphs += article[:_ARTICLE_START].split("\n")[:-1]
    return paragraphs
