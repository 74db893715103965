import shutil
from pathlib import Path

import pytest

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The first step of a test may wait for a model to load and be converted.
PATIENCE_MS = 120_000


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip(
                "needs a browser: install Chromium, or run `.venv/bin/playwright install chromium`"
            )
        with playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER) as launched:
            yield launched


@pytest.fixture
def page(browser):
    """A laptop's screen. A script error or a request to another host fails the test."""
    faults = []

    def keep_local(route):
        if route.request.url.startswith("http://127.0.0.1:"):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.route("**/*", keep_local)
        opened = context.new_page()
        opened.set_default_timeout(PATIENCE_MS)
        opened.on("pageerror", lambda error: faults.append(str(error)))
        yield opened
    assert not faults


@pytest.fixture
def serve():
    """Starts the app on a free port, and returns its address."""
    from core.ui import server

    started = []

    def start(subtext, **settings):
        started.append(server.start(subtext, **settings))
        return started[-1].local_url

    yield start
    for blocks in started:
        blocks.close(verbose=False)
