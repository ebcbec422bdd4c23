"""The options that say what to train and test on."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from cyclopts import Parameter

from korean_cbow.analysis.evaluation import TEST_SHARE, Trial, split_examples
from korean_cbow.atomic import is_same_file
from korean_cbow.bundled import SAMPLE_REVIEWS
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import heading, note, say, wants_json
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.model.model import Model
from korean_cbow.tables.datasets import DATASETS, dataset_files
from korean_cbow.tables.examples import with_unlabelled
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.targets import check_shared_labels

_DEMO = Message("This is a demo on a small sample of model-written, model-labelled reviews.")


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

    def mention_demo(self, train: Path | None) -> None:
        if self.is_demo(train):
            first, second = (note, note) if wants_json.get() else (heading, say)
            first(_DEMO)
            second(Message("For real figures, run: korean-cbow evaluate --dataset nsmc"))

    def files(self, train: Path | None) -> tuple[Path | None, Path | None]:
        """The training file and the test file."""
        if self.folds and (self.test or self.dataset):
            raise InputError("--folds splits one file; it does not go with --test or --dataset.")
        if self.dataset is None:
            return (SAMPLE_REVIEWS if self.is_demo(train) else train), self.test
        if train or self.test:
            raise InputError("Give --dataset or your own files, not both.")
        files = dataset_files(self.dataset)
        note("Data: {credit}", credit=DATASETS[self.dataset].credit)
        return files

    def trials(self, train: Path | None, reading: InputOptions, recipe: Recipe) -> list[Trial]:
        train, test = self.files(train)
        if train is None:
            raise InputError("--test needs --train FILE to train on, or --model FILE.")
        for source in recipe.corpus_sources:
            if is_same_file(source, test or train):
                raise InputError(
                    "The corpus {path} holds the test texts. Leave it out.", path=source
                )
        files = reading.read(*filter(None, [train, test]))
        examples = with_unlabelled(*files[0])
        if test:
            held = files[1][0]
            check_shared_labels(examples.label, held.label)
            return [Trial.of(examples, held)]
        trials = split_examples(examples, self.folds, recipe.random_state)
        if not self.folds:
            size = len(trials[0].test)
            note(
                "Holding out {n:,} texts (about {share:.0%}) to test on.", n=size, share=TEST_SHARE
            )
        return trials

    def test_examples(
        self, train: Path | None, reading: InputOptions, *models: Model
    ) -> pd.DataFrame:
        """What to test saved models on."""
        if self.folds or (train and self.test):
            raise InputError("--model is already trained: give one file to test it on, no --folds.")
        train, test = self.files(train)
        if reading.multi_label and not any(model.multi_label for model in models):
            raise InputError("This model gives one label a text, so leave out --multi-label.")
        if all(model.multi_label for model in models):
            reading = replace(reading, multi_label=True)
        [(examples, _)] = reading.read(test or train or SAMPLE_REVIEWS)
        return examples
