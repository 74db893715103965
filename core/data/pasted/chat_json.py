"""Messages as JSON or JSON Lines: chat APIs, ShareGPT and Subtext's own output."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from core.data.pasted.transcript import Draft, Transcript, check_line_count
from core.errors import InputError

_OPENING = re.compile(
    r"""\s*+(?:```\w*+\s*+)?(?P<comments>(?://[^\n]*+\s*+)*+)(?:\w++ = )?"""
    r"""(?=(?:\[\s*+){0,2}\{\s*+(?:"[^"\n]*+"|'\w++')\s*+:"""
    r"""|\[\s*+"(?:[^"\\\n]|\\.)*+"\s*+[,\]]\s*+(?:"|\Z)|(?:\[\s*+\]|\{\s*+\})\s*+\Z)"""
)
_BETWEEN_VALUES = re.compile(r"[\s,]*+(?:```\s*+)?")
_LIST_KEYS = (
    *("turns", "messages", "chat_messages", "conversations", "conversation"),
    *("dialogue", "dialog", "utterances", "contents", "input", "data"),
    *("chat", "history", "transcript", "segments", "choices"),
)
_SPEAKER_KEYS = ("speaker", "name", "sender_name", "author", "sender", "from", "user", "role")
_TEXT_KEYS = ("text", "content", "value", "utterance", "message", "parts", "body", "line")
_UNSPOKEN_ROLES = {
    **dict.fromkeys(("system", "developer"), "system message"),
    **dict.fromkeys(("tool", "function", "function_call", "observation"), "tool message"),
}
_SPOKEN_PARTS = (None, "text", "input_text", "output_text")
_EXCERPT_CHARACTERS = 200
_MAX_LITERAL_CHARACTERS = 200_000


def read(text: str) -> Transcript | None:
    opening = _OPENING.match(text)
    if not opening:
        return None
    draft = Draft("JSON")
    draft.leave_out(None, opening["comments"], "comment")
    try:
        for value in _values(text, opening.end()):
            _add(draft, value)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is broken at line {error.lineno}: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply or holds too long a number.") from error
    return draft.finish()


def _values(text: str, position: int) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            value, position = _python_literal(text[position:], error), len(text)
        yield value
        if between := _BETWEEN_VALUES.match(text, position):
            position = between.end()


def _python_literal(source: str, error: json.JSONDecodeError) -> Any:
    """Messages copied from Python have single quotes or a last comma. Nothing in them is run."""
    if len(source) <= _MAX_LITERAL_CHARACTERS:
        with suppress(SyntaxError, ValueError, TypeError, MemoryError):
            return json.loads(json.dumps(ast.literal_eval(source.rstrip("`\n "))))
    raise error


def _add(draft: Draft, value: Any) -> None:
    if isinstance(value, str):
        draft.start(None, None, value)
    elif isinstance(value, list):
        check_line_count(len(value))
        for item in value:
            _add(draft, item)
    elif isinstance(value, dict):
        _add_object(draft, {key.lower(): item for key, item in value.items()})
    else:
        draft.leave_out(None, _excerpt(value), "not a message")


def _add_object(draft: Draft, fields: dict[str, Any]) -> None:
    content = _first(fields, _TEXT_KEYS)
    # A sender called "Developer" is a person, so only a role is read in any case.
    role = str(fields.get("role", "")).lower() or str(fields.get("from"))
    lists = [fields[key] for key in _LIST_KEYS if isinstance(fields.get(key), list)]
    if lists and not (content and _speaker(fields)):
        draft.leave_out(None, _spoken(draft, content), "not a message")
        draft.leave_out(None, _spoken(draft, fields.get("system")), "system message")
        _add(draft, lists[0])
    elif isinstance(content, dict) and "role" in content:
        _add(draft, content)
    elif role in _UNSPOKEN_ROLES:
        draft.leave_out(None, _spoken(draft, content), _UNSPOKEN_ROLES[role])
    elif text := _spoken(draft, content).strip():
        draft.start(None, _speaker(fields), text)
    elif not content:
        draft.leave_out(None, _excerpt(fields), "message with no text")


def _speaker(fields: dict[str, Any]) -> str | None:
    speaker = _first(fields, _SPEAKER_KEYS)
    if isinstance(speaker, dict):
        return _speaker(speaker)
    return None if speaker is None else str(speaker)


def _spoken(draft: Draft, content: Any) -> str:
    """The text of a string or of content parts. Images, tool calls and the like are left out."""
    if isinstance(content, list):
        check_line_count(len(content))
        return "\n".join(filter(None, (_spoken(draft, part) for part in content)))
    if isinstance(content, dict):
        text = _first(content, _TEXT_KEYS)
        if text is not None and content.get("type") in _SPOKEN_PARTS:
            return _spoken(draft, text)
        draft.leave_out(None, _excerpt(content), "not text")
        return ""
    return "" if content is None else str(content)


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "")), None)


def _excerpt(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:_EXCERPT_CHARACTERS]
