"""Downloads the public corpora from pinned commits into the data folder."""

import csv
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pooch
import requests

from core.data.corpora import SEMEVAL
from core.errors import InputError, SubtextError
from core.paths import ASSETS, data_folder

GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


class CorpusFile(NamedTuple):
    file: str
    """Its place in the data folder."""
    repository: str
    commit: str
    path: str
    sha256: str


class Corpus(NamedTuple):
    title: str
    makers: str
    licence: str
    files: Sequence[CorpusFile]


def fetch(corpus: str | None, report: Callable[[str], None], base_url: str = GITHUB) -> None:
    """Fetches one corpus, or all of them. Files that are already right are left alone."""
    # pooch would log each download a second time.
    pooch.get_logger().setLevel(logging.WARNING)
    for chosen in _choose(corpus):
        report(f"{chosen.title}, by {chosen.makers}. Licence: {chosen.licence}.")
        for source in chosen.files:
            _fetch_file(source, base_url, report)
    report(f"The files are in {data_folder()}.")


def catalogue() -> dict[str, Corpus]:
    files = [CorpusFile(**row) for row in _table(ASSETS / "corpus_files.tsv")]
    return {
        row["corpus"]: Corpus(
            row["title"],
            row["makers"],
            row["licence"],
            [source for source in files if source.file.startswith(f"{row['corpus']}/")],
        )
        for row in _table(ASSETS / "corpora.tsv")
    }


def _choose(corpus: str | None) -> list[Corpus]:
    corpora = catalogue()
    if corpus is None:
        return list(corpora.values())
    name = "semeval14" if corpus.lower() in SEMEVAL else corpus.lower()
    if name not in corpora:
        raise InputError(f"There is no corpus {corpus!r}. Choose from {', '.join(corpora)}.")
    return [corpora[name]]


def _fetch_file(source: CorpusFile, base_url: str, report: Callable[[str], None]) -> None:
    url = f"{base_url.rstrip('/')}/{source.repository}/{source.commit}/{source.path}"
    path = data_folder() / source.file
    try:
        if path.is_file() and pooch.file_hash(str(path)) == source.sha256:
            report(f"  {source.file} is already there.")
            return
        report(f"  Downloading {source.file}")
        path.parent.mkdir(parents=True, exist_ok=True)
        # pooch moves a download into place only once its hash is right.
        pooch.retrieve(
            url,
            known_hash=f"sha256:{source.sha256}",
            fname=path.name,
            path=path.parent,
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=2**16),
        )
    except requests.HTTPError as error:
        raise SubtextError(
            f"The server refused {source.file} ({error}). "
            f"Try again later, or put a copy of the file at {path}."
        ) from error
    except requests.RequestException as error:
        raise SubtextError(
            f"Cannot download {source.file} from {base_url}. "
            "Check the connection and try again; finished files are kept."
        ) from error
    except OSError as error:
        raise SubtextError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Set SUBTEXT_DATA to a writable folder with free space."
        ) from error
    except ValueError as error:
        raise SubtextError(
            f"The download of {source.file} does not have the expected SHA-256, so it was "
            "discarded. Try again, on another network if this one has a proxy or a sign-in page."
        ) from error


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
