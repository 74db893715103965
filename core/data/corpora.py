"""Readers for the labelled public corpora in the data folder."""

import csv
import json
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from core.data.rows import POLARITIES, Dialogue, Sentence, Turn
from core.errors import InputError
from core.paths import data_folder

SEMEVAL = {"restaurant": ("Restaurants", "r"), "laptop": ("Laptops", "l")}


def corpus_file(name: str) -> Path:
    path = data_folder() / name
    if not path.is_file():
        raise InputError(
            f"{path} is missing. Run `subtext data fetch {name.split('/')[0]}`, "
            "or set SUBTEXT_DATA to the folder that holds the corpora."
        )
    return path


def share_of(text: str) -> float:
    """A fixed number in [0, 1) for a text, so that all its rows fall on one side of a split."""
    return zlib.crc32(text.encode()) / 2**32


def semeval(domain: str, split: str) -> list[Sentence]:
    """SemEval-2014 has no dev split, so a tenth of its train sentences serves as one."""
    stem, initial = SEMEVAL[domain]
    part = "Test_Gold" if split == "test" else "Train_v2"
    root = ElementTree.parse(corpus_file(f"semeval14/{stem}_{part}_Implicit_Labeled.xml")).getroot()
    rows = semeval_rows(root, id_prefix=initial)
    return [
        row for row in rows if split == "test" or (share_of(row.text) < 0.1) == (split == "dev")
    ]


def semeval_rows(root: Element, id_prefix: str = "") -> Iterator[Sentence]:
    """A row per aspect term, without those labelled `conflict`."""
    for sentence in root.iter("sentence"):
        for number, term in enumerate(sentence.iter("aspectTerm")):
            if term.get("polarity") in POLARITIES:
                implicit = term.get("implicit_sentiment")
                yield Sentence(
                    id=f"{id_prefix}{sentence.get('id')}.{number}",
                    text=sentence.findtext("text", ""),
                    target=term.attrib["term"],
                    span=(int(term.attrib["from"]), int(term.attrib["to"])),
                    label=term.get("polarity"),
                    columns={"implicit": implicit.lower()} if implicit else {},
                )


def meld(split: str) -> list[Dialogue]:
    with corpus_file(f"meld/{split}_sent_emo.csv").open(encoding="utf-8", newline="") as file:
        return [
            Dialogue(
                id=f"meld-{split}-{number}",
                turns=tuple(
                    Turn(speaker=row["Speaker"], text=row["Utterance"], label=row["Emotion"])
                    for row in rows
                ),
            )
            for number, rows in groupby(csv.DictReader(file), key=lambda row: row["Dialogue_ID"])
        ]


def emorynlp(split: str) -> list[Dialogue]:
    scenes = corpus_file(f"emorynlp/EMORY_{split}.txt").read_text("utf-8").strip().split("\n\n")
    return [
        Dialogue(
            id=f"emorynlp-{split}-{number}",
            turns=tuple(
                Turn(speaker=speaker, text=text, label=label.strip().lower())
                for speaker, text, label in (line.split("\t") for line in scene.strip().split("\n"))
            ),
        )
        for number, scene in enumerate(scenes)
    ]


def dailydialog(split: str) -> list[Dialogue]:
    splits = _dailydialog_splits(corpus_file("dailydialog/data.zip"))
    return list(splits["validation" if split == "dev" else split])


@cache
def _dailydialog_splits(path: Path) -> dict[str, list[Dialogue]]:
    splits: dict[str, list[Dialogue]] = {}
    with zipfile.ZipFile(path) as archive:
        for dialogue in json.loads(archive.read("data/dialogues.json")):
            turns = tuple(
                Turn(
                    speaker="A" if turn["speaker"] == "user" else "B",
                    text=turn["utterance"],
                    label=turn["emotion"].replace("no emotion", "neutral"),
                )
                for turn in dialogue["turns"]
            )
            row = Dialogue(id=dialogue["dialogue_id"], turns=turns)
            splits.setdefault(dialogue["data_split"], []).append(row)
    return splits


DIALOGUE_CORPORA = {"meld": meld, "emorynlp": emorynlp, "dailydialog": dailydialog}
