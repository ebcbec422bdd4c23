"""The public data sets, each as (training texts, their labels, test texts, their labels)."""

import warnings
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from benchmarks.harness import data_folder
from korean_cbow import read_examples
from korean_cbow.tables.datasets import dataset_files

Data = tuple[list[str], list[Any], list[str], list[Any]]


def read(path: Path, **options: Any) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # NSMC has a few blank rows.
        return read_examples(path, **options)


def as_data(train: pd.DataFrame, test: pd.DataFrame) -> Data:
    return train.text.tolist(), train.label.tolist(), test.text.tolist(), test.label.tolist()


def nsmc() -> Data:
    return as_data(*map(read, dataset_files("nsmc")))


def intents() -> Data:
    folder = data_folder() / "3i4k"
    return as_data(read(folder / "fci_train_val.txt"), read(folder / "fci_test.txt"))


def chatbot() -> Data:
    rows = read(data_folder() / "chatbot/ChatbotData.csv", text_column="Q", label_column="label")
    return as_data(rows[rows.index % 5 != 4], rows[rows.index % 5 == 4])


def hate() -> Data:
    files = (data_folder() / "korean-hate-speech" / name for name in ("train.tsv", "dev.tsv"))
    return as_data(*(read(file, text_column="comments", label_column="hate") for file in files))


def kote() -> Data:
    files = (data_folder() / "kote" / name for name in ("val.tsv", "test.tsv"))
    return as_data(*(read(file, multi_label=True) for file in files))


def behaviour_test() -> pd.DataFrame:
    """Model-written, model-labelled sentences: columns `kind`, `domain`, `label` and `text`."""
    return pd.read_csv(Path(__file__).with_name("sentiment_behaviour.tsv"), sep="\t")


def unlabelled_reviews() -> Path:
    return data_folder() / "nsmc/unlabelled_reviews.txt.gz"


def wikipedia() -> Path:
    return data_folder() / "kowiki/kowiki_sample.txt.gz"


def few_label_tasks() -> ModuleType:
    """The module beside the data folder that defines the six tasks: `tasks()` and `draws()`."""
    spec = spec_from_file_location("few_label_tasks", data_folder().parent / "few_label_tasks.py")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
