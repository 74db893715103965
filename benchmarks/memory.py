"""The app's memory over many requests, each from a new visitor: python -m benchmarks.memory."""

import httpx2
import psutil
import typer

from core.api import Subtext
from core.commands.models import with_models
from core.data import teaching
from core.ui import server
from tests.ui.visitors import buttons


@with_models
def main(subtext: Subtext, requests: int = 1000, samples: int = 5) -> None:
    rows = [row for row in teaching.sentences("train") if row.target][::7][:requests]
    address = server.start(subtext).local_url
    with httpx2.Client(base_url=address, timeout=240, trust_env=False) as client:
        press = buttons(client)
        for number, row in enumerate(rows, start=1):
            press("Read it", f"visitor{number}", row.text, row.target, samples)
            if number % max(1, requests // 4) == 0:
                megabytes = psutil.Process().memory_info().rss / 1e6
                print(f"{number:>5} requests: {megabytes:,.0f} MB resident", flush=True)


if __name__ == "__main__":
    typer.run(main)
