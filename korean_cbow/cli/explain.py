"""`korean-cbow explain`."""

from dataclasses import asdict
from functools import partial

from rich.console import Console
from rich.text import Text

from korean_cbow.cli.input_options import ModelPath, OnlyLabels, open_model
from korean_cbow.cli.output import print_result, print_table, printable, say, titles
from korean_cbow.messages import Message, Term
from korean_cbow.model import explain as explaining
from korean_cbow.model.explain import TOP_PHRASES
from korean_cbow.model.model import NO_EVIDENCE
from korean_cbow.model.restricted import whole_of
from korean_cbow.report.colours import label_colours

_FAINT = 0.15  # Of the strongest part; weaker ones stay uncoloured.


def explain(
    *texts: str,
    model: ModelPath = None,
    only: OnlyLabels = None,
    label: str | None = None,
    top: int = TOP_PHRASES,
) -> None:
    """Show what pushed each sentence toward its label; with none, what marks each label.

    Parameters
    ----------
    texts
        Sentences to explain.
    label
        Explain this label instead of the likeliest.
    top
        With no sentence, how many phrases to show for each label.
    """
    fitted = open_model(model, only)
    colours = label_colours(whole_of(fitted).labels)
    for text in texts:
        explanation = explaining.explain(fitted, text, label)
        print_result(asdict(explanation), partial(_print_explanation, explanation, colours))
    if texts:
        return
    phrases = explaining.marking_phrases(fitted, top, label).items()
    scored = {str(name): [{"phrase": p, "score": s} for p, s in found] for name, found in phrases}
    rows = [(name, ", ".join(phrase for phrase, _ in found)) for name, found in phrases]
    print_result(scored, lambda: print_table(titles(["label", "phrases"]), rows))


def _print_explanation(explanation: explaining.Explanation, colours: dict[str, str]) -> None:
    label, parts = explanation.label, explanation.parts
    if label is None:
        why = Message("No label: {reason}.", reason=Term(NO_EVIDENCE))
        print(f"{explanation.text}\n{why}\n")
        return
    rival = Message("not {label}", label=label) if explanation.rival is None else explanation.rival
    coloured = Text(explanation.text)
    strongest = max(abs(part.contribution) for part in parts)
    for part in parts:
        if abs(part.contribution) > _FAINT * strongest:
            weight = "bold " if abs(part.contribution) > strongest / 2 else ""
            side = label if part.contribution > 0 else explanation.rival
            colour = "strike" if side is None else colours[str(side)]
            coloured.stylize(weight + colour, part.start, part.end)
    Console().print(coloured)
    verdict = Message("Label {it.label}, probability {it.probability:.3f}", it=explanation)
    say("{verdict}; score {x:+.3f} against {y}", verdict=verdict, x=explanation.score, y=rival)
    pushes: list[tuple[object, float]] = [(part.text, part.contribution) for part in parts]
    pushes.append((Message("(baseline)"), explanation.baseline))
    toward, away = (Text(printable(it), colours.get(str(it), "")) for it in (label, rival))
    rows = [(text, f"{x:+.3f}", toward if x > 0 else away if x else None) for text, x in pushes]
    print_table(titles(["part", "contribution", "toward"]), rows)
    if explanation.neighbours:
        nearest = [(near.text, near.label, near.cosine) for near in explanation.neighbours]
        print()
        print_table(titles(["nearest training sentence", "label", "cosine"]), nearest)
    print()
