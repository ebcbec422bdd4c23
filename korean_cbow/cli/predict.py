"""`korean-cbow predict`."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from korean_cbow.atomic import refuse_overwrite
from korean_cbow.cli.input_options import ModelPath, OnlyLabels, TextOptions, open_model
from korean_cbow.cli.output import note, print_json, printable, wants_json
from korean_cbow.errors import InputError
from korean_cbow.messages import Term
from korean_cbow.model.model import Columns, as_records, check_min_probability
from korean_cbow.model.ranking import check_top


def predict(
    *texts: str,
    model: ModelPath = None,
    only: OnlyLabels = None,
    file: Annotated[Path | None, Parameter(allow_leading_hyphen=True)] = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    min_probability: float = 0.0,
    top: int | None = None,
    scheduler: str | None = None,
    reading: TextOptions = TextOptions(),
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
    top
        Also list this many of the likeliest labels, with their probabilities.
    scheduler
        The address of a Dask scheduler. --file and --output are then folders of parts.
    """
    check_min_probability(min_probability)
    check_top(top)
    if not texts and file is None and not sys.stdin.isatty():
        file = Path("-")
    if bool(texts) == (file is not None):
        raise InputError('Give sentences, as in: korean-cbow predict "꿀잼", or --file, not both.')
    refuse_overwrite(output, model)
    fitted = open_model(model, only)
    classify = partial(fitted.classify, min_probability=min_probability, top=top)
    options = {"notify": note, **vars(reading)}

    # The table libraries are imported only where a file is involved; they take long to load.
    if scheduler:
        from korean_cbow.distributed.folders import label_folder

        if file is None or output is None:
            raise InputError("--scheduler needs --file FOLDER and --output FOLDER.")
        rows = label_folder(fitted, file, output, scheduler, min_probability, top=top, **options)
    elif file and output:
        from korean_cbow.tables.annotate import annotate_file

        rows = annotate_file(
            file, output, classify, fitted.labels, overlap=fitted.is_quick, **options
        )
    elif output:
        from korean_cbow.tables.table import Batch
        from korean_cbow.tables.write import check_output, write_batches

        check_output(output)
        columns, rows = {"text": list(texts), **classify(texts)}, len(texts)
        write_batches([Batch(list(columns), list(columns.values()), range(rows))], output)
    elif file:
        return _print_file(file, classify, options | {"overlap": fitted.is_quick})
    else:
        return _print_results(texts, classify(texts))
    if wants_json.get():
        return print_json({"output": str(output), "rows": rows})
    return note("Rows written to {path}: {count:,}.", count=rows, path=output)


def _print_file(file: Path, classify: Callable[..., Columns], options: dict[str, Any]) -> None:
    from korean_cbow.tables.annotate import annotate_batches
    from korean_cbow.tables.write import encode_batches

    batches = annotate_batches(file, classify, **options)
    if wants_json.get() or sys.stdout.isatty():
        for batch in batches:
            _print_results(batch.texts, batch.results)
    else:
        sys.stdout.buffer.writelines(encode_batches((batch.joined() for batch in batches), ".tsv"))


def _print_results(texts: Sequence[str], columns: Any) -> None:
    for record in as_records(texts, columns):
        if wants_json.get():
            print_json(record)
            continue
        labels = record.get("labels", [record.get("label")])
        pairs = zip(labels, record.get("probabilities", [record.get("probability")]), strict=True)
        found = ", ".join(f"{label} {p:.3f}" for label, p in pairs if not record["reason"])
        shown = f"- ({Term(record['reason'])})" if record["reason"] else found
        ranks = [record["top"]] if "top" in record else []
        ranked = (", ".join(map("{label} {probability:.3f}".format_map, it)) or "-" for it in ranks)
        print(*map(printable, [shown, *ranked, record["text"]]), sep="\t")
