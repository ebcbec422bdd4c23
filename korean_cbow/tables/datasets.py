"""Public data sets that can be asked for by name."""

import os
from dataclasses import dataclass
from pathlib import Path

from korean_cbow.cache import cache_folder
from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import Message
from korean_cbow.progress import Advance, progress

_TIMEOUT_SECONDS = 20  # Of silence, so that a blocked network gives a message and not a hang.


@dataclass(frozen=True)
class Dataset:
    credit: str
    url: str  # Of the folder that holds the files.
    hashes: dict[str, str]  # File name: SHA-256. The training file comes first.


DATASETS = {
    "nsmc": Dataset(
        credit="Naver sentiment movie corpus (github.com/e9t/nsmc, CC0)",
        url="https://raw.githubusercontent.com/e9t/nsmc/cc0670e872d4ac27bfe36c87456783004b39ef6c/",
        hashes={
            "ratings_train.txt": "e03b7d14e9e41be8d464a28057cd25d7396c53e67aa7fd5f7e552c59b0ee2940",
            "ratings_test.txt": "8ac9f64052f11dbf6ae0acb5e038f03d90a76f0eda7820cfb3a92d02edfcebda",
        },
    ),
}


def dataset_files(name: str) -> tuple[Path, Path]:
    """The training and test files: from KOREAN_CBOW_DATA if it is set, else downloaded once."""
    check_name("data set", name, DATASETS)
    local = os.environ.get("KOREAN_CBOW_DATA")
    train, test = _find(name, Path(local).expanduser()) if local else _download(name)
    return train, test


def _find(name: str, root: Path) -> list[Path]:
    for folder in (root / name, root):
        files = [folder / file for file in DATASETS[name].hashes]
        if all(file.is_file() for file in files):
            return files
    facts = {"root": root, "name": name, "fix": _manual_download(name, root / name)}
    raise InputError(
        "KOREAN_CBOW_DATA is {root}, which does not hold {name}. Unset it to download the "
        "files automatically. {fix}",
        **facts,
    )


def _download(name: str) -> list[Path]:
    import pooch

    dataset, folder = DATASETS[name], cache_folder() / name
    store = pooch.create(folder, dataset.url, registry=dataset.hashes)
    pooch.get_logger().setLevel("WARNING")
    files = []
    for file in dataset.hashes:
        with progress("Downloading", total=1) as advance:
            downloader = pooch.HTTPDownloader(_Bar(advance), timeout=_TIMEOUT_SECONDS)
            try:
                files.append(Path(store.fetch(file, downloader=downloader)))
            except (OSError, ValueError) as error:  # Requests' errors are OSErrors.
                wrong = Message("its checksum is wrong") if "hash" in str(error) else None
                facts = {"file": file, "cause": wrong or type(error).__name__}
                raise InputError(
                    "Could not download {file} ({cause}). Check the connection and try again. "
                    "{fix}\nThe folder that KOREAN_CBOW_DATA names will also do.",
                    fix=_manual_download(name, folder),
                    **facts,
                ) from error
    return files


def _manual_download(name: str, folder: Path) -> Message:
    urls = "".join(f"\n  {DATASETS[name].url}{file}" for file in DATASETS[name].hashes)
    return Message("Or download these files into {folder}:{urls}", folder=folder, urls=urls)


@dataclass
class _Bar:
    """Our progress bar, in the shape that pooch expects."""

    advance: Advance
    total: int = 0

    def update(self, size: int) -> None:
        self.advance(size / self.total if self.total else 0)

    def reset(self) -> None:
        self.total = 0  # Pooch then reports the whole size once more.

    def close(self) -> None:
        """`progress` closes the bar."""
