"""Renew korean_cbow/messages/ko.po from the package's messages, and compile it to ko.mo.

    python scripts/translations.py [KOREAN.json ...]

New messages get an empty msgstr, to fill in before running this again. A JSON file of
{"English": "Korean"} fills in or rewords them. It exits 1 while any lacks its Korean.
"""

import ast
import html
import json
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import jinja2
import polib

from korean_cbow import cli
from korean_cbow.analysis.evaluation.metrics import NO_LABEL
from korean_cbow.model.model import NO_EVIDENCE, UNSURE

PACKAGE = Path(cli.__file__).parents[1]
CATALOGUE = PACKAGE / "messages" / "ko.po"

# Functions whose first argument is a message, besides InputError and its subclasses.
TAKE_FIELDS = {"Message", "as_message", "warn", "note", "say", "heading"}
TAKE_TEXT = {"Term", "translate", "titles", "check_name", "progress", "mention"}
# Words that reach `Term` or `translate` in a variable, by the file that looks them up.
LOOKED_UP = {
    "array_file.py": ["model", "vector", "token"],
    "cli/check.py": ["line", "text", "other line", "other label", "probability"],
    "cli/compare.py": ["Coverage", "MB", "95% CI", "Tokenizer", "Embedding", "Weighting", "Gap"],
    "cli/evaluate.py": [NO_LABEL, "precision", "recall", "f1", "support"],
    "cli/predict.py": [NO_EVIDENCE, UNSURE],
    "cli/tune.py": ["(start)", "validation accuracy", "validation macro f1"],
    "cli/vectors.py": [
        "file",
        "test",
        "spearman",
        "pearson",
        "accuracy",
        "coverage",
        "covered",
        "total",
    ],
    "report/formatting.py": ["Fit, s", "best", "significant", "unclear"],
    "report/word_plots.py": ["cost", "gradient norm"],
}


@dataclass(frozen=True)
class Use:
    text: str
    file: str
    fields: frozenset[str] | None = None  # Those given with it, where the source shows them all.


def message_calls() -> Iterator[tuple[str, str, ast.Call]]:
    """The file, the function's name and the call, wherever the first argument is a message."""
    trees = {_name(file): ast.parse(file.read_text("utf-8")) for file in _files("**/*.py")}
    nodes = [(file, node) for file, tree in trees.items() for node in ast.walk(tree)]
    errors, count = {"InputError"}, 0
    while count < (count := len(errors)):
        for _, node in nodes:
            if isinstance(node, ast.ClassDef) and errors & set(map(ast.unparse, node.bases)):
                errors.add(node.name)
    for file, node in nodes:
        if isinstance(node, ast.ClassDef) and node.name in errors:
            for inner in ast.walk(node):
                if isinstance(inner, ast.Call) and ast.unparse(inner.func) == "super().__init__":
                    yield file, node.name, inner
        if isinstance(node, ast.Call) and node.args:
            name = ast.unparse(node.func).removeprefix("errors.")
            if name in errors | TAKE_FIELDS | TAKE_TEXT:
                yield file, name, node


def alternatives(node: ast.expr) -> Iterator[ast.expr]:
    """Both sides of `a if test else b`, and the items of a list."""
    match node:
        case ast.IfExp(body=first, orelse=second):
            yield from (*alternatives(first), *alternatives(second))
        case ast.List(elts=items):
            yield from items
        case _:
            yield node


def python_uses() -> Iterator[Use]:
    for file, name, call in message_calls():
        given = frozenset(keyword.arg for keyword in call.keywords)
        fields = None if None in given or name in TAKE_TEXT else given
        for node in alternatives(call.args[0]):
            if isinstance(node, ast.Constant):
                yield Use(node.value, file, fields)
    yield from (Use(text, file) for file, texts in LOOKED_UP.items() for text in texts)


def report_uses() -> Iterator[Use]:
    for file in _files("report/templates/*.html"):
        for call in jinja2.Environment().parse(file.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "_":
                fields = frozenset(keyword.key for keyword in call.kwargs)
                yield Use(call.args[0].value, _name(file), fields)


def page_uses() -> Iterator[Use]:
    for file in _files("server/page/*"):
        found = re.findall(r'(?:\b_\(|data-say=)"([^"]+)"', file.read_text("utf-8"))
        yield from (Use(html.unescape(text), _name(file)) for text in found)


def command_paths() -> list[list[str]]:
    """Every command line that has its own --help."""
    app = cli.build_app()
    nested = ([name, inner] for name in cli.COMMANDS for inner in app[name] if inner[0] != "-")
    return [[], *([name] for name in cli.COMMANDS), *nested]


def help_uses() -> Iterator[Use]:
    """Whatever showing each command's help looks up."""
    texts: list[str] = []
    with patch("korean_cbow.cli.usage.translate", lambda text: texts.append(text) or text):
        for path in command_paths():
            with redirect_stdout(StringIO()):
                cli.build_app().help_print(path)
    return (Use(text, "cli/usage.py") for text in texts)


def all_uses() -> list[Use]:
    """Every message, but for those with no words, such as "{why} {fix}"."""
    uses = [*python_uses(), *report_uses(), *page_uses(), *help_uses()]
    return [use for use in uses if re.search("[A-Za-z]", re.sub(r"\{.*?\}", "", use.text))]


def renewed(korean: dict[str, str]) -> polib.POFile:
    catalogue, files = polib.POFile(wrapwidth=100), dict[str, set[str]]()
    catalogue.metadata = {
        "Project-Id-Version": "korean-cbow",
        "Language": "ko",
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    }
    for use in all_uses():
        files.setdefault(use.text, set()).add(use.file)
    for text in sorted(files, key=lambda text: (min(files[text]), text)):
        places = [(file, "") for file in sorted(files[text])]  # Line numbers would only churn.
        catalogue.append(polib.POEntry(msgid=text, msgstr=korean.get(text, ""), occurrences=places))
    return catalogue


def _files(pattern: str) -> list[Path]:
    return sorted(PACKAGE.glob(pattern))


def _name(file: Path) -> str:
    return file.relative_to(PACKAGE).as_posix()


def main(json_files: list[str]) -> int:
    korean = {entry.msgid: entry.msgstr for entry in polib.pofile(str(CATALOGUE))}
    for name in json_files:
        korean |= json.loads(Path(name).read_text("utf-8"))
    catalogue = renewed(korean)
    catalogue.save(str(CATALOGUE), newline="\n")
    catalogue.save_as_mofile(str(CATALOGUE.with_suffix(".mo")))
    for entry in (missing := catalogue.untranslated_entries()):
        print(f"{entry.occurrences[0][0]}: {entry.msgid}")
    print(f"{len(catalogue)} messages, {len(missing)} without Korean.")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
