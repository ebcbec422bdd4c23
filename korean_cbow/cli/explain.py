"""`korean-cbow explain`."""

from dataclasses import asdict

from rich.console import Console
from rich.text import Text

from korean_cbow.cli.model_option import ModelPath, open_model
from korean_cbow.cli.output import JsonFlag, print_json, print_table, printable
from korean_cbow.model import explain as explaining
from korean_cbow.model.model import NO_EVIDENCE

_FAINT = 0.15  # Of the strongest part; weaker ones stay uncoloured.


def explain(
    *texts: str,
    model: ModelPath = None,
    label: str | None = None,
    top: int = explaining.TOP_PHRASES,
    json: JsonFlag = False,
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
    fitted = open_model(model)
    for text in texts:
        explanation = explaining.explain(fitted, text, label)
        if json:
            print_json(asdict(explanation))
        else:
            _print_explanation(explanation)
    if texts:
        return
    phrases = explaining.marking_phrases(fitted, top, label)
    if json:
        print_json(
            {
                str(name): [{"phrase": p, "score": s} for p, s in found]
                for name, found in phrases.items()
            }
        )
    else:
        rows = [(name, ", ".join(phrase for phrase, _ in found)) for name, found in phrases.items()]
        print_table(["label", "phrases"], rows)


def _print_explanation(explanation: explaining.Explanation) -> None:
    label, parts = explanation.label, explanation.parts
    if label is None:
        print(f"{explanation.text}\nNo label: {NO_EVIDENCE}.\n")
        return
    rival = f"not {label}" if explanation.rival is None else explanation.rival
    coloured = Text(explanation.text)
    strongest = max(abs(part.contribution) for part in parts)
    for part in parts:
        if abs(part.contribution) > _FAINT * strongest:
            weight = "bold " if abs(part.contribution) > strongest / 2 else ""
            coloured.stylize(
                weight + ("blue" if part.contribution > 0 else "red"), part.start, part.end
            )
    Console().print(coloured)
    print(
        printable(
            f"Label {label}, probability {explanation.probability:.3f}; "
            f"score {explanation.score:+.3f} against {rival}"
        )
    )
    rows = [(part.text, part.contribution) for part in parts] + [
        ("(baseline)", explanation.baseline)
    ]
    print_table(
        ["part", "contribution", "toward"],
        [
            (text, f"{push:+.3f}", label if push > 0 else rival if push else None)
            for text, push in rows
        ],
    )
    if explanation.neighbours:
        nearest = [(near.text, near.label, near.cosine) for near in explanation.neighbours]
        print()
        print_table(["nearest training sentence", "label", "cosine"], nearest)
    print()
