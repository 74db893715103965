"""Pattern pieces for the times and dates that apps print. All are bounded and capture nothing."""

from core.data.pasted.transcript import INVISIBLE

SPACE = rf"[ \t\xa0\u2009\u202f\u3000{INVISIBLE}]"
PAD = rf"{SPACE}{{0,12}}+"
GAP = rf"{SPACE}{{1,12}}+"

MERIDIEM = (
    rf"(?i:[ap]\.?{SPACE}?m\b\.?|Uhr|vorm\.|nachm\.|(?:morgen|vormittag|(?:nach)?mittag|abend|nacht)s"
    r"|(?:in the|at|de la|da) (?:morning|afternoon|evening|night|mañana|manhã|tarde|noche|noite)"
    r"|ÖÖ|ÖS|ص|م)"
)
_HALF_DAY = r"(?:上午|中午|下午|晚上|凌晨|午前|午後|오전|오후|ÖÖ|ÖS)"
_SECONDS = r"(?:[:.]\d\d)?(?:[.,]\d{1,3})?"

TIME = rf"(?:{_HALF_DAY}{PAD})?\d{{1,2}}:\d\d{_SECONDS}(?:{PAD}{MERIDIEM})?"
# 9.05 is a price unless a date or brackets make it a time.
ANY_TIME = rf"(?:{TIME}|\d{{1,2}}(?:\.| ?h ?)\d\d{_SECONDS}(?:{PAD}{MERIDIEM})?)"

NUMERIC_DATE = r"\d{1,4}[./-]\u200f? ?\d{1,2}(?:\u200f?[./-] ?\d{1,4})?\.?"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_ORDINAL = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_WRITTEN_DATE = rf"(?:{_MONTH} {_ORDINAL}|{_ORDINAL}[ -]{_MONTH})(?:,?[ -]\d{{4}}|-\d\d)?"
_NEAR_DAY = r"(?i:today|yesterday|heute|gestern|aujourd['’]hui|hier|hoy|ayer|hoje|ontem|oggi|ieri)"
DAY = rf"(?:(?:{_WEEKDAY},? )?(?:{_WRITTEN_DATE}|{NUMERIC_DATE})|(?:Last )?{_WEEKDAY}|{_NEAR_DAY})"

_AT = r"(?:at|um|à|às|a las?|alle|om|klo|kl\.)"
DATED_TIME = rf"{DAY}(?:T|[,،]?{GAP}(?:{_AT}{GAP})?){ANY_TIME}Z?"
AGO = r"(?:(?:< )?(?:\d{1,2}|an?) (?:second|minute|hour|day|month|year)s? ago|Just now)"
STAMP = rf"(?:{DATED_TIME}|{TIME})"
DIVIDER = rf"(?:[-—–=]{{1,40}} ?)?{DAY}(?: ?[-—–=]{{1,40}})?"
