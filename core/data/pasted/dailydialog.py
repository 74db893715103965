"""DailyDialog's layout: `__eou__` ends each turn, and nobody is named."""

import re

from core.data.limits import check_turn_count
from core.data.pasted.transcript import Draft, Transcript

_END = "__eou__"


def read(text: str) -> Transcript | None:
    ends = text.count(_END)
    # A chat may mention the marker; this layout has it all through.
    if ends == 0 or 2 * ends < len(re.findall(r"\n\S", text)) + 1:
        return None
    check_turn_count(ends - 1)
    draft = Draft("DailyDialog")
    for utterance in text.split(_END):
        draft.start(None, None, utterance.replace("__eot__", "").replace("\n", " "))
    return draft.finish()
