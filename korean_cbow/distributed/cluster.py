"""Talking to a Dask scheduler, with its failures turned into messages."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from korean_cbow.errors import InputError, import_extra
from korean_cbow.progress import progress

if TYPE_CHECKING:
    from distributed import Client, Future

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
            f"Cannot reach a Dask scheduler at {scheduler} ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        # The one large task, which holds the model, is meant.
        with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield client
    except distributed.KilledWorker as error:
        raise InputError(
            f"Workers kept dying on {error.task}, so nothing was written. "
            "Give them more memory, or make the parts smaller."
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise InputError(
            f"The scheduler at {scheduler} stopped or dropped the job, so nothing was written. "
            "Run the command again."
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
                    f"The scheduler has had no workers for {NO_WORKER_SECONDS} seconds. "
                    f"Start some with: dask worker {client.scheduler.address}"
                )
            time.sleep(_POLL_SECONDS)
