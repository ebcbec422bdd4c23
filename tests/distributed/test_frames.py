import dask.dataframe as dd
import pandas as pd
import pytest
from dask.dataframe.utils import assert_eq

from korean_cbow import CBoWClassifier, InputError
from korean_cbow.distributed.frames import label_dask_frame


@pytest.fixture
def table(sample):
    """Its first partition has nothing to label."""
    table = sample.set_axis(range(1000, 1000 + len(sample)))
    table.loc[:1150, "text"] = None
    return table


def plain(column):
    return [None if value is pd.NA or value != value else value for value in column.tolist()]


@pytest.mark.parametrize("kind", ["classifier", "numbered_classifier", "multi_label_classifier"])
def test_results_and_metadata_match_the_local_ones(client, table, kind, request):
    model = request.getfixturevalue(kind)
    frame = dd.from_pandas(table[["text"]], npartitions=6)
    lazy = label_dask_frame(model, frame, min_probability=0.9, top=2)
    result = lazy.compute(scheduler=client)
    assert_eq(lazy, result, scheduler="sync", sort_results=False)
    assert result.dtypes.equals(lazy.dtypes)
    assert result.index.equals(table.index)
    for name, values in model.model_.classify(table.text.fillna("").tolist(), 0.9, 2).items():
        assert plain(result[name]) == values


@pytest.mark.parametrize("kind", ["numbered_classifier", "multi_label_classifier"])
def test_the_result_survives_parquet(table, kind, request, tmp_path):
    lazy = label_dask_frame(request.getfixturevalue(kind), dd.from_pandas(table, npartitions=6))
    lazy.to_parquet(tmp_path / "out", compute_kwargs={"scheduler": "sync"})
    assert pd.read_parquet(tmp_path / "out", dtype_backend="pyarrow").shape == (len(table), 5)


def test_it_is_lazy_and_outlives_a_worker(client, watched, sample, classifier):
    watched.fatal_text = sample.text[300]
    lazy = label_dask_frame(watched, dd.from_pandas(sample, npartitions=12))
    assert watched.pids("threads*") == []
    result = lazy.compute(scheduler=client)
    assert len(watched.pids("killed")) == 1
    assert len(watched.pids("arrived")) == len(set(watched.pids("arrived")))
    assert result.label.tolist() == sample.label.tolist()
    assert result.predicted_label.tolist() == classifier.classify(sample.text).label.tolist()
    client.wait_for_workers(2, timeout=60)


def test_several_columns_are_joined(classifier):
    frame = dd.from_pandas(pd.DataFrame({"a": ["정말", None], 2: ["재미있다", "지루하다"]}))
    result = label_dask_frame(classifier, frame, ["a", 2]).probability.compute(scheduler="sync")
    assert (
        result.tolist() == classifier.classify(["정말 재미있다", "지루하다"]).probability.tolist()
    )


def test_bad_arguments_are_refused_at_once(classifier, sample):
    frame = dd.from_pandas(sample)
    with pytest.raises(InputError, match="Its columns: 'text', 'label'"):
        label_dask_frame(classifier, frame, "review")
    with pytest.raises(InputError, match="Expected a Dask DataFrame"):
        label_dask_frame(classifier, sample)
    with pytest.raises(InputError, match="fitted"):
        label_dask_frame(CBoWClassifier(), frame)
    with pytest.raises(InputError, match="min_probability"):
        label_dask_frame(classifier, frame, min_probability=2)
