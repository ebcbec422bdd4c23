import os
from dataclasses import fields
from functools import partial

import psutil
import pytest
from distributed import Client, LocalCluster

from korean_cbow import CBoWClassifier
from korean_cbow.model.model import Model
from korean_cbow.parallel import core_count


@pytest.fixture(scope="session")
def start_cluster():
    """Worker processes on loopback, which their nannies restart. Every port is a free one."""
    return partial(
        LocalCluster,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="session")
def client(start_cluster):
    with start_cluster(n_workers=2) as cluster, Client(cluster, set_as_default=False) as connected:
        yield connected


@pytest.fixture(scope="session")
def classifier(sample):
    return CBoWClassifier().fit(sample.text, sample.label)


@pytest.fixture(scope="session")
def numbered_classifier(sample):
    return CBoWClassifier().fit(sample.text, (sample.label == "긍정").astype(int))


@pytest.fixture(scope="session")
def multi_label_classifier(sample):
    return CBoWClassifier().fit(sample.text, [[label, "영화"] for label in sample.label])


@pytest.fixture
def watched(classifier, tmp_path_factory):
    """A model that records each arrival and call, and can kill the worker that it is on."""
    log = tmp_path_factory.mktemp("events")

    def record(kind):
        (log / f"{kind}-{os.getpid()}-{os.urandom(4).hex()}").touch()

    class Watched(Model):
        fatal_text = None

        def __setstate__(self, state):
            record("arrived")
            vars(self).update(state)

        def classify(self, texts, *options):
            if texts:
                record(f"threads{core_count()}")
            if self.fatal_text in texts and not self.pids("killed"):
                record("killed")
                psutil.Process().kill()
            return super().classify(texts, *options)

        @staticmethod
        def pids(kind):
            return [int(file.name.split("-")[1]) for file in log.glob(f"{kind}-*")]

    return Watched(**{f.name: getattr(classifier.model_, f.name) for f in fields(Model) if f.init})
