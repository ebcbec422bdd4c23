"""`korean-cbow compare`."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from cyclopts import Parameter
from rich.cells import cell_len

from korean_cbow.analysis.comparison import Comparison, compare_recipes
from korean_cbow.analysis.recipe_grid import recipe_grid
from korean_cbow.cli.data_options import DEMO, DataOptions
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import JsonFlag, note, output_width, print_json, print_table, printable
from korean_cbow.cli.recipe_options import RecipeOptions, key_values
from korean_cbow.cli.result_options import ReportOptions, TablePath, check_outputs
from korean_cbow.embeddings.builders import BUILDERS, installed_builders
from korean_cbow.report.formatting import ranking, verdicts
from korean_cbow.report.wording import phrases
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
        shared = RecipeOptions(
            **{name: value for name, value in vars(self).items() if name not in _LEFT_TO_GRID}
        ).build()
        params = key_values("--embedding-param", self.embedding_params or [])
        filtered = [DEFAULT_TOKENIZER] if self.tokenizer_options.any_set else []
        return recipe_grid(
            replace(
                shared,
                embedding_params=params,
                dim=self.dim,
                remove_component=self.remove_component,
            ),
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
    output: TablePath = None,
    page: ReportOptions = ReportOptions(),
    data: DataOptions = DataOptions(),
    grid: GridOptions = GridOptions(),
    reading: InputOptions = InputOptions(),
    json: JsonFlag = False,
) -> None:
    """Rank tokenizers, embeddings and weightings on one split. With no file, run a demo.

    Parameters
    ----------
    train
        A labelled file to train on.
    """
    inputs = [train, data.test, *grid.files, *_listed(grid.embedding)]
    check_outputs(inputs, table=output, page=page.report)
    recipes = grid.recipes()
    if grid.embedding is None and (absent := sorted({*BUILDERS} - {*installed_builders()})):
        note(f"Left out, since gensim is not installed: {', '.join(absent)}.")
    trials = data.trials(train, reading, replace(recipes[0], tokenizer=None))
    comparison = compare_recipes(recipes, trials, note)

    if json:
        print_json(comparison.rows)
    else:
        _print_comparison(comparison)
    if data.is_demo(train):
        (note if json else print)(f"\n{DEMO}")
    if output:
        write_table(comparison.table(), output)
        note(f"Wrote the table to {output}.")
    if page.report:
        from korean_cbow.report.pages import write_comparison

        write_comparison(comparison, page.report, page.chosen_language, data.is_demo(train))
        note(f"Wrote the report to {page.report}.")
    if comparison.interrupted:
        note("Interrupted: these are the results so far.")
        raise KeyboardInterrupt


def _listed(names: str | None) -> list[str]:
    return [] if names is None else [name.strip() for name in names.split(",")]


def _width(table: pd.DataFrame) -> int:
    return sum(2 + max(map(cell_len, [str(name), *table[name]])) for name in table) - 2


def _print_comparison(comparison: Comparison) -> None:
    say, best = phrases("en"), comparison.ranked[0].evaluation
    table = ranking(comparison, say)
    if (tokenizers := table[say["tokenizer"]]).nunique() == 1:  # A terminal is short of width.
        print(f"{say['tokenizer']}: {tokenizers.iloc[0]}\n")
        table = table.drop(columns=say["tokenizer"])
    table = table.loc[:, (table != "-").any()].rename(columns={say["interval"]: "95% CI"})
    spare = [say["coverage"], "k", "a", say["size"], "95% CI", say["fit_seconds"]]
    hidden = []
    for name in spare:  # The least needed first: a folded number cannot be read.
        if name in table and _width(table) > output_width():
            hidden.append(table.pop(name).name)
    print_table(table.columns, table.itertuples(index=False), tight=True)
    if hidden:
        print(f"\nNo room for: {'; '.join(map(str, hidden))}. --output and --json have them all.")
    print(f"\n{say['test_texts']}: {best.total:,}. {say['gap_note']}")
    if best.multi_label:
        print(say["multi_label_note"])
    print(f"\n{say['best_recipe']}: {printable(comparison.ranked[0].name)}")
    for sentence in verdicts(best, say):
        print(printable(sentence))
    for entry in comparison.failed:
        print(printable(f"Failed: {entry.name}: {entry.error}"))
