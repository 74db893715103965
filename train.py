"""Trains a checkpoint: the same as `subtext train`."""

import sys

from core.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
