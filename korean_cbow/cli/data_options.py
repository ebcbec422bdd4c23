"""The options that say what to train and test on."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from cyclopts import Parameter

from korean_cbow.analysis.evaluation import TEST_SHARE, Trial, split_examples
from korean_cbow.bundled import SAMPLE_REVIEWS
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import note
from korean_cbow.errors import InputError
from korean_cbow.tables.datasets import DATASETS, dataset_files
from korean_cbow.training.recipe import Recipe

DEMO = (
    "This is a demo on a small sample of model-written, model-labelled reviews.\n"
    "For real figures, run: korean-cbow evaluate --dataset nsmc"
)


@Parameter(name="*", group="Data")
@dataclass(frozen=True, kw_only=True)
class DataOptions:
    test: Path | None = None
    """A labelled file to test on. Without one, a fifth of the training file is held out."""
    dataset: str | None = None
    """A public data set, downloaded once: nsmc."""
    folds: int | None = None
    """Cross-validate in this many folds, which is steadier on a small file."""

    def is_demo(self, train: Path | None) -> bool:
        return not (train or self.test or self.dataset)

    def files(self, train: Path | None) -> tuple[Path | None, Path | None]:
        """The training file and the test file."""
        if self.folds and (self.test or self.dataset):
            raise InputError("--folds splits one file; it does not go with --test or --dataset.")
        if self.dataset is None:
            return (SAMPLE_REVIEWS if self.is_demo(train) else train), self.test
        if train or self.test:
            raise InputError("Give --dataset or your own files, not both.")
        files = dataset_files(self.dataset)
        note(f"Data: {DATASETS[self.dataset].credit}")
        return files

    def trials(self, train: Path | None, reading: InputOptions, recipe: Recipe) -> list[Trial]:
        train, test = self.files(train)
        if train is None:
            raise InputError("--test needs --train FILE to train on, or --model FILE.")
        tested = test or train
        for source in recipe.completed().corpus:
            if (
                isinstance(source, Path)
                and source.exists()
                and tested.exists()
                and source.samefile(tested)
            ):
                raise InputError(f"The corpus {source} holds the test texts. Leave it out.")
        examples = reading.read(train)
        if test:
            return [Trial(examples, reading.read(test))]
        trials = split_examples(examples, self.folds, recipe.random_state)
        if not self.folds:
            note(f"Holding out {len(trials[0].test):,} texts (about {TEST_SHARE:.0%}) to test on.")
        return trials

    def test_examples(self, train: Path | None, reading: InputOptions) -> pd.DataFrame:
        """What to test a saved model on."""
        if self.folds or (train and self.test):
            raise InputError("--model is already trained: give one file to test it on, no --folds.")
        train, test = self.files(train)
        return reading.read(test or train or SAMPLE_REVIEWS)
