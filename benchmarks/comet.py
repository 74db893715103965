"""Our COMET beside COMET-BART's recorded answers, by ROUGE-L: python -m benchmarks.comet."""

from statistics import mean

import typer
from rouge_score.rouge_scorer import RougeScorer

from core.api import Subtext
from core.commands.models import with_models
from core.data import atomic
from core.data.rows import Commonsense
from core.data.text import twin_key
from core.emotion import commonsense


@with_models
def main(subtext: Subtext) -> None:
    rows = [row for row in atomic.recorded_prompts() if row["relation"] in Commonsense.model_fields]
    inferred = commonsense.infer(subtext.shelf, (row["head"] for row in rows), remember=True)
    for row in rows:
        row["ours"] = getattr(inferred[row["head"]], row["relation"]) or "none"
    said = [
        row | {"tails": tails}
        for row in rows
        if (tails := [tail for tail in row["tails"] if twin_key(tail) not in ("", "none")])
    ]
    scorer = RougeScorer(["rougeL"])
    print("| references | prompts | ours | COMET-BART |\n| --- | --- | --- | --- |")
    for name, part in (("all", rows), ("without none", said)):
        ours, theirs = (
            100
            * mean(scorer.score_multi(row["tails"], row[key])["rougeL"].fmeasure for row in part)
            for key in ("ours", "greedy")
        )
        print(f"| {name} | {len(part)} | {ours:.1f} | {theirs:.1f} |")


if __name__ == "__main__":
    typer.run(main)
