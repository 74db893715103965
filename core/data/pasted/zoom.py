"""Zoom's meeting chat, saved or copied, and its saved captions. Its VTT is read as subtitles."""

from core.data.pasted.chat import EMOJI, END, NAME, NAME_WITHOUT_COLON, App
from core.data.pasted.clock import GAP, PAD, STAMP

_FROM = rf"(?:From|Von|De|Da|Van){GAP}"
_TO = rf"{GAP}(?:[Tt]o|an|à|a|para|aan){GAP}"
_SHOWN_AT = rf"{PAD}:?{PAD}\(?{STAMP}\)?{END}"
_SECONDS = r"\d\d:\d\d:\d\d"
_QUOTED = r"[\"“][^\0]{0,120}?[\"”]"

APP = App(
    kind="Zoom chat",
    headers=(
        rf"{STAMP}{GAP}{_FROM}{NAME_WITHOUT_COLON}{_TO}(?:Everyone|Alle|Todos|Tout le monde){PAD}:",
        rf"{STAMP}{GAP}{_FROM}{NAME_WITHOUT_COLON}(?:{GAP}[Tt]o{GAP}[^\n:]{{1,90}}|{PAD}):",
        rf"From{GAP}{NAME_WITHOUT_COLON}{GAP}to{GAP}[^\n:]{{1,90}}?(?<! at)(?<! from){_SHOWN_AT}",
        rf"{NAME_WITHOUT_COLON} to (?:Everyone|(?:You|Me) ?\([^\n()]{{1,20}}\)){_SHOWN_AT}",
        rf"{_SECONDS}\t{NAME_WITHOUT_COLON}:\t",
        rf"\[{NAME}\] {_SECONDS}{END}",
    ),
    notices={
        "reaction": (
            rf"Reacted to {_QUOTED} with [^\n]{{1,30}}|{EMOJI}{{1,8}}:[^\n]{{1,200}}"
            rf"|Removed an? [^\n]{{1,30}} (?:reaction )?from {_QUOTED}"
        ),
        "quoted reply": rf"\AReplying to {_QUOTED}:?",
    },
)
