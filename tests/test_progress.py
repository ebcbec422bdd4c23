import io
import sys

import pytest

from korean_cbow import progress as module


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "shown"),
    [(Terminal, -1, True), (Terminal, 99, False), (io.StringIO, -1, False)],
)
def test_a_bar_shows_only_on_a_terminal_and_for_a_long_step(
    monkeypatch, stream, quiet_seconds, shown
):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(module, "_QUIET_SECONDS", quiet_seconds)
    with module.progress("Training", 2) as advance:
        advance(1)
    assert ("Training" in sys.stderr.getvalue()) == shown


@pytest.mark.parametrize(("stream", "times"), [(Terminal, 1), (io.StringIO, 0)])
def test_a_wait_is_explained_once_and_only_to_a_person(monkeypatch, stream, times):
    monkeypatch.setattr(sys, "stderr", stream())
    for _ in range(2):
        module.mention(f"Wait {times}")
    assert sys.stderr.getvalue().count("Wait") == times


def test_a_notebook_without_widgets_gets_a_line_and_no_warning(monkeypatch, capsys, recwarn):
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    monkeypatch.setattr(module, "_QUIET_SECONDS", -1)
    with module.progress("Training", 2) as advance:
        advance(1)
        advance(1)
    assert capsys.readouterr().err == "Training...\n"
    assert not recwarn
