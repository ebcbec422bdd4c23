"""Options, help and usage errors in the reader's language. cyclopts itself knows only English."""

from itertools import takewhile
from typing import Any, get_args

import cyclopts

from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import Message, translate

_FLAGS = {"embedding_params": "embedding-param", "n_neighbors": "neighbors", "random_state": "seed"}


def flag(parameter: str) -> str:
    """The option that sets a Python parameter."""
    return "--" + _FLAGS.get(parameter, parameter.replace("_", "-"))


def take_option(arguments: list[str], option: str, *, has_value: bool) -> str | None:
    """Remove an option that every command has, and give its value; None if it is absent.

    cyclopts does not see these, since the language must be known before it shows help or fails.
    """
    for at, argument in enumerate(takewhile("--".__ne__, arguments)):
        name, equals, value = argument.partition("=")
        if name == option and (has_value or not equals):
            del arguments[at]
            return arguments.pop(at) if has_value and not equals and arguments[at:] else value
    return None


class HelpFormatter:
    """cyclopts' own layout, with each text looked up in the catalogue."""

    def render_usage(self, console: Any, options: Any, usage: Any) -> None:
        console.print(str(Message("Usage: {usage}", usage=usage.plain)), markup=False)

    def render_description(self, console: Any, options: Any, description: Any) -> None:
        console.print(_translated(description) + "\n", markup=False)

    def __call__(self, console: Any, options: Any, panel: Any) -> None:
        from cyclopts.help import DefaultFormatter  # It loads rich, which most runs do not need.

        entries = list(map(_translated_entry, panel.entries))
        panel = panel.copy(title=translate(panel.title), entries=entries)
        DefaultFormatter()(console, options, panel)


def _translated(text: Any) -> str:
    return translate(" ".join(text.primary_renderable.plain.split()))


def _translated_entry(entry: Any) -> Any:
    notes = [
        _translated(entry.description),
        entry.choices and Message("[choices: {names}]", names=", ".join(entry.choices)),
        entry.default not in (None, "False") and Message("[default: {x}]", x=entry.default),
        entry.required and Message("[required]"),
    ]
    text = " ".join(str(note) for note in notes if note)
    return entry.copy(description=text, choices=None, default=None, required=False)


def refuse_usage(error: Any) -> None:
    """Raise a `CycloptsError` again in our own words, from its fields."""
    name = error.argument and error.argument.name
    match error:
        case cyclopts.UnknownCommandError(app=app, unused_tokens=[command, *_]) if app:
            check_name("command", command, [each for each in app if not each.startswith("-")])
        case cyclopts.UnknownOptionError(token=token, argument_collection=arguments):
            names = [each.name for each in arguments if each.show and each.name.startswith("-")]
            check_name("option", token.keyword or token.value, [*names, "--json", "--language"])
        case cyclopts.MissingArgumentError():
            raise InputError("{name} needs a value. See --help.", name=name)
        case cyclopts.RepeatArgumentError(token=token):
            raise InputError("{name} is given more than once.", name=token.keyword)
        case cyclopts.CoercionError(token=cyclopts.Token(value=value), target_type=kind):
            kinds: dict[Any, Message] = {int: Message("a whole number"), float: Message("a number")}
            wanted = kinds.get(kind) or ", ".join(get_args(kind)) or Message("no value")
            raise InputError("{name} takes {wanted}, not {x!r}.", name=name, wanted=wanted, x=value)
    given = " ".join(error.unused_tokens or error.root_input_tokens or [])
    raise InputError("These arguments do not fit the command: {x}. See --help.", x=given)
