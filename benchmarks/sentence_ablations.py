"""TPISA's ablations, as switches on the dev sets: python -m benchmarks.sentence_ablations."""

from collections.abc import Iterator, Sequence
from functools import partial

import typer
from sklearn.metrics import accuracy_score
from transformers import pipeline

from core.api import Subtext
from core.commands.models import with_models
from core.data.text import normalise
from core.sentiment import polarity
from core.sentiment.polarity import Blank

# The rows taken from each dev set.
CORPORA = {"everyday-sentences": None, "semeval14": 300}
ONE_WORD = {"positive": ["good"], "neutral": ["okay"], "negative": ["bad"]}


@with_models
def main(subtext: Subtext) -> None:
    """Runs that `subtext evaluate` has saved are not made again."""
    columns = [dict(_accuracies(subtext, corpus)) for corpus in CORPORA]
    print("| variant |", *(f"{corpus} |" for corpus in CORPORA))
    print("| --- " * (1 + len(CORPORA)) + "|")
    for variant in columns[0]:
        print(f"| {variant} |", *(f"{100 * column[variant]:.1f} |" for column in columns))


def _accuracies(subtext: Subtext, corpus: str) -> Iterator[tuple[str, float]]:
    evaluate = partial(subtext.evaluate, corpus, "dev", limit=CORPORA[corpus], blame=False)
    rows = evaluate().frame.fillna({"target": ""})
    blanks = list(
        map(Blank, rows["text"], rows["target"], rows["aspect"], rows["opinion"], strict=True)
    )

    def judged(blanks: Sequence[Blank], words: dict[str, list[str]] | None = None) -> float:
        verdicts = polarity.judge(subtext.shelf, blanks, words)
        return accuracy_score(rows["gold"], [verdict.label for verdict in verdicts])

    yield "the whole chain", rows["correct"].mean()
    yield "no chain", accuracy_score(rows["gold"], rows["direct"])
    yield "aspect only", judged([blank._replace(opinion="") for blank in blanks])
    yield "the masked LM at all three levels", judged(_filled_in(subtext, blanks))
    yield "one word a class", judged(blanks, ONE_WORD)
    yield "one sample", evaluate(samples=1).frame["correct"].mean()


def _filled_in(subtext: Subtext, blanks: Sequence[Blank]) -> list[Blank]:
    """The untrained masked LM gives one word for the aspect, and then one for the opinion."""
    base = subtext.shelf.checkpoint("polarity").base_folder()
    fill = pipeline("fill-mask", model=str(base), top_k=1)
    for step, template in (
        ("aspect", '"{text}" This is about the {mask} of {target}.'),
        ("opinion", '"{text}" The {aspect} of {target} is {mask}.'),
    ):
        asked = [
            template.format(
                text=normalise(blank.text),
                target=normalise(blank.target) or "it",
                aspect=blank.aspect,
                mask=fill.tokenizer.mask_token,
            )
            for blank in blanks
        ]
        blanks = [
            blank._replace(**{step: best["token_str"].strip()})
            for blank, (best,) in zip(blanks, fill(asked, batch_size=16), strict=True)
        ]
    return list(blanks)


if __name__ == "__main__":
    typer.run(main)
