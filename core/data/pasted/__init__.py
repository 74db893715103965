"""Reads a pasted dialogue into turns without being told which app or format wrote it."""

from core.data.pasted.kinds import read_dialogue
from core.data.pasted.transcript import LeftOut, Transcript

__all__ = ["LeftOut", "Transcript", "read_dialogue"]
