from threading import Event

import numpy  # noqa: F401 - it loads BLAS
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from korean_cbow.parallel import map_ahead, single_threaded_blas


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_callers_leave_blas_as_they_found_it():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), single_threaded_blas(), single_threaded_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before


def test_work_runs_while_the_next_item_is_fetched_and_its_errors_come_in_order(monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_THREADS", "2")
    fetched = Event()

    def items():
        yield 2
        fetched.set()
        yield from (1, 0, 5)

    results = map_ahead(lambda item: fetched.wait(10) and 4 // item, items())
    assert [next(results), next(results)] == [2, 4]
    with pytest.raises(ZeroDivisionError):
        next(results)
