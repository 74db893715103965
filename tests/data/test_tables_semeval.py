import re
from pathlib import Path

import pytest
from defusedxml import ElementTree

from core.data.corpora import semeval_rows
from core.data.rows import Sentence
from core.data.tables import read_rows
from core.data.tables.items import Item
from core.errors import InputError

LABELLED = """<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence id="a"><text>Tea &amp; soup came cold.</text><aspectTerms>
    <aspectTerm term="Tea" polarity="conflict" from="0" to="3"/>
    <aspectTerm term="soup" polarity="negative" from="6" to="10" implicit_sentiment="True"/>
  </aspectTerms></sentence>
  <sentence id="b"><text>We left.</text></sentence>
</sentences>"""


def read(folder: Path, text: str) -> list[Item]:
    (folder / "rows.xml").write_text(text, "utf-8")
    return [row.item for row in read_rows(folder / "rows.xml")]


def test_a_labelled_file_reads_like_the_corpus(tmp_path: Path) -> None:
    assert read(tmp_path, LABELLED) == list(semeval_rows(ElementTree.fromstring(LABELLED)))


def test_terms_need_no_labels_or_offsets(tmp_path: Path) -> None:
    bare = re.sub(r' (polarity|from|to|implicit_sentiment)="\w+"', "", LABELLED)
    assert read(tmp_path, bare) == [
        Sentence(id="a.0", text="Tea & soup came cold.", target="Tea"),
        Sentence(id="a.1", text="Tea & soup came cold.", target="soup"),
    ]


def test_a_file_without_terms_gives_its_sentences(tmp_path: Path) -> None:
    assert read(tmp_path, re.sub("<aspectTerm .*/>", "", LABELLED)) == [
        Sentence(id="a", text="Tea & soup came cold."),
        Sentence(id="b", text="We left."),
    ]


def test_the_later_layout(tmp_path: Path) -> None:
    text = """<Reviews><sentence id="1"><text>Never again.</text><Opinions>
    <Opinion target="NULL" category="FOOD" polarity="negative" from="0" to="0"/>
    </Opinions></sentence></Reviews>"""
    assert read(tmp_path, text) == [
        Sentence(id="1.0", text="Never again.", label="negative", columns={"category": "FOOD"})
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE s [<!ENTITY a "b"><!ENTITY c "&a;&a;">]><s>&c;</s>', "entities"),
        (LABELLED.removesuffix("</sentences>"), "not valid"),
        ("<html></html>", "no <sentence>"),
        pytest.param("<a>" * 3_000_001, "tags", id="bomb"),
    ],
)
def test_faults_come_before_any_row(tmp_path: Path, text: str, cause: str) -> None:
    (tmp_path / "rows.xml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        next(read_rows(tmp_path / "rows.xml"))
