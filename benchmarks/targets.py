"""How well targets are found, by exact match: python -m benchmarks.targets [--split dev]."""

from collections import defaultdict

import typer

from core.api import Subtext
from core.commands.models import with_models
from core.data import corpora, teaching
from core.data.rows import Sentence
from core.sentiment import mentions


@with_models
def main(subtext: Subtext, split: str = "test") -> None:
    """Only sentences with a labelled target are read. Letter case is ignored."""
    sets = {domain: corpora.semeval(domain, split) for domain in corpora.SEMEVAL}
    print("| set | targets | precision | recall | F1 |\n| --- | --- | --- | --- | --- |")
    for name, rows in (sets | {"everyday": teaching.sentences(split)}).items():
        gold = defaultdict(set)
        for row in rows:
            if row.target:
                gold[row.text].add(row.target.casefold())
        drafts = mentions.drafts([Sentence(text=text) for text in gold], subtext.sentiment.reasoner)
        found = [{draft.target.casefold() for draft in each} - {""} for each in drafts]
        hits = 100 * sum(map(len, map(set.intersection, gold.values(), found, strict=True)))
        wanted, given = sum(map(len, gold.values())), sum(map(len, found))
        scores = (hits / given, hits / wanted, 2 * hits / (wanted + given))
        print(f"| {name} | {wanted} |", *(f"{score:.1f} |" for score in scores))


if __name__ == "__main__":
    typer.run(main)
