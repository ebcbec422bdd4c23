"""Hannanum, through konlpy."""

import re
from typing import Any

from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger, konlpy_folder

_PACKAGE = "kr.ac.kaist.swrc.jhannanum"
# konlpy's nine-tag pipeline: each plugin's class, and the method that adds it.
_PLUGINS = {
    "PlainTextProcessor.SentenceSegmentor.SentenceSegmentor": "appendPlainTextProcessor",
    "PlainTextProcessor.InformalSentenceFilter.InformalSentenceFilter": "appendPlainTextProcessor",
    "MorphAnalyzer.ChartMorphAnalyzer.ChartMorphAnalyzer": "setMorphAnalyzer",
    "MorphemeProcessor.UnknownMorphProcessor.UnknownProcessor": "appendMorphemeProcessor",
    "PosTagger.HmmPosTagger.HMMTagger": "setPosTagger",
    "PosProcessor.SimplePOSResult09.SimplePOSResult09": "appendPosProcessor",
}
_SETTINGS_FILES = {
    "setMorphAnalyzer": "conf/plugin/MajorPlugin/MorphAnalyzer/ChartMorphAnalyzer.json",
    "setPosTagger": "conf/plugin/MajorPlugin/PosTagger/HmmPosTagger.json",
}


class Hannanum(JavaTagger):
    tags = "N P M I J E X S F"
    noun_tags = ("N",)
    grammar_tags = ("J", "E", "X", "S")
    unknown_tag = "S"
    survives_failure = False  # It goes on to answer each call with the previous call's tokens.
    longest_run = 30  # Longer runs overflow its tables.
    # It turns 좋다ㅋㅋ into 좋닼ㅋ and repeats Hanja; konlpy drops the text after a slash.
    withheld = re.compile(rf"{LETTERS_AND_EMOJI}|[\u3400-\u9fff]+|/")

    def new_engine(self, **options: str) -> Any:
        """konlpy would look for the dictionary by a URL, which fails on a space or Hangul."""
        from jpype import JClass

        workflow = JClass(f"{_PACKAGE}.hannanum.Workflow")(str(konlpy_folder()))
        for plugin, add in _PLUGINS.items():
            settings = _SETTINGS_FILES.get(add)
            group = "MajorPlugin" if settings else "SupplementPlugin"
            getattr(workflow, add)(JClass(f"{_PACKAGE}.plugin.{group}.{plugin}")(), settings)
        workflow.activateWorkflow(False)  # No threads of its own.
        engine = super().new_engine()
        field = engine.jhi.getClass().getDeclaredField("wfPos09")
        field.setAccessible(True)
        field.set(engine.jhi, workflow)
        return engine
