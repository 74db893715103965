"""Subtext from Python. The command line and the app are built on this one object."""

from collections.abc import Callable, Iterable
from pathlib import Path

from core.data.pasted import read_dialogue
from core.data.rows import Dialogue, Sentence, Turn
from core.emotion.banks import STARTER
from core.emotion.options import DialogueOptions
from core.emotion.pipeline import EmotionPipeline
from core.emotion.trace import DialogueTrace
from core.evaluation.running import Job, Progress
from core.evaluation.sources import Source, corpus_source, file_source
from core.models.checkpoint import read_manifest
from core.models.shelf import DEFAULT_EMBEDDER, Shelf
from core.sentiment.options import SentenceOptions
from core.sentiment.pipeline import SentimentPipeline
from core.sentiment.reasoner import Reasoner
from core.sentiment.trace import SentenceTrace
lazy from core.evaluation.run import Run


class Subtext:
    """Both pipelines. Each model is loaded when it is first needed.

    A folder in `checkpoints` replaces the shipped checkpoint of its role. `comet` names a
    COMET-BART, by Hub id or folder, to write the commonsense.
    """

    def __init__(
        self,
        checkpoints: Iterable[str | Path] = (),
        *,
        bank: str | Path = STARTER,
        embedder: str = DEFAULT_EMBEDDER,
        comet: str | Path | None = None,
        reasoner: Reasoner | None = None,
    ) -> None:
        folders = {read_manifest(Path(folder)).role: folder for folder in checkpoints}
        self.shelf = Shelf(folders | {"embedder": embedder} | ({"comet": comet} if comet else {}))
        self.sentiment = SentimentPipeline(self.shelf, reasoner)
        self.emotion = EmotionPipeline(self.shelf, str(bank))

    def sentence(
        self,
        text: str,
        target: str | None = None,
        *,
        aspect: str | None = None,
        opinion: str | None = None,
        **options: object,
    ) -> list[SentenceTrace]:
        """A trace per target. `options` are the fields of `SentenceOptions`."""
        row = Sentence.checked(text=text, target=target, aspect=aspect, opinion=opinion)
        return self.sentiment.read([row], SentenceOptions.checked(**options))[0]

    def dialogue(
        self, turns: str | Iterable[Turn | dict[str, str]], **options: object
    ) -> DialogueTrace:
        """Takes pasted text or turns. `options` are the fields of `DialogueOptions`."""
        row = Dialogue.checked(
            turns=read_dialogue(turns).turns if isinstance(turns, str) else turns
        )
        return self.emotion.read([row], DialogueOptions.checked(**self._with_conventions(options)))[
            0
        ]

    def source(self, file: str | Path, **options: object) -> Source:
        """A file's rows, with their labels read as the emotion checkpoint spells them."""
        return file_source(file, self.emotion.own_labels, **self._with_conventions(options))

    def _with_conventions(self, options: dict[str, object]) -> dict[str, object]:
        chosen = options.get("conventions") or self.emotion.taught_conventions[0]
        return options | {"conventions": chosen}

    def batch(
        self,
        file: str | Path,
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        blame: bool = True,
        on_progress: Callable[[Progress], object] | None = None,
        **options: object,
    ) -> Run:
        """Reads every row of a file, or resumes. `options` are those of both methods above."""
        job = Job(self, self.source(file, **options), out, overwrite=overwrite, blame=blame)
        return job.finish(on_progress)

    def evaluate(
        self,
        corpus: str,
        split: str = "test",
        limit: int | None = None,
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        blame: bool = True,
        on_progress: Callable[[Progress], object] | None = None,
        **options: object,
    ) -> Run:
        """As `batch`, on a split of a corpus."""
        source = corpus_source(corpus, split, limit, **options)
        return Job(self, source, out, overwrite=overwrite, blame=blame).finish(on_progress)
