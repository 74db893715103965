"""GPT-3.5's aspects and opinions on SemEval's test rows, as recorded by Fei et al. (2023)."""

from core.data import corpora
from core.data.rows import Sentence
from core.data.text import twin_key
from core.errors import InputError

# A record is a heading, four questions each followed by its reply, a score and two blank lines.
# The last two replies are GPT-3.5's own polarity, and the log's gold labels have errors.
_RECORD_LINES = 12
_ASPECT_QUESTION, _ASPECT_REPLY, _OPINION_REPLY = 1, 2, 4


def recorded_steps(domain: str) -> list[Sentence]:
    """The official test rows, each with GPT-3.5's whole replies as its aspect and opinion."""
    rows = corpora.semeval(domain, "test")
    path = corpora.corpus_file(f"semeval14_gpt35/output_{domain}s.txt")
    lines = path.read_text("utf-8").rstrip().split("\n")
    records = [lines[at : at + _RECORD_LINES] for at in range(0, len(lines), _RECORD_LINES)]
    if len(records) != len(rows) or not all(map(_is_about, records, rows, strict=True)):
        raise InputError(f"{path} does not follow SemEval's test rows. Fetch it again.")
    return [
        row.model_copy(update={"aspect": record[_ASPECT_REPLY], "opinion": record[_OPINION_REPLY]})
        for row, record in zip(rows, records, strict=True)
    ]


def _is_about(record: list[str], row: Sentence) -> bool:
    return len(record) > _OPINION_REPLY and twin_key(row.text) in twin_key(record[_ASPECT_QUESTION])
