"""Every message has its Korean, and the two agree. scripts/translations.py finds the messages."""

import ast
import inspect
import re
import runpy
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import polib
import pytest

from korean_cbow import CBoWClassifier, SentenceEncoder, get_tokenizer
from korean_cbow.cli import build_app
from korean_cbow.cli.usage import flag

script = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "scripts/translations.py"))
RENEW = "Run scripts/translations.py, and write the Korean in korean_cbow/messages/ko.po."
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


@pytest.fixture(scope="module")
def uses():
    return script.all_uses()


@pytest.fixture(scope="module")
def korean():
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(script.CATALOGUE))}


@pytest.fixture(scope="module")
def flags():
    found = {"--help", "--json", "--language"}
    for path in script.command_paths():
        app = build_app().parse_commands(path)[1][-1]
        if app.default_command:
            found.update(*(argument.names for argument in app.assemble_argument_collection()))
    return found


def placeholders(template):
    """Each field as (name, format, conversion)."""
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def test_messages_are_found_in_every_kind_of_source(uses):
    assert {Path(use.file).suffix for use in uses} == {".py", ".html", ".js"}
    assert {"Keep only the nouns.", "Confusion matrix", "Try a sentence"} < {u.text for u in uses}


def test_every_message_has_its_korean(uses, korean):
    assert [use for use in uses if not korean.get(use.text)] == [], RENEW


def test_no_entry_is_unused(uses, korean):
    assert set(korean) - {use.text for use in uses} == set(), RENEW


def test_the_compiled_catalogue_is_current():
    compiled = script.CATALOGUE.with_suffix(".mo").read_bytes()
    assert compiled == polib.pofile(str(script.CATALOGUE)).to_binary(), RENEW


def test_the_korean_has_the_placeholders_and_options_of_the_english(korean):
    for english, words in korean.items():
        assert placeholders(words) == placeholders(english), english
        assert set(FLAG.findall(words)) == set(FLAG.findall(english)), english


def test_the_korean_is_korean_with_no_particle_that_depends_on_a_field(korean):
    assert {english for english, words in korean.items() if not re.search("[가-힣]", words)} == {
        "f1"
    }
    particle = re.compile(r"\}(을|를|이|가|은|는|와|과|로|으로|이나|나)(?![가-힣])")
    assert list(filter(particle.search, korean.values())) == []


def test_each_placeholder_is_given_its_field(uses):
    for use in uses:
        if use.fields is not None:
            names = {re.split(r"[.\[]", name)[0] for name, *_ in placeholders(use.text)}
            assert names - {"option"} == use.fields, use


def test_options_exist_and_only_the_command_line_spells_them(uses, flags):
    functions = CBoWClassifier, CBoWClassifier.load, SentenceEncoder, get_tokenizer
    parameters = {name for each in functions for name in inspect.signature(each).parameters}
    for use in uses:
        for name in re.findall(r"\{option\.(\w+)", use.text):
            assert flag(name) in flags or name in parameters, use
        if spelled := set(FLAG.findall(use.text)):
            assert spelled <= flags, use
            assert use.file.startswith("cli/") or "korean-cbow " in use.text, use


def is_built(node):
    """Whether a string is put together from pieces, which no catalogue could hold."""
    method = node.func.attr if isinstance(getattr(node, "func", None), ast.Attribute) else ""
    return isinstance(node, ast.JoinedStr | ast.BinOp) or method in ("format", "join")


def has_english(node):
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = (str(piece.value) for piece in pieces if isinstance(piece, ast.Constant))
    return any(re.search(r"[A-Za-z]{2} [a-z]{2}", text) for text in texts)


def test_templates_are_constants_and_fields_hold_no_english():
    faults = []
    for file, name, call in script.message_calls():
        if file == "messages/__init__.py" or name in ("Term", "translate", "titles"):
            continue
        fields = [node for each in call.keywords for node in script.alternatives(each.value)]
        if any(map(is_built, script.alternatives(call.args[0]))) or any(map(has_english, fields)):
            faults.append(f"{file}:{call.lineno}")
    assert faults == []


def test_the_command_line_prints_no_english_of_its_own():
    for file in script.PACKAGE.glob("cli/*.py"):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) in ("print", "printable"):
                assert not any(map(has_english, call.args)), f"{file}:{call.lineno}"


def test_the_pages_hold_no_words_outside_the_catalogue():
    pages = [script.PACKAGE / "server/page/index.html", *script.PACKAGE.glob("report/*/*.html")]
    code, markup = r"\{\{.*?\}\}|\{%.*?%\}", r"<(style|noscript|option)>.*?</\1>|<.*?>"
    names = {"korean-cbow", "한국어", "English", "OpenAPI", "0"}
    for page in pages:
        rest = re.sub(code, " ", page.read_text("utf-8"), flags=re.DOTALL)
        assert set(re.findall(r"[\w-]+", re.sub(markup, " ", rest, flags=re.DOTALL))) <= names, page
