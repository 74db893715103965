"""Which row of a table is its header, and what each column holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.errors import InputError

HEADER_SEARCH_ROWS = 30

Synonyms = Mapping[str, tuple[str, ...]]
"""For each role, its column names in order of preference. Names in one string rank equally."""

_TEXTS = (
    "sentence sentences texts utterance utterances message messages sentencetext reviewtext "
    "messagetext utterancetext commenttext tweettext fulltext"
)
_LOOSE_TEXTS = "review reviews tweet tweets content body post statement feedback"
_GOLD = "labels gold goldlabel truelabel groundtruth"
_SPEAKERS = ("speaker", "speakername speakers", "speakerid character sender")
_DIALOGUE_IDS = (
    "dialogueid dialogid conversationid convid",
    "chatid sceneid dialoguenumber dialogueno conversationnumber",
)

SENTENCE_SYNONYMS: Synonyms = {
    "text": ("text", _TEXTS, _LOOSE_TEXTS, "comment comments input"),
    "target": ("target", "aspectterm targetterm targetword targetphrase", "term entity"),
    "aspect": ("aspect",),
    "opinion": ("opinion",),
    "label": (
        "label",
        f"{_GOLD} goldpolarity goldsentiment",
        "polarity sentiment sentimentlabel sentimentpolarity",
        "class",
    ),
    "id": ("id", "rowid", "uid", "uuid", "sentenceid", "textid", "reviewid", "tweetid"),
}
# In a table of reviews "author" is an extra column, so such names alone make no dialogue.
TURN_SYNONYMS: Synonyms = {
    "text": ("text", _TEXTS, f"{_LOOSE_TEXTS} said speech", "comment comments", "line", "dialogue"),
    "speaker": (*_SPEAKERS, "author from who person participant", "name", "user username", "role"),
    "label": ("label", f"{_GOLD} goldemotion", "emotion emotions emotionlabel", "feeling class"),
    "dialogue": (*_DIALOGUE_IDS, "dialogue dialog conversation", "chat scene", "threadid"),
}
_SIGNS_OF_DIALOGUE = frozenset(
    " ".join((*_SPEAKERS, *_DIALOGUE_IDS, "dialogue dialog conversation")).split()
)


class Header(NamedTuple):
    position: int
    """Its place among the rows; the data starts on the next."""
    names: Sequence[str]
    roles: dict[str, int]
    """The column of each role that the table has. `text` is always there."""
    holds_turns: bool


def find_header(rows: Sequence[Sequence[str]], *, turns: bool = False) -> Header | None:
    """The header among the first rows, or None. `turns` says that they are known to be turns."""
    head = rows[:HEADER_SEARCH_ROWS]
    scores = [header_score(row) for row in head]
    if not any(scores):
        return None
    position = scores.index(max(scores))
    names = head[position]
    turns = turns or not _SIGNS_OF_DIALOGUE.isdisjoint(map(plain_name, names))
    roles = find_roles(names, TURN_SYNONYMS if turns else SENTENCE_SYNONYMS)
    if "text" not in roles:
        return None
    # In most sentiment data sets, "aspect" is the term that is judged.
    if "aspect" in roles and "target" not in roles:
        roles["target"] = roles.pop("aspect")
    return Header(position, names, roles, turns)


def header_score(row: Sequence[str]) -> int:
    """0 for a row that names no text column. A title such as "Reviews" scores below a header."""
    known = set(map(plain_name, row)) & _KNOWN_NAMES
    if known.isdisjoint(_TEXT_NAMES):
        return 0
    has_several_cells = sum(map(bool, row)) > 1
    is_singular = not all(name.endswith("s") for name in known)
    return 4 * len(known) + 2 * has_several_cells + is_singular


def find_roles(names: Sequence[str], synonyms: Synonyms) -> dict[str, int]:
    plain_names = [plain_name(name) for name in names]
    roles: dict[str, int] = {}
    for role, ranks in synonyms.items():
        for rank in map(str.split, ranks):
            columns = [
                column
                for column, name in enumerate(plain_names)
                if name in rank and column not in roles.values()
            ]
            if len(columns) > 1:
                first, second = (names[column] for column in columns[:2])
                raise InputError(
                    f"Both {first!r} and {second!r} could be the {role} column. "
                    f"Name one of them {ranks[0].split()[0]!r}, and give the other another name."
                )
            if columns:
                roles[role] = columns[0]
                break
    return roles


def plain_name(name: str) -> str:
    """Equal for "Dialogue_ID", "dialogue id" and "dialogueId"."""
    return "".join(filter(str.isalnum, name.casefold()))


_TEXT_NAMES = frozenset(" ".join(SENTENCE_SYNONYMS["text"] + TURN_SYNONYMS["text"]).split())
_KNOWN_NAMES = frozenset(
    name
    for ranks in (*SENTENCE_SYNONYMS.values(), *TURN_SYNONYMS.values())
    for name in " ".join(ranks).split()
)
