"""Reaching a Dask cluster and getting a model to it, with its failures turned into messages."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias
from uuid import uuid4

from korean_cbow.errors import InputError, import_extra
from korean_cbow.model.model import Model, as_fitted, check_min_probability
from korean_cbow.model.ranking import check_top
from korean_cbow.model.restricted import Only, restricted
from korean_cbow.progress import progress

if TYPE_CHECKING:
    from dask.delayed import Delayed
    from distributed import Client, Future

    from korean_cbow.estimators.classifier import CBoWClassifier

Fitted: TypeAlias = "CBoWClassifier | Model"

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 120  # Time for a worker to restart, or for an adaptive cluster to grow.
_POLL_SECONDS = 0.1


@contextmanager
def connect(scheduler: str) -> Iterator["Client"]:
    distributed, dask = import_extra("distributed", "dask"), import_extra("dask", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            "Cannot reach a Dask scheduler at {address} ({reason}). Start one with `dask "
            "scheduler`, and give the address that it prints, such as tcp://127.0.0.1:8786.",
            address=scheduler,
            reason=str(error),
        ) from error
    try:
        # The one large task, which holds the model, is meant.
        with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield client
    except distributed.KilledWorker as error:
        raise InputError(
            "Workers kept dying on {task}, so nothing was written. Give them more memory, or make "
            "the parts smaller.",
            task=error.task,
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise InputError(
            "The scheduler at {address} stopped or dropped the job, so nothing was written. Run "
            "the command again.",
            address=scheduler,
        ) from error


def results(client: "Client", futures: list["Future"]) -> Iterator[Any]:
    """Each result as it is ready. The first failure is raised, as is a lasting lack of workers."""
    pending = import_extra("distributed", "dask").as_completed(futures, loop=client.loop)
    last_alive = time.monotonic()
    with progress("Labelling", len(futures)) as advance:
        while not pending.is_empty():
            if pending.has_ready():
                yield next(pending).result()
                advance(1)
                continue
            if client.status != "running":
                raise CancelledError
            if client.nthreads():
                last_alive = time.monotonic()
            elif time.monotonic() - last_alive > NO_WORKER_SECONDS:
                raise InputError(
                    "The scheduler has had no workers for {seconds} seconds. Start some with: "
                    "dask worker {address}",
                    seconds=NO_WORKER_SECONDS,
                    address=client.scheduler.address,
                )
            time.sleep(_POLL_SECONDS)


def checked_model(model: Fitted, min_probability: float, top: int | None, only: Only) -> Model:
    """The fitted model. Bad arguments are refused here, before any work is sent."""
    check_min_probability(min_probability)
    check_top(top)
    return restricted(as_fitted(model), only)


def shipped(model: Model) -> "Delayed":
    """The model as one task that all others depend on, so that each worker fetches it once.

    The scheduler keeps a task's recipe, so unlike scattered data it outlives every worker.
    """
    dask, cloudpickle = import_extra("dask", "dask"), import_extra("cloudpickle", "dask")
    load = dask.delayed(cloudpickle.loads)
    return load(cloudpickle.dumps(model), dask_key_name=f"korean-cbow-model-{uuid4().hex}")


def classify_on_worker(
    model: Model, min_probability: float, top: int | None, texts: list[str]
) -> dict[str, list[Any]]:
    """Dask already runs a task on each core, so in a worker's process a task takes one thread."""
    with suppress(ValueError):  # Not on a worker.
        worker = import_extra("distributed", "dask").get_worker()
        if not worker.address.startswith("inproc://"):  # That would be the user's own process.
            os.environ.setdefault("KOREAN_CBOW_THREADS", "1")
    return model.classify(texts, min_probability, top)
