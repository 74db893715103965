"""A user's file in SemEval's XML, whose terms may lack labels or offsets."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from core.data.rows import Sentence, Span
from core.data.tables.items import BadRow, Item, make_sentence, split_fields
from core.data.tables.labels import Labels
from core.errors import InputError

_MAX_TAGS = 3_000_000
_TERM_TAGS = ("aspectTerm", "Opinion")
"""As in 2014, and as in 2015 and 2016."""


def semeval_items(text: str, labels: Labels) -> Iterator[Item]:
    """A row per term, as the benchmark counts them; in a file with no terms, one per sentence."""
    if text.count("<") > _MAX_TAGS:
        raise InputError(f"The XML has more than {_MAX_TAGS:,} tags. Split it into smaller files.")
    content = text.lstrip().encode()
    # This first pass also finds damage before any row is given out.
    term_counts = {len(_terms(sentence)) for sentence in _sentences(content)}
    if not term_counts:
        raise InputError("The XML has no <sentence> elements. Use SemEval's layout, or CSV.")
    for sentence in _sentences(content):
        cells = {**sentence.attrib, "text": sentence.findtext("text", "")}
        if term_counts == {0}:
            yield _item(cells, labels)
        for number, term in enumerate(_terms(sentence)):
            if term.get("polarity", "").lower() != "conflict":
                row_id = f"{cells['id']}.{number}" if "id" in cells else ""
                yield _item({**cells, **term.attrib, "id": row_id}, labels)


def _sentences(content: bytes) -> Iterator[Element]:
    # The text is already decoded, so the encoding that it declares no longer holds.
    parser = ElementTree.XMLParser(encoding="utf-8")
    try:
        for _, element in ElementTree.iterparse(io.BytesIO(content), parser=parser):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag == "sentence":
                yield element
                element.clear()
    except DefusedXmlException as error:
        raise InputError("The XML declares entities, which are not read. Remove them.") from error
    except ParseError as error:
        raise InputError(f"The XML is not valid ({error}). Mend it there.") from error


def _terms(sentence: Element) -> list[Element]:
    return [element for element in sentence.iter() if element.tag in _TERM_TAGS]


def _item(cells: dict[str, str], labels: Labels) -> Item:
    target = "term" if "term" in cells else "target"
    fields = split_fields(
        cells, {"id": "id", "text": "text", "target": target, "label": "polarity"}
    )
    if cells.get("target") == "NULL":
        del fields.by_role["target"]
    offsets = fields.extra.pop("from", ""), fields.extra.pop("to", "")
    if implicit := fields.extra.pop("implicit_sentiment", None):
        fields.extra["implicit"] = implicit.lower()
    try:
        sentence = make_sentence(fields, labels)
    except InputError as error:
        return BadRow(error=str(error), id=cells.get("id") or None, columns=cells)
    return sentence.model_copy(update={"span": _span(sentence, cells["text"], *offsets)})


def _span(sentence: Sentence, raw_text: str, start: str, end: str) -> Span | None:
    """The offsets within the stripped text, if they really mark the target."""
    indent = len(raw_text) - len(raw_text.lstrip())
    try:
        span = int(start) - indent, int(end) - indent
    except ValueError:
        return None
    return span if min(span) >= 0 and sentence.text[slice(*span)] == sentence.target else None
