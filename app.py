"""Starts the app: the same as `subtext app`."""

import sys

from core.cli import main

if __name__ == "__main__":
    main(["app", *sys.argv[1:]])
