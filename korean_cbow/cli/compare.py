"""`korean-cbow compare`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import pandas as pd
from cyclopts import Parameter
from rich.cells import cell_len

from korean_cbow.analysis.comparison import Comparison, compare_recipes
from korean_cbow.analysis.comparison.saved_models import saved_models
from korean_cbow.analysis.evaluation import Trial
from korean_cbow.analysis.recipe_grid import recipe_grid
from korean_cbow.cli.data_options import DataOptions
from korean_cbow.cli.input_options import InputOptions, OnlyLabels
from korean_cbow.cli.output import heading, note, output_width, print_result, print_table, say
from korean_cbow.cli.recipe_options import RecipeOptions, key_values
from korean_cbow.cli.result_options import ReportPath, TablePath, check_outputs, save_report
from korean_cbow.embeddings.builders import BUILDERS, installed_builders
from korean_cbow.errors import InputError
from korean_cbow.messages import translate
from korean_cbow.report.formatting import verdicts
from korean_cbow.report.ranking import model_warnings, ranking, ranking_notes, winner
from korean_cbow.tables.write import write_table
from korean_cbow.text.tokenizers import DEFAULT_TOKENIZER
from korean_cbow.training.recipe import Recipe


@Parameter(name="*", group="Recipe")
@dataclass(frozen=True, kw_only=True)
class GridOptions(RecipeOptions):
    tokenizer: str | None = None
    """A list such as mecab,kiwi,syllable. By default, each embedding's own."""
    embedding: str | None = None
    """A list of embeddings or vector files, such as supervised,word2vec,ppmi. By default, all."""
    weighting: str | None = None
    """A list of label, sif and sum. By default sum and sif, and label for supervised."""

    def recipes(self) -> list[Recipe]:
        # These suit only some embeddings, so the grid checks them, not `build`.
        shared = {name: value for name, value in vars(self).items() if name not in _LEFT_TO_GRID}
        params = key_values("embedding_params", self.embedding_params)
        start = replace(RecipeOptions(**shared).build(), embedding_params=params)
        filtered = [DEFAULT_TOKENIZER] if self.tokenizer_options.any_set else []
        return recipe_grid(
            replace(start, dim=self.dim, remove_component=self.remove_component),
            tokenizer=_listed(self.tokenizer) or filtered,
            embedding=_listed(self.embedding),
            weighting=_listed(self.weighting),
            make_tokenizer=self.tokenizer_options.build,
        )


_LEFT_TO_GRID = (
    *("tokenizer", "embedding", "weighting", "tokenizer_options"),
    *("embedding_params", "dim", "remove_component"),
)


def compare(
    train: Path | None = None,
    *,
    model: Annotated[list[Path] | None, Parameter(alias="-m")] = None,
    only: OnlyLabels = None,
    output: TablePath = None,
    report: ReportPath = None,
    data: DataOptions = DataOptions(),
    grid: GridOptions = GridOptions(),
    reading: InputOptions = InputOptions(),
) -> None:
    """Rank tokenizers, embeddings and weightings on one split. With no file, run a demo.

    Parameters
    ----------
    train
        A labelled file to train on.
    model
        A saved model, or "bundled", to rank too. Repeat it for several. With one file and no
        recipe options, nothing is trained, and all of the file is the test.
    """
    inputs = [train, data.test, *(model or []), *grid.files, *_listed(grid.embedding)]
    check_outputs(inputs, table=output, page=report)
    if only and not model:
        raise InputError("--only applies to saved models. Name one with --model.")
    saved = saved_models(model or [], only)
    if saved and grid == GridOptions() and not (data.folds or (train and data.test)):
        examples = data.test_examples(train, reading, *(each.model for each in saved))
        recipes, trials = [], [Trial.of_test(examples)]
    else:
        recipes = grid.recipes()
        if grid.embedding is None and (absent := sorted({*BUILDERS} - {*installed_builders()})):
            note("Left out, since gensim is not installed: {names}.", names=", ".join(absent))
        trials = data.trials(train, reading, replace(recipes[0], tokenizer=None))
    comparison = compare_recipes(recipes, trials, note, models=saved)

    print_result(comparison.rows, lambda: _print_comparison(comparison))
    data.mention_demo(train)
    if output:
        write_table(comparison.table(), output)
        note("Wrote the table to {path}.", path=output)
    sources = [train, data.test, data.dataset]
    save_report("comparison", report, sources, comparison=comparison, demo=data.is_demo(train))
    if comparison.interrupted:
        note("Interrupted: these are the results so far.")
        raise KeyboardInterrupt


def _listed(names: str | None) -> list[str]:
    return [] if names is None else [name.strip() for name in names.split(",")]


def _width(table: pd.DataFrame) -> int:
    return sum(2 + max(map(cell_len, [str(name), *table[name]])) for name in table) - 2


def _print_comparison(comparison: Comparison) -> None:
    table, best = ranking(comparison), comparison.ranked[0]
    if table["Tokenizer"].nunique() == 1:  # A terminal is short of width.
        say("Tokenizer: {name}", name=table.pop("Tokenizer").iloc[0])
        print()
    table = table.loc[:, (table != "-").any()].rename(columns={"95% interval": "95% CI"})
    table, hidden = table.rename(columns=translate), []
    # The least needed first: a folded number cannot be read.
    for name in map(translate, ["Coverage", "k", "a", "MB", "95% CI", "Fit, s"]):
        if name in table and _width(table) > output_width():
            hidden.append(table.pop(name).name)
    print_table(table.columns, table.itertuples(index=False), tight=True)
    if hidden:
        heading("No room for: {names}. --output and --json have them all.", names="; ".join(hidden))
    for warning in model_warnings(comparison):
        heading("{text}", text=warning)
    heading("Test texts: {count:,}.", count=best.evaluation.total)
    print(*ranking_notes(comparison), sep="\n")
    heading(winner(comparison))
    for sentence in verdicts(best.evaluation):
        say(sentence)
    for entry in comparison.failed:
        say("Failed: {name}: {why}", name=entry.name, why=entry.error)
