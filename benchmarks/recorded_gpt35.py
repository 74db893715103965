"""Scores GPT-3.5's recorded aspects and opinions through our third level.

python -m benchmarks.recorded_gpt35 [--checkpoint FOLDER] [--limit ROWS]
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from sklearn.metrics import accuracy_score, f1_score

from core.data import corpora, gpt35
from core.data.rows import Sentence
from core.errors import SubtextError
from core.models.shelf import Shelf
from core.sentiment import chat_replies, polarity


def main(
    checkpoint: Annotated[
        Path | None, typer.Option(help="A polarity checkpoint, in place of the shipped one.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Rows of each domain.")] = None,
) -> None:
    shelf = Shelf({"polarity": checkpoint} if checkpoint else {})
    print("| domain | rows | accuracy | macro-F1 | implicit rows | implicit accuracy |")
    print("| --- | --- | --- | --- | --- | --- |")
    for domain in corpora.SEMEVAL:
        rows = gpt35.recorded_steps(domain)[:limit]
        verdicts = polarity.judge(shelf, [_blank(row) for row in rows], None)
        print(f"| {domain} | {_scores(rows, [verdict.label for verdict in verdicts])} |")


def _blank(row: Sentence) -> polarity.Blank:
    aspect, opinion = chat_replies.aspect(row.aspect or ""), chat_replies.opinion(row.opinion or "")
    return polarity.Blank(row.text, row.target or "", aspect, opinion)


def _scores(rows: Sequence[Sentence], predicted: Sequence[str]) -> str:
    gold = [row.label for row in rows]
    implicit = [
        row.label == label
        for row, label in zip(rows, predicted, strict=True)
        if row.columns.get("implicit") == "true"
    ]
    implicit_accuracy = f"{100 * sum(implicit) / len(implicit):.2f}" if implicit else "-"
    return (
        f"{len(rows)} | {100 * accuracy_score(gold, predicted):.2f} | "
        f"{100 * f1_score(gold, predicted, average='macro'):.2f} | "
        f"{len(implicit)} | {implicit_accuracy}"
    )


if __name__ == "__main__":
    try:
        typer.run(main)
    except SubtextError as error:
        sys.exit(str(error))
