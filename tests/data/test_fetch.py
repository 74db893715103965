import hashlib
import re
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from core.data import fetch as fetching
from core.data.fetch import Corpus, CorpusFile, catalogue, fetch
from core.errors import InputError, SubtextError

CONTENT = b"some rows\n"


class Mirror(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requested: list[str] = []
        self.reply = (200, CONTENT, len(CONTENT))


class Handler(BaseHTTPRequestHandler):
    server: Mirror

    def do_GET(self) -> None:
        self.server.requested.append(self.path)
        status, body, stated_length = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(stated_length))
        self.end_headers()
        self.wfile.write(body)


def corpus(name: str) -> Corpus:
    digest = hashlib.sha256(CONTENT).hexdigest()
    source = CorpusFile(f"{name}/rows.txt", "ada/data", "abc123", f"{name}.txt", digest)
    return Corpus(name.upper(), "Ada", "CC0", [source])


@pytest.fixture
def mirror(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Mirror]:
    monkeypatch.setenv("SUBTEXT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    corpora = {name: corpus(name) for name in ("meld", "semeval14")}
    monkeypatch.setattr(fetching, "catalogue", lambda: corpora)
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_fetches_every_corpus_and_credits_its_makers(mirror: Mirror, tmp_path: Path) -> None:
    lines: list[str] = []
    fetch(None, lines.append, mirror.url)
    assert mirror.requested == ["/ada/data/abc123/meld.txt", "/ada/data/abc123/semeval14.txt"]
    assert (tmp_path / "data/meld/rows.txt").read_bytes() == CONTENT
    assert "MELD, by Ada. Licence: CC0." in lines


@pytest.mark.parametrize("name", ["semeval14", "restaurant", "Laptop"])
def test_fetches_only_the_named_corpus(mirror: Mirror, name: str) -> None:
    fetch(name, print, mirror.url)
    assert mirror.requested == ["/ada/data/abc123/semeval14.txt"]


def test_skips_a_right_file_and_replaces_a_damaged_one(mirror: Mirror, tmp_path: Path) -> None:
    fetch(None, print, mirror.url)
    (tmp_path / "data/meld/rows.txt").write_text("damaged")
    mirror.requested.clear()
    fetch(None, print, mirror.url)
    assert mirror.requested == ["/ada/data/abc123/meld.txt"]
    assert (tmp_path / "data/meld/rows.txt").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, b"", 0), "404"),
        ((200, b"sign in", 7), "SHA-256"),
        ((200, CONTENT[:3], len(CONTENT)), "Check the connection"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(
    mirror: Mirror, tmp_path: Path, reply: tuple[int, bytes, int], cause: str
) -> None:
    good_reply, mirror.reply = mirror.reply, reply
    with pytest.raises(SubtextError, match=cause) as caught:
        fetch("meld", print, mirror.url)
    assert "\n" not in str(caught.value)
    assert not list((tmp_path / "data/meld").iterdir())
    mirror.reply = good_reply
    fetch("meld", print, mirror.url)
    assert (tmp_path / "data/meld/rows.txt").read_bytes() == CONTENT


def test_an_unwritable_folder_names_the_setting(mirror: Mirror, tmp_path: Path) -> None:
    (tmp_path / "data").write_text("a file is in the way")
    with pytest.raises(SubtextError, match="SUBTEXT_DATA"):
        fetch("meld", print, mirror.url)


def test_an_unknown_corpus_lists_the_known_ones(mirror: Mirror) -> None:
    with pytest.raises(InputError, match="meld, semeval14"):
        fetch("imdb", print, mirror.url)


def test_every_shipped_source_is_pinned_and_credited() -> None:
    for entry in catalogue().values():
        assert all(entry)
        for source in entry.files:
            assert re.fullmatch("[0-9a-f]{40}", source.commit)
            assert re.fullmatch("[0-9a-f]{64}", source.sha256)
