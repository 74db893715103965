"""Picks the reader. Each returns None for text that is not of its kind."""

from ftfy.fixes import remove_terminal_escapes

from core.data.files import unfenced
from core.data.limits import check_length
from core.data.pasted import (
    chat,
    chat_json,
    dailydialog,
    discord,
    lists,
    markdown,
    messenger,
    plain,
    screenplay,
    slack,
    subtitles,
    table,
    teams,
    whatsapp,
    zoom,
)
from core.data.pasted.transcript import (
    MAX_CHARACTERS,
    Transcript,
    check_line_count,
    split_lines,
)
from core.errors import InputError

# Where two apps could have written the same header, the earlier one here is taken.
_APPS = (
    whatsapp.APP,
    zoom.APP,
    discord.COSY,
    discord.COMPACT,
    teams.CHAT,
    teams.TRANSCRIPT,
    slack.APP,
    messenger.APP,
)


def read_dialogue(text: str) -> Transcript:
    """Raises InputError if the text has no turns or is past a limit."""
    check_length(text, "The dialogue", MAX_CHARACTERS)
    text = text.replace("\ufeff", "").replace("\r\n", "\n")
    for line_break in "\r\v\f\x85\u2028\u2029":
        text = text.replace(line_break, "\n")
    text = unfenced(remove_terminal_escapes(text))
    if not text.strip():
        raise InputError("The dialogue is empty. Give one turn per line, as Name: text.")
    check_line_count(text.count("\n"))
    return chat_json.read(text) or dailydialog.read(text) or _read_lines(text)


def _read_lines(text: str) -> Transcript:
    lines = split_lines(text)
    text = "\n".join(line.text for line in lines)
    return (
        subtitles.read(lines)
        or chat.read(text, _APPS)
        or markdown.read(lines)
        or table.read(text)
        or screenplay.read(lines)
        or lists.read(lines)
        or plain.read(lines)
    )
