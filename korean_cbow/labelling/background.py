"""Refitting on a thread of its own, so that nobody waits for it."""

import logging
from threading import Event, Thread

from korean_cbow.labelling.session import Labelling

_ASSESS_GROWTH, _ASSESS_ANSWERS = 1.05, 5  # It takes many fits, so it waits for so many more.
_log = logging.getLogger(__name__)


class _StoppedError(Exception):
    pass


class Refitter:
    def __init__(self, labelling: Labelling) -> None:
        self._labelling, self._wanted = labelling, Event()
        self._is_stopped, self._assessed, self.is_busy = False, -_ASSESS_ANSWERS, False
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def wake(self, reassess: bool = False) -> None:
        """Something changed. Changes that come during a refit share the next one."""
        self._assessed = -_ASSESS_ANSWERS if reassess else self._assessed
        self.is_busy = True
        self._wanted.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._wanted.set()
        self._thread.join()

    def _run(self) -> None:
        while self._wanted.wait():
            try:
                self._refit_if_wanted()
                count = len(self._labelling.answers())
                if count >= max(self._assessed * _ASSESS_GROWTH, self._assessed + _ASSESS_ANSWERS):
                    self._assessed = count
                    self._labelling.assess(self._refit_if_wanted)
            except _StoppedError:
                return
            except Exception as error:  # The answers matter more. Its message could quote a text.
                _log.error("Refitting failed with %s.", type(error).__name__)
            self.is_busy = self._wanted.is_set()

    def _refit_if_wanted(self) -> None:
        if self._is_stopped:
            raise _StoppedError
        if self._wanted.is_set():
            self._wanted.clear()
            self._labelling.refit()
