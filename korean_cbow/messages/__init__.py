"""What the package says to people, in their language and in the terms of their front end."""

from typing import Any


class Message:
    """An English template with its facts, worded only when it is shown.

    `{option.text_column}` in a template is that option as the front end spells it. A field may be
    another `Message`.
    """

    def __init__(self, template: str, /, **fields: Any) -> None:
        self.template, self.fields = template, fields

    def __str__(self) -> str:
        return self.template.format(option=_Options(), **self.fields)


class _Options:
    def __getattr__(self, name: str) -> str:
        return name


class Option(Message):
    """An option that is known only at run time, as a field."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{{option.{name}}}")
