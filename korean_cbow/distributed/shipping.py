"""Getting a model to the workers."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from korean_cbow.errors import InputError, import_extra
from korean_cbow.model.model import Model

if TYPE_CHECKING:
    from dask.delayed import Delayed

    from korean_cbow.estimators.classifier import CBoWClassifier


def fitted_model(model: "CBoWClassifier | Model") -> Model:
    fitted = getattr(model, "model_", model)
    if not isinstance(fitted, Model):
        raise InputError(
            f"Expected a fitted CBoWClassifier, not {model!r:.60}. Fit it, or load a saved one "
            "with CBoWClassifier.load."
        )
    return fitted


def shipped(model: Model) -> "Delayed":
    """The model as one task that all others depend on, so that each worker fetches it once.

    The scheduler keeps a task's recipe, so unlike scattered data it outlives every worker.
    """
    dask, cloudpickle = import_extra("dask", "dask"), import_extra("cloudpickle", "dask")
    load = dask.delayed(cloudpickle.loads)
    return load(cloudpickle.dumps(model), dask_key_name=f"korean-cbow-model-{uuid4().hex}")


def classify_on_worker(
    model: Model, min_probability: float, texts: list[str]
) -> dict[str, list[Any]]:
    """Dask already runs a task on each core, so in a worker's process a task takes one thread."""
    with suppress(ValueError):  # Not on a worker.
        worker = import_extra("distributed", "dask").get_worker()
        if not worker.address.startswith("inproc://"):  # That would be the user's own process.
            os.environ.setdefault("KOREAN_CBOW_THREADS", "1")
    return model.classify(texts, min_probability)
