"""`korean-cbow vectors plot`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from korean_cbow.analysis.word_views import word_cosines, word_points
from korean_cbow.cli.output import JsonFlag, print_json, printable
from korean_cbow.cli.result_options import Seed, check_outputs
from korean_cbow.cli.vectors import TrustPickle
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.report.canvas import save_picture
from korean_cbow.report.word_plots import learning_curves, similarity_map, word_map

_USUAL_WORDS = {"pca": 100, "tsne": 100, "similarity": 15}


def plot(
    vectors: Path,
    /,
    *words: str,
    output: Annotated[Path, Parameter(alias="-o")],
    kind: Literal["pca", "tsne", "similarity", "curves"] = "pca",
    top: int | None = None,
    random_state: Seed = None,
    trust_pickle: TrustPickle = False,
    json: JsonFlag = False,
) -> None:
    """Draw words, similarities or learning curves.

    Parameters
    ----------
    vectors
        The vector file.
    words
        The words to draw. By default the file's first words, which are its commonest.
    output
        The picture to write: .png, .svg or .pdf.
    kind
        A map of the words by pca or tsne, a heat map of their similarity, or learning curves.
    top
        With no words, how many to draw: by default 100 on a map and 15 on a heat map.
    """
    check_outputs([vectors], picture=output)
    if top is not None and (words or top < 2):
        raise InputError("Give words, or --top with a number from 2 up, but not both.")
    if kind == "curves" and (words or top):
        raise InputError("Learning curves take no words and no --top.")
    if random_state is not None and kind != "tsne":
        raise InputError("--seed applies only to --kind tsne.")
    table = WordVectors.load(vectors, trust_pickle)
    drawn: dict[str, Any]
    if kind == "curves":
        figure, drawn = learning_curves(table.history), {"history": table.history}
    elif kind == "similarity":
        cosines = word_cosines(table, words or table.words[: top or _USUAL_WORDS[kind]])
        figure = similarity_map(cosines)
        drawn = {"words": cosines.index, "cosines": cosines.to_numpy()}
    else:
        chosen = words or table.words[: top or _USUAL_WORDS[kind]]
        points = word_points(table, chosen, kind, random_state)
        figure, drawn = word_map(points), {"words": points.index, "points": points.to_numpy()}
    save_picture(figure, output)
    if json:
        print_json({"output": str(output), "kind": kind, **drawn})
    else:
        print(printable(f"Wrote {output}."))
