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


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._began = 0.0

    def start(self) -> None:
        self._began = time.perf_counter()

    def lap(self, name: str, shown: Locator | None = None) -> None:
        # Playwright's own waiting looks only every half second.
        while shown and not shown.count():
            time.sleep(0.02)
        self.seconds[name].append(time.perf_counter() - self._began)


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
    stage = page.locator("#sentence-panel .stage")
    for row in rows[:_ROUNDS]:
        _box(page, "Sentence").fill(row.text)
        _box(page, "Target").fill(str(row.target))
        watch.start()
        _box(page, "Target").press("Enter")
        current = stage.filter(has=page.locator(".target", has_text=row.target))
        watch.lap("a sentence's first step", current.locator('[data-step="aspect"] textarea'))
        watch.lap("its verdict", current.locator(".verdict"))
        _box(page, "Opinion").fill("it is quite dreadful")
        watch.start()
        _box(page, "Opinion").press("Enter")
        watch.lap("an edited opinion", _idle(stage).locator(".before"))


def _turns(page: Page, watch: Stopwatch) -> None:
    page.get_by_role("tab", name="Dialogue").click()
    idle = _idle(page.locator("#dialogue-panel .stage"))
    for _, text in zip(range(_ROUNDS), _dialogues(), strict=False):
        _box(page, "Dialogue").fill(text)
        _box(page, "Speaker of turn 12").wait_for()
        watch.start()
        page.get_by_role("button", name="Read emotions").click()
        watch.lap("a 12-turn dialogue", idle.locator(".verdict"))
        page.get_by_placeholder("Add a turn").fill("Well, what happens now?")
        watch.start()
        page.get_by_placeholder("Add a turn").press("Enter")
        watch.lap("one more turn", idle.locator(".reading", has_text="what happens now"))


def _dialogues() -> Iterator[str]:
    said = [turn.text for dialogue in teaching.dialogues("test") for turn in dialogue.turns]
    for start in range(0, len(said), 12):
        yield "\n".join(f"{'AB'[n % 2]}: {text}" for n, text in enumerate(said[start : start + 12]))


def _box(page: Page, name: str) -> Locator:
    return page.get_by_role("textbox", name=name, exact=True)


def _idle(stage: Locator) -> Locator:
    return stage.and_(stage.page.locator("[aria-busy=false]"))


if __name__ == "__main__":
    typer.run(main)
