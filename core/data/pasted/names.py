"""Tells a speaker's name from prose that happens to end in a colon."""

import re
import unicodedata
from enum import Enum, auto

from core.data.pasted.transcript import INVISIBLE

MAX_NAME_CHARACTERS = 60
EXTENSION = (
    r"(?i:V\.?O\.?|O\.?[SC]\.?|CONT['’]?D\.?|CONT\.|CONTINUED|OFF(?:[ -]?(?:SCREEN|STAGE))?)"
)

# Words that introduce what follows: "Honestly:", "Bad news:", "Date:".
_LEAD_IN_WORDS = """
    actually address advice again agenda also answer anyway attendees basically besides
    bonus bring btw but caution channel characters code conclusion cons context correction
    cost date deadline definition details disclaimer downside draft duration e.g edit eg email
    error eta example fact finally first fine fix frankly fwiw fyi goal hello hey hi hint
    honestly however i.e idea ie imo important ingredients instead issue lastly lesson link list
    listen literally location look luckily maybe meaning meanwhile moral n.b nb news next no
    note notes now obviously oh ok okay option options otherwise p.s participants password
    personally plan please plus point pps price problem pros ps psa question quote re really
    reason remember reminder result rule rules sadly scenario scene second seriously setting
    situation so solution sorry source spoiler status step steps story subject summary sure tbh
    thanks then thing things third thought time tip title tl;dr tldr today todo tomorrow tonight
    topic total translation truth twist unfortunately update upside url verdict version wait
    warning well what when where why wow yeah yes yesterday
    monday tuesday thursday saturday
"""
# Words that make several words a clause: "I told you:", "Here's the deal:".
_CLAUSE_WORDS = """
    about are asked be been called can could did do does don't get go goes got guess had has have
    he here here's how i i'd i'll i'm i've if is it it's just know let let's like me mean need not
    read reads replied said say says see she should that that's there there's these they think
    this told try us want was we went were wrote you you're
"""
# Words that a description may hold ("Man at the bar"), and a name seldom does.
_LINKING_WORDS = "a an and at for from in my of on or our the to with your"
# Words that start a phrase, not a description: "One request:", "For dinner:".
_STARTING_WORDS = "after and another as at before by for from in just on one or three to two with"

_LEAD_INS = frozenset(_LEAD_IN_WORDS.split())
_CLAUSES = frozenset(_CLAUSE_WORDS.split())
_STARTS = frozenset(_STARTING_WORDS.split())
_LINKS = frozenset(_LINKING_WORDS.split())

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WORD = re.compile(r"[^\W_]+(?:['.;-][^\W_]+)*")
# A full stop after four lower-case letters ends a sentence; "Dr." and "Prof." are shorter.
_SENTENCE_MARK = re.compile(
    r"[!?！？。，;=…{}]|[a-z]{4}\. |\.\.|www\.|, [a-z]| [—–] "
    r"|^(?:[\"“(\[•]|[-–—*+>#]+ |\*\*|\d+[.)] )"
)
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))


class Likeness(Enum):
    NAME = auto()
    DOUBTFUL = auto()
    PROSE = auto()


def likeness(label: str) -> Likeness:
    """How much the words before a colon look like a name, taken without their context."""
    bare = _ASIDE.sub("", unicodedata.normalize("NFC", label)).strip()
    words = _WORD.findall(bare.replace("’", "'"))
    lowered = {word.lower() for word in words}
    if not bare or len(words) > 6 or _SENTENCE_MARK.search(bare):
        return Likeness.PROSE
    if not any(map(str.isalpha, bare)):
        return Likeness.NAME if bare.startswith("+") or not bare.isascii() else Likeness.DOUBTFUL
    if len(words) == 1:
        return Likeness.PROSE if lowered & _LEAD_INS else Likeness.NAME
    capitalised = not any(word[0].islower() for word in words)
    if lowered & _CLAUSES and not (capitalised and len(words) <= 3):
        return Likeness.PROSE
    if words[0].lower() in _STARTS and not capitalised:
        return Likeness.PROSE
    if lowered & _LEAD_INS:
        # "So Yeon" and "Ann Price" are names; "Plan B" and "Step 2" are not.
        titled = (
            all(word[0].isupper() for word in words) and len(words[-1]) > 2 and lowered - _LEAD_INS
        )
        return Likeness.NAME if titled else Likeness.PROSE
    if capitalised or (words[0][0].isupper() and words[-1][0].isupper()):
        return Likeness.NAME
    return Likeness.DOUBTFUL if lowered & _LINKS or len(words) > 3 else Likeness.NAME


def is_name(label: str) -> bool:
    return len(label) <= MAX_NAME_CHARACTERS and likeness(label) is Likeness.NAME


def clean_name(name: str) -> str:
    return " ".join(name.translate(_WITHOUT_INVISIBLE).split()).removeprefix("~").strip(" ,")
