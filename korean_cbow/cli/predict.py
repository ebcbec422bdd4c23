"""`korean-cbow predict`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from korean_cbow.atomic import refuse_overwrite
from korean_cbow.cli.input_options import TextOptions
from korean_cbow.cli.model_option import ModelPath, open_model
from korean_cbow.cli.output import JsonFlag, note, print_json, printable
from korean_cbow.errors import InputError
from korean_cbow.model.model import Columns, as_records, check_min_probability


def predict(
    *texts: str,
    model: ModelPath = None,
    file: Annotated[Path | None, Parameter(allow_leading_hyphen=True)] = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    min_probability: float = 0.0,
    scheduler: str | None = None,
    reading: TextOptions = TextOptions(),
    json: JsonFlag = False,
) -> None:
    """Label sentences or a file.

    Parameters
    ----------
    texts
        Sentences to label. Put -- before one that starts with a hyphen.
    file
        A file to label, or - for standard input. Every row and column is kept.
    output
        Write to this file: .csv, .tsv, .xlsx, .json, .jsonl or .parquet.
    min_probability
        Give no label below this probability.
    scheduler
        The address of a Dask scheduler. --file and --output are then folders of parts.
    """
    check_min_probability(min_probability)
    if not texts and file is None and not sys.stdin.isatty():
        file = Path("-")
    if bool(texts) == (file is not None):
        raise InputError('Give sentences, as in: korean-cbow predict "꿀잼", or --file, not both.')
    refuse_overwrite(output, model)
    fitted = open_model(model)
    classify = partial(fitted.classify, min_probability=min_probability)

    if scheduler:
        from korean_cbow.distributed.folders import label_folder

        if file is None or output is None:
            raise InputError("--scheduler needs --file FOLDER and --output FOLDER.")
        rows = label_folder(
            fitted, file, output, scheduler, min_probability, notify=note, **vars(reading)
        )
    elif file is not None:
        rows = _label_file(file, output, classify, reading, json)
    else:
        rows = _label_texts(list(texts), output, classify, json)
    if output and json:
        print_json({"output": str(output), "rows": rows})
    elif output:
        note(f"Wrote {rows:,} rows to {output}.")


def _label_texts(
    texts: list[str], output: Path | None, classify: Callable[[list[str]], Columns], json: bool
) -> int:
    columns = classify(texts)
    if output is None:
        _print_results(texts, columns, json)
    else:
        from korean_cbow.tables.table import Batch
        from korean_cbow.tables.write import write_batches

        table = Batch(["text", *columns], [texts, *columns.values()], range(len(texts)))
        write_batches([table], output)
    return len(texts)


def _label_file(
    file: Path,
    output: Path | None,
    classify: Callable[[list[str]], Columns],
    reading: TextOptions,
    json: bool,
) -> int:
    from korean_cbow.tables.annotate import annotate_batches, annotate_file
    from korean_cbow.tables.write import encode_batches

    if output:
        return annotate_file(file, output, classify, notify=note, **vars(reading))
    batches = annotate_batches(file, classify, notify=note, **vars(reading))
    if json or sys.stdout.isatty():
        for batch in batches:
            _print_results(batch.texts, batch.results, json)
    else:
        sys.stdout.buffer.writelines(encode_batches((batch.joined() for batch in batches), ".tsv"))
    return 0


def _print_results(texts: list[str], columns: Any, json: bool) -> None:
    for record in as_records(texts, columns):
        if json:
            print_json(record)
            continue
        labels = record.get("labels", [record.get("label")])
        pairs = zip(labels, record.get("probabilities", [record.get("probability")]), strict=True)
        shown = (
            f"- ({record['reason']})"
            if record["reason"]
            else ", ".join(f"{label} {p:.3f}" for label, p in pairs)
        )
        print(f"{printable(shown)}\t{printable(record['text'])}")
