"""Training the sentiment model, on a small scale."""

import numpy as np
import pandas as pd
import pytest
from benchmarks.public_sets import behaviour_test

from korean_cbow.text.copies import copy_keys

pytest.importorskip("kiwipiepy")

from pretrain.sentiment import examples
from pretrain.sentiment.model import SentimentTrainer
from pretrain.student import Vocabulary

SIDES = {"긍정": 1, "부정": -1, "중립": 0}


def test_a_word_that_was_never_negated_in_training_turns_round(public_data):
    written = examples.written().groupby("label").head(400)
    made_up = pd.DataFrame({"text": [f"{n}번 뽀숑하지 참" for n in "일이삼사오"], "label": "긍정"})
    # Only as a neutral text, which teaches no side, does its negated form get any n-grams.
    negated = pd.DataFrame({"text": ["뽀숑하지 않아요"], "label": "중립"})
    table = pd.concat([written, made_up, negated], ignore_index=True)
    table = table.assign(source="written", side=table.label.map(SIDES))
    vocabulary = Vocabulary.of(table.text.tolist(), 500)
    vectors = np.random.default_rng(0).normal(size=(len(vocabulary.keys), 4)).astype(np.float32)
    trainer = SentimentTrainer(table, vocabulary, vectors, seed=0)
    trainer.targets.weights[-1] = 1e-6
    model = trainer.model()
    assert model.classify(["뽀숑하지", "뽀숑하지 않아요"])["label"] == ["긍정", "부정"]
    assert np.mean(model.classify(written.text.tolist())["label"] == written.label) > 0.9


def test_written_sentences_are_well_formed_and_not_the_behaviour_test():
    written, test = examples.written(), behaviour_test()
    assert set(written.label) == set(SIDES)
    assert (written.text.str.strip().str.len() > 0).all()
    assert not set(copy_keys(written.text.tolist())) & set(copy_keys(test.text.tolist()))
