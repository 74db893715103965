import csv
import gc
import io
import json
import re
from copy import deepcopy

import pytest

from core.evaluation import shipping
from core.evaluation.running import Progress
from core.ui.errors_library import Library
from core.ui.errors_upload import Upload
from core.ui.errors_view import ErrorsView
from tests.evaluation import conftest as on_fakes
from tests.evaluation.fakes import dialogue, sentence, soups

runs_folder, subtext, write = on_fakes.runs_folder, on_fakes.subtext, on_fakes.write

ROWS = [
    sentence("The soup was great.", "positive", cook="Ann"),
    sentence("The soup didn't come.", "negative", cook="Bo"),
    sentence("The soup is surely off.", "negative", cook="Ann"),
    sentence("The soup is surely fine.", "positive", cook="Bo"),
    sentence("The soup is a soup.", "neutral", cook="Ann"),
    sentence("The bread was stale.", "negative", id="b7"),
]


@pytest.fixture(autouse=True)
def shipped_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(shipping, "SHIPPED", tmp_path / "shipped")
    return tmp_path / "shipped"


@pytest.fixture
def ship(subtext, tmp_path, shipped_folder):
    def pack(corpus):
        subtext.emotion = type(subtext.emotion)(subtext.shelf)
        run = subtext.evaluate(corpus, limit=6, out=tmp_path / f"{corpus}.jsonl")
        return shipping.pack(run.path, shipped_folder).name

    return pack


@pytest.fixture
def visit(subtext):
    """Copies one first view for each visitor, as Gradio does."""
    firsts = {own: ErrorsView(subtext=subtext, library=Library(own)) for own in (True, False)}

    def arrive(is_owner=True):
        firsts[is_owner].html()
        view = deepcopy(firsts[is_owner])
        act(view, "arrive")
        return view

    return arrive


@pytest.fixture
def view(visit, write):
    return with_run(visit(), write(ROWS))


def act(view, action, **fields):
    """The words on the page afterwards."""
    *_, page = view.show(lambda: getattr(view, action)(**fields))
    return words(page)


def words(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page).split())


def with_run(view, file):
    view.take(str(file))
    act(view, "start")
    return view


def shown(view):
    return [row["row"] for row in view.findings.page_rows.values()]


def test_a_run_opens_on_its_surest_errors_with_their_blame(view):
    page = words(view.html())
    assert shown(view) == [4, 2, 5]
    assert "accuracy 5 sentences 40.0 0.0–80.0" in page
    assert "Blame: aspect. It is negative with the aspect “speed” (65%)." in page
    assert "puts it right (2 tried). possible label error" in page
    assert "1 row could not be read Row 6, id b7 The target" in page


@pytest.mark.parametrize(
    ("changes", "rows"),
    [
        ({"gold": "negative", "label": "positive"}, [2]),
        ({"gold": "negative", "label": "negative", "only_errors": False}, [3]),
        ({"order": "least sure"}, [2, 5, 4]),
        ({"order": "file", "only_errors": False}, [1, 2, 3, 4, 5]),
        ({"search": "DIDN'T"}, [2]),
        ({"min_confidence": "0.8"}, [4]),
        ({"only_suspects": True}, [4]),
        ({"blame": "opinion"}, [5]),
        ({"search": "(nowhere"}, []),
    ],
)
def test_filters_choose_the_rows(view, changes, rows):
    act(view, "refine", **changes)
    assert shown(view) == rows


def test_a_slice_narrows_the_scores_and_the_rows(view):
    page = act(view, "refine", facet="cook", value="Ann")
    assert shown(view) == [5]
    assert "accuracy 3 sentences 66.7" in page
    assert view.findings.overview.errors_by_step == {"opinion": 1}
    page = act(view, "list_slices", facet="cook")
    assert "cook: Bo 2 of 2 wrong 0% cook: Ann 1 of 3 wrong 67% Rows" in page


def test_a_bar_of_the_steps_chart_switches_its_filter(view):
    index = list(view.findings.overview.errors_by_step).index("aspect")
    act(view, "pick_step", index=index)
    assert shown(view) == [2]
    act(view, "pick_step", index=index)
    assert shown(view) == [4, 2, 5]


def test_a_refused_filter_changes_nothing(view):
    assert "There is no column waiter" in act(view, "refine", facet="waiter", value="Cy")
    assert shown(view) == [4, 2, 5]


def test_pages_cover_the_rows_and_an_export_covers_the_pages(visit, write):
    view = with_run(visit(), write(soups(45)))
    act(view, "refine", only_errors=False, order="file")
    assert "41–45 of 45" in act(view, "turn_to", page=9)
    assert shown(view) == [41, 42, 43, 44, 45]
    act(view, "refine", gold="neutral")
    assert shown(view) == list(range(2, 45, 3))
    act(view, "refine", gold="")
    assert [json.loads(line)["row"] for line in view.export(".jsonl").splitlines()] == [
        *range(1, 46)
    ]


def test_a_cancelled_run_opens_as_far_as_it_got_and_resumes(visit, write, subtext):
    view = visit()
    view.take(str(write(soups(70))))
    pages = view.show(view.start)
    assert "s left" in next(page for page in map(words, pages) if "Read 32 of 70 rows" in page)
    assert "A run is going" in act(view, "switch", step="aspect", on=False)
    assert "stopping after the rows in hand" in act(view, "cancel")
    *_, page = map(words, pages)
    assert "Resume" in page and "unfinished: 64 of 70 rows" in page
    assert "Finished." in act(view, "start")
    assert len(view.findings.run) == 70
    assert subtext.sentiment.reasoner.batches[:3] == [32, 32, 6]


@pytest.mark.parametrize(
    ("seconds", "text"), [(0.2, "about 1 s"), (200, "about 3 min"), (7500, "about 2 h 5 min")]
)
def test_time_left_is_rounded(tmp_path, seconds, text):
    assert Upload(tmp_path, progress=Progress("rows", 1, 2, seconds)).time_left == f"{text} left"


def test_a_run_without_a_step_is_compared_with_the_whole(view):
    act(view, "switch", step="opinion", on=False)
    page = act(view, "start")
    assert view.findings.run.record.settings.off == ("opinion",)
    assert "the other run 40.0 → this run 60.0 This run fixed 1 This run broke 0" in page
    assert "p = 1.000 could be chance" in page
    act(view, "refine", change="fixed", only_errors=False)
    assert shown(view) == [5]
    assert view.findings.page_rows["5@4"]["label_before"] == "positive"
    act(view, "compare", name="")
    assert len(shown(view)) == 5


def test_a_turn_opens_its_dialogue(visit, write):
    turns = [("Ann", "yay", "joy"), ("Bo", "Fine.", "anger")]
    view = with_run(visit(), write([dialogue(*turns)]))
    assert "Bo Fine. topic the weather example What a lovely morning commonsense calm;" in words(
        view.html()
    )
    trace, turn = view.trace("1#2")
    assert ([turn.text for turn in trace.turns], turn) == (["yay", "Fine."], 1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([sentence("The soup came.")], "No row has a gold label"),
        ([sentence("The bread came.", "neutral")], "This run holds no verdict."),
    ],
)
def test_a_run_without_scores_says_why(visit, write, rows, message):
    assert message in words(with_run(visit(), write(rows)).html())


def test_text_stays_text(visit, write):
    text = "=1+1 <img src=x> ${2+2} soup"
    view = with_run(visit(), write([sentence(text, "negative", **{"<img a>": '"><img b>'})]))
    view.annotate("1@24", tags="<img c>", note="</textarea><img d>")
    view.refine(facet="<img a>", value='"><img b>', search="<img")
    assert "<img" not in view.html()
    assert "=1+1 &lt;img src=x&gt; ${2+2} soup" in view.html()
    (row,) = csv.DictReader(io.StringIO(view.export(".csv")))
    assert (row["text"], row["tags"]) == (f"'{text}", "<img c>")


def test_the_owners_runs_and_notes_last(view, visit, runs_folder):
    act(view, "annotate", key="2@4", tags="late, odd", note="Gold is right.")
    later = visit()
    assert later.findings.run.path.parent == runs_folder
    assert "late odd Gold is right." in act(later, "refine", tag="late")
    assert shown(later) == [2]


def test_a_visitor_sees_only_shipped_runs_and_their_own(view, visit, ship, write):
    shipped = ship("everyday-sentences")
    ann = with_run(visit(is_owner=False), write(ROWS, "anns.jsonl"))
    bo = visit(is_owner=False)
    assert list(ann.listings) == [shipped, ann.picked]
    assert (list(bo.listings), len(bo.findings.run)) == ([shipped], 6)
    for name in (ann.picked, view.picked, str(view.findings.run.path)):
        assert "That run is not in the list" in act(bo, "pick", name=name)

    for number, reader in enumerate((view, ann, bo)):
        reader.pick(shipped)
        reader.annotate(reader.findings.run.frame.index[0], tags=f"tag {number}", note="")
    assert [reader.findings.tags for reader in (view, ann, bo)] == [["tag 0"], ["tag 1"], ["tag 2"]]


def test_a_visitors_files_leave_the_cache_at_once_and_the_disk_when_they_go(visit, write):
    cached = write(ROWS)
    view = with_run(visit(is_owner=False), cached)
    kept = [view.upload.file, view.findings.run.path]
    assert [path.exists() for path in (cached, *kept)] == [False, True, True]
    del view
    gc.collect()
    assert [path.exists() for path in kept] == [False, False]


def test_a_missing_corpus_says_how_to_fetch_it(ship, visit, tiny_corpora, tmp_path, monkeypatch):
    ship("laptop")
    monkeypatch.setenv("SUBTEXT_DATA", str(tmp_path / "nothing"))
    view = visit(is_owner=False)
    assert "Run `subtext data fetch semeval14`" in view.html()
    assert str(tmp_path) not in view.html()
    monkeypatch.setenv("SUBTEXT_DATA", str(tiny_corpora))
    act(view, "arrive")
    assert view.findings.run.record.name == "laptop-test"
