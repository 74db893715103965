"""WhatsApp: exports from Android and iOS, and messages copied from the web or desktop app."""

from core.data.pasted.chat import App
from core.data.pasted.clock import ANY_TIME, GAP, NUMERIC_DATE, PAD, SPACE

_DATE_FIRST = rf"{NUMERIC_DATE}[,،]?{GAP}(?:(?:à|um|às|klo|kl\.){GAP})?{ANY_TIME}"
_STAMP = (
    rf"(?:\[(?:{_DATE_FIRST}|{ANY_TIME},{GAP}{NUMERIC_DATE})\]|{_DATE_FIRST}{GAP}[-–](?={SPACE}))"
)
# A notice may hold a colon too: Zoë created group "Allotment: plot 14".
_NOTICE_VERB = (
    r"\b(?:created (?:the )?group|changed (?:the|this|their|to)|pinned a)\b"
    r"|\w \w{1,20} [\"“„«][^\n\"”“»]{0,100}:"
)
_SENDER = rf"(?![^\n:]{{0,80}}(?:{_NOTICE_VERB}))([^\n:]{{1,80}}):(?={SPACE}|$)"
_MEDIA = "image|video|audio|sticker|GIF|document|Contact card|video note"

APP = App(
    kind="WhatsApp",
    # A bracketed stamp above a bare name is Teams or Discord.
    clue=rf"^{PAD}{_STAMP}{PAD}(?:{_SENDER}|[^\n]*encrypted)",
    headers=(rf"{_STAMP}{PAD}(?:{_SENDER}|())",),
    notices={
        "media": (
            rf"<(?:[^<>\n]{{0,30}}(?i:omitted|medi|médi|mídia|omit)|attached:)[^<>\n]{{0,80}}>"
            rf"|(?:{_MEDIA}) omitted|[^\n]{{1,200}}(?:document omitted| \(file attached\))"
            r"|(?i:location): https://maps\S+|live location shared|\Anull"
        ),
        "deleted message": (
            r"(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
            r"|Se eliminó este mensaje|Ce message a été supprimé|Mensagem apagada)\.?"
        ),
        "poll": r"POLL:\n[^\n]*(?:\n\u200e?OPTION: [^\n]*)+",
        # iOS puts a direction mark before its own words, in every language.
        "system notice": (
            r"(?<=\A\u200e)[^\n@]+|\AMissed (?:voice|video) call|\AWaiting for this message[^\n]*"
            r"|\AMessages and calls are end-to-end encrypted[^\n]*"
        ),
    },
    marks={
        "edit mark": (
            r"\u200e?<(?:This message was edited|Diese Nachricht wurde bearbeitet"
            r"|Se editó este mensaje|Ce message a été modifié|Mensagem editada)\.?>"
        ),
        "media": rf"\u200e(?:(?:{_MEDIA}) omitted|<[^<>\n]{{1,120}}>)",
    },
)
