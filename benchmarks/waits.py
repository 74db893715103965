"""What a user waits for in the browser and on the command line: python -m benchmarks.waits."""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import which
from statistics import median

import psutil
import typer
from playwright.sync_api import Locator, Page, sync_playwright

from core.data import teaching
from tests.ui.conftest import QUIET_BROWSER

SUBTEXT = [sys.executable, "-c", "from core.cli import main; main()"]
_ROUNDS = 5
_SHOWN = """(wanted) => Object.entries(wanted).every(([selector, text]) =>
  [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text)))"""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._began = 0.0

    def start(self) -> None:
        self._began = time.perf_counter()

    def lap(self, name: str) -> None:
        self.seconds[name].append(time.perf_counter() - self._began)

    def until(self, name: str, page: Page, texts_by_selector: dict[str, str]) -> None:
        """Looks from inside the page: asking from here would take a core from the models."""
        page.wait_for_function(_SHOWN, arg=texts_by_selector, polling=20, timeout=120_000)
        self.lap(name)


def main() -> None:
    """Medians, with the models on disk and converted."""
    watch = Stopwatch()
    for name, arguments in (
        ("subtext --help", ["--help"]),
        ("subtext sentence", ["sentence", "The tap drips all night."]),
        ("subtext dialogue, 12 turns", ["dialogue", "-"]),
    ):
        watch.start()
        typed = next(_dialogues()).encode()
        subprocess.run([*SUBTEXT, *arguments], input=typed, capture_output=True, check=True)
        watch.lap(name)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=which("chromium"), args=QUIET_BROWSER
        ) as browser,
        _app(watch) as (address, server),
    ):
        page = browser.new_page()
        page.goto(address)
        _sentences(page, watch)
        _turns(page, watch)
        # On Windows the process that was started only launches the real one.
        resident = sum(each.memory_info().rss for each in [server, *server.children(True)])
    for name, seconds in watch.seconds.items():
        print(f"| {name} | {median(seconds):.2f} s |")
    print(f"| the app's memory, with both tabs used | {resident / 1e9:.1f} GB |")


@contextmanager
def _app(watch: Stopwatch) -> Iterator[tuple[str, psutil.Process]]:
    watch.start()
    with psutil.Popen([*SUBTEXT, "app"], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stderr if "running at" in line).split()[-1]
            watch.lap("the app is listening")
            yield address, server
        finally:
            server.terminate()


def _sentences(page: Page, watch: Stopwatch) -> None:
    rows = [row for row in teaching.sentences("test") if row.target][::80]
    stage = "#sentence-panel .stage"
    for row in rows[:_ROUNDS]:
        _box(page, "Sentence").fill(row.text)
        _box(page, "Target").fill(str(row.target))
        watch.start()
        _box(page, "Target").press("Enter")
        current = {f"{stage} .target": str(row.target)}
        aspect = f"{stage} [data-step=aspect] textarea"
        watch.until("a sentence's first step", page, current | {aspect: ""})
        watch.until("its verdict", page, current | {f"{stage} .verdict": ""})
        _box(page, "Opinion").fill("it is quite dreadful")
        watch.start()
        _box(page, "Opinion").press("Enter")
        watch.until("an edited opinion", page, {f"{stage}[aria-busy=false] .before": ""})


def _turns(page: Page, watch: Stopwatch) -> None:
    page.get_by_role("tab", name="Dialogue").click()
    stage = "#dialogue-panel .stage"
    verdict, idle = {f"{stage} .verdict": ""}, {f"{stage}[aria-busy=false]": ""}
    added = "Well, what happens now?"
    for _, text in zip(range(_ROUNDS), _dialogues(), strict=False):
        _box(page, "Dialogue").fill(text)
        _box(page, "Speaker of turn 12").wait_for()
        watch.start()
        page.get_by_role("button", name="Read emotions").click()
        watch.until("a 12-turn dialogue's verdicts", page, verdict)
        watch.until("its own commonsense too", page, idle)
        page.get_by_placeholder("Add a turn").fill(added)
        watch.start()
        page.get_by_placeholder("Add a turn").press("Enter")
        watch.until("one more turn's verdict", page, verdict | {f"{stage} .reading": added})
        watch.until("that turn's own commonsense too", page, idle)


def _dialogues() -> Iterator[str]:
    said = [turn.text for dialogue in teaching.dialogues("test") for turn in dialogue.turns]
    for start in range(0, len(said), 12):
        yield "\n".join(f"{'AB'[n % 2]}: {text}" for n, text in enumerate(said[start : start + 12]))


def _box(page: Page, name: str) -> Locator:
    return page.get_by_role("textbox", name=name, exact=True)


if __name__ == "__main__":
    typer.run(main)
