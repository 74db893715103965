"""`subtext evaluate`, and packing its runs."""

import json
import lzma

import pytest

from core import Run
from core.data import teaching
from core.data.rows import Dialogue, Sentence, Turn
from core.errors import InputError
from core.evaluation import shipping, sources
from core.evaluation.catalogue import list_runs
from core.evaluation.running import Job
from tests.evaluation.fakes import FakeSubtext, lines_of, soups

TALK = "Utterance,Speaker,Emotion,Dialogue_ID\n"


@pytest.fixture
def meld(tmp_path, monkeypatch):
    """Invented lines, in spellings that normalising changes."""
    folder = tmp_path / "corpora" / "meld"
    folder.mkdir(parents=True)
    splits = {
        "train": "The heron’s back ,Quill,joy,0\nMy kite snapped.,Quill,sadness,0\n",
        "dev": "Pass the chutney.,Quill,neutral,0\n",
        "test": "Where’s my tuba ?,Zelda,fear,0\nIn the gazebo 😀,Yorick,neutral,0\n",
    }
    for split, lines in splits.items():
        (folder / f"{split}_sent_emo.csv").write_text(TALK + lines, "utf-8")
    monkeypatch.setenv("SUBTEXT_DATA", str(folder.parent))
    monkeypatch.setattr("core.emotion.banks.DIALOGUE_CORPORA", {"meld": None})
    return folder


def rounded(path):
    lines = path.read_text("utf-8").splitlines()
    return [json.loads(line, parse_float=lambda text: round(float(text), 6)) for line in lines]


def test_written_steps_never_reach_a_model(subtext):
    run = subtext.evaluate("everyday-sentences", "dev", 20, blame=False)
    assert set(zip(run.frame["aspect"], run.frame["opinion"], strict=True)) == {("price", "great")}
    assert "opposite" not in run.frame
    talk = subtext.evaluate("everyday-dialogues", "dev", 3, blame=False)
    assert set(talk.frame["topic"]) == {"", "the weather"}


def test_a_limit_draws_a_sample_that_a_larger_one_contains():
    few, more = (
        [row.number for row in sources.corpus_source("everyday-sentences", limit=limit).rows()]
        for limit in (10, 30)
    )
    assert (len(few), few == sorted(few), set(few) < set(more)) == (10, True, True)
    assert few[-1] > len(teaching.sentences("test")) / 2


def test_semeval_is_scored_by_domain_and_implicit_slice(command, tiny_corpora):
    summary = json.loads(command("evaluate", "semeval14", "--json", "--no-blame")[1])
    sizes = {score["subset"]: score["size"] for score in summary["scores"]}
    groups = {"sentences": 160, "restaurant": 80, "laptop": 80}
    assert sizes == groups | {f"{name}, implicit": size for name, size in groups.items()}
    assert [str(run.path) for run in list_runs() if not run.shipped] == [summary["out"]]
    assert Run.open(summary["out"]).scores().to_dict("records") == summary["scores"]


@pytest.mark.parametrize(
    ("corpus", "metric", "second_label"),
    [
        ("meld", "weighted_f1", "joy"),
        ("emorynlp", "weighted_f1", "joyful"),
        ("dailydialog", "micro_f1_without_neutral", "happiness"),
    ],
)
def test_a_corpus_has_its_own_conventions(subtext, tiny_corpora, corpus, metric, second_label):
    run = subtext.evaluate(corpus, blame=False)
    assert (run.scores()["metric"][0], run.confusion().index[1]) == (metric, second_label)
    assert subtext.shelf.prompts[0].startswith(f"Emotions ({corpus})")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["imdb"], "no corpus imdb"),
        (["meld", "--split", "train"], "no split train"),
        (["meld", "--limit", "0"], "at least 1"),
        (["laptop"], "subtext data fetch semeval14"),
    ],
)
def test_a_wrong_or_missing_corpus_exits_2(command, meld, arguments, message):
    code, _, errors = command("evaluate", *arguments)
    assert (code, message in errors) == (2, True)


def test_a_packed_dialogue_run_holds_no_text_and_opens_whole(meld, tmp_path):
    run = FakeSubtext("meld").evaluate("meld", top_k=2)
    packed = shipping.pack(run.path, tmp_path)
    stored, whole = lzma.decompress(packed.read_bytes()).decode(), run.path.read_text("utf-8")
    for word in ("tuba", "gazebo", "Zelda", "Yorick", "heron", "kite", '"gold":"fear"'):
        assert (word in whole, word in stored) == (True, False)
    opened = Run.open(packed)
    assert lines_of(opened.path) == rounded(run.path)
    assert (opened.blames, len(opened.blames)) == (run.blames, 1)


def test_a_packed_sentence_run_hides_targets_and_passages(subtext, monkeypatch, tmp_path):
    long = "Nothing else was of any note that day. " * 12 + "The café’s gnocchi came late."
    rows = [
        Sentence(id="a", text=long, target="café’s gnocchi", label="negative"),
        Sentence(id="b", text="It rained.", target="gnocchi", columns={"domain": "weather"}),
    ]
    monkeypatch.setitem(sources.CORPORA, "laptop", lambda split: rows)
    run = subtext.evaluate("laptop")
    packed = shipping.pack(run.path, tmp_path)
    stored = lzma.decompress(packed.read_bytes()).decode()
    assert [
        word for word in ("gnocchi", "came late", "any note", "weather") if word in stored
    ] == []
    assert lines_of(Run.open(packed).path) == rounded(run.path)


def test_a_shipped_run_is_listed_at_once_and_opens_with_its_corpus(meld, tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "SHIPPED", tmp_path / "shipped")
    run = FakeSubtext("starter").evaluate("meld", off=["topic"])
    shipping.pack(run.path, shipping.SHIPPED)
    test_split = meld / "test_sent_emo.csv"
    content = test_split.read_bytes()
    test_split.unlink()
    shipped, saved = list_runs()
    assert (shipped.title, saved.path) == ("meld-test, shipped, 1 row, no topic", run.path)
    with pytest.raises(InputError, match="subtext data fetch meld"):
        Run.open(shipped.path)
    test_split.write_bytes(content.replace(b"tuba", b"oboe"))
    with pytest.raises(InputError, match="has changed since"):
        Run.open(shipped.path)
    test_split.write_bytes(content)
    Run.open(shipped.path).annotate("1#1", note="lasts")
    assert Run.open(shipped.path).frame["note"].tolist() == ["lasts", ""]


def test_only_a_finished_run_on_public_material_is_packed(
    command, subtext, write, monkeypatch, out
):
    talk = [Dialogue(id="a", turns=(Turn(text="Hello."),))]
    monkeypatch.setitem(sources.CORPORA, "meld", lambda split: talk)
    next(Job(subtext, sources.corpus_source("meld"), out).steps())
    refusals = {
        out: "is unfinished",
        subtext.batch(write(soups(1))).path: "Only a run of `subtext evaluate`",
        subtext.evaluate("meld").path: "your own file, bank.csv",
    }
    for path, message in refusals.items():
        code, _, errors = command("pack", path, "--folder", out.parent)
        assert (code, message in errors) == (2, True)
