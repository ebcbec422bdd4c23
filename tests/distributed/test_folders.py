import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pytest

from korean_cbow import InputError
from korean_cbow.distributed import cluster
from korean_cbow.distributed.folders import label_folder
from korean_cbow.distributed.staging import MANIFEST
from korean_cbow.tables.annotate import annotate_file


@pytest.fixture
def source(sample, tmp_path):
    """Twelve parts, CSV and Parquet, in two partition folders."""
    table = sample[["text"]].assign(id=sample.index)
    for number in range(12):
        folder = tmp_path / "in" / f"day={number % 2}"
        folder.mkdir(parents=True, exist_ok=True)
        if number % 3:
            table[number::12].to_parquet(folder / f"{number}.parquet", index=False)
        else:
            table[number::12].to_csv(folder / f"{number}.csv", index=False)
    return tmp_path / "in"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out"


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def labelled_locally(classifier, source, folder, top=None):
    for name in contents(source):
        annotate_file(source / name, folder / name, partial(classifier.model_.classify, top=top))
    return contents(folder)


def test_the_command_gives_the_local_output(
    client, classifier, source, output, sample, cli, tmp_path
):
    expected = labelled_locally(classifier, source, tmp_path / "local", top=2)
    classifier.save(model := tmp_path / "model.kcbow")
    (source / "_SUCCESS").touch()
    arguments = ["--file", source, "-o", output, "--scheduler", client.scheduler.address]
    assert cli("predict", "-m", model, *arguments, "--top=2", "--json").json["rows"] == len(sample)
    assert contents(output) == expected


def test_the_model_goes_once_to_each_worker(client, watched, source, output):
    label_folder(watched, source, output, client.scheduler.address)
    arrivals = watched.pids("arrived")
    assert sorted(arrivals) == sorted(set(watched.pids("threads1")))
    assert len(watched.pids("threads1")) == 12


def test_a_worker_killed_midway_changes_nothing(
    client, watched, classifier, source, output, sample, tmp_path
):
    # The part is long enough that its first rows are on disk when the worker dies.
    long = pd.DataFrame({"text": ["좋다"] * 70_000 + ["마지막"], "id": 0})
    long.to_parquet(source / "day=0" / "5.parquet")
    watched.fatal_text = "마지막"
    rows = label_folder(watched, source, output, client.scheduler.address)
    assert len(watched.pids("killed")) == 1
    assert rows == len(sample) + len(long)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in", "out"]
    assert contents(output) == labelled_locally(classifier, source, tmp_path / "local")
    client.wait_for_workers(2, timeout=60)


def test_a_rerun_leaves_no_stale_part_and_a_failure_keeps_the_last_result(
    client, classifier, source, output, tmp_path
):
    label_folder(classifier, source, output, client.scheduler.address)
    (source / "day=0" / "0.csv").unlink()
    label_folder(classifier, source, output, client.scheduler.address)
    before = contents(output)
    assert set(before) == set(contents(source))

    (source / "day=1" / "cut.parquet").write_bytes(b"PAR1")
    with pytest.raises(InputError, match=r"cut\.parquet is a cut or damaged"):
        label_folder(classifier, source, output, client.scheduler.address, 0.9)
    assert contents(output) == before
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in", "out"]


def test_parts_with_no_label_keep_the_schema(client, numbered_classifier, output, tmp_path):
    (source := tmp_path / "in").mkdir()
    for name, texts in {"a": [], "b": [""], "c": ["정말 재미있다"]}.items():
        pd.DataFrame({"text": texts}, dtype="string").to_parquet(source / f"{name}.parquet")
    label_folder(numbered_classifier, source, output, client.scheduler.address)
    assert pd.read_parquet(output, dtype_backend="pyarrow").label.tolist() == [pd.NA, 1]


def test_all_parts_use_one_text_column(client, classifier, output, tmp_path):
    (source := tmp_path / "in").mkdir()
    (source / "0.part").write_text("text,title\n" + "정말 재미있다,가\n" * 9, "utf-8")
    (source / "1.csv").touch()
    (source / "README.md").touch()
    with pytest.warns(match="Left out README.md"):
        assert label_folder(classifier, source, output, client.scheduler.address) == 9
    assert set(contents(output)) == {"0.part.csv", "1.csv"}
    (source / "README.md").unlink()
    (source / "2.csv").write_text("id,title\n1,시간이 아깝다\n", "utf-8")
    with pytest.raises(InputError, match="has no column 'text'"):
        label_folder(classifier, source, output, client.scheduler.address)


@pytest.mark.parametrize(("name", "written"), [("out.csv", "out.csv"), ("out", "out/0.csv")])
def test_a_single_file(client, classifier, source, tmp_path, name, written):
    part = source / "day=0" / "0.csv"
    label_folder(classifier, part, tmp_path / name, client.scheduler.address)
    annotate_file(part, tmp_path / "local.csv", classifier.model_.classify)
    assert (tmp_path / written).read_bytes() == (tmp_path / "local.csv").read_bytes()


@pytest.mark.parametrize(
    ("read", "write", "message"),
    [
        ("in", "in", "overlaps"),
        ("in", "in/out", "overlaps"),
        ("in/day=0", "in", "overlaps"),
        ("in/day=0/0.csv", "in/day=0", "overlaps"),
        ("in/day=0/0.csv", "in/day=0/0.csv", "also an input"),
        ("in/day=0", "in/day=1", "not an earlier result"),
        ("in/day=0", "in/day=1/3.csv", "is a file"),
        ("missing", "out", "no folder or file"),
    ],
)
def test_no_file_of_the_user_is_replaced(
    client, classifier, source, tmp_path, read, write, message
):
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        label_folder(classifier, tmp_path / read, tmp_path / write, client.scheduler.address)
    assert contents(tmp_path) == before


def test_an_unreachable_scheduler_is_a_clear_error(classifier, source, output, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        port = silent.getsockname()[1]
        for address in (f"tcp://127.0.0.1:{port}", f"nonsense://127.0.0.1:{port}"):
            with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
                label_folder(classifier, source, output, address)
    assert list(output.parent.iterdir()) == [source]


def test_no_workers_is_a_clear_error(start_cluster, classifier, source, output, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    with start_cluster(n_workers=0) as empty, pytest.raises(InputError, match="no workers"):
        label_folder(classifier, source, output, empty.scheduler_address)


def test_a_lost_scheduler_is_a_clear_error(start_cluster, classifier, source, output, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with ThreadPoolExecutor() as pool:
        with start_cluster(n_workers=0) as empty:
            job = pool.submit(label_folder, classifier, source, output, empty.scheduler_address)
            while not (empty.scheduler.tasks or job.done()):
                time.sleep(0.02)
        with pytest.raises(InputError, match="stopped or dropped the job"):
            job.result(60)
    assert list(output.parent.iterdir()) == [source]
