import copy
import json

import pytest

from core.emotion.trace import DialogueTrace
from core.errors import InputError
from core.sentiment.trace import SentenceTrace
from core.ui import charts, saving
from core.ui.dialogue_view import DialogueView
from core.ui.sentence_view import SentenceView

CHAT = "Ana: The oven is on.\nBen: Who left it on?\nAna: You did."


def do(view, action, *arguments):
    """Every page that the action shows."""
    return list(view.show(lambda: getattr(view, action)(*arguments)))


@pytest.fixture
def sentence(tiny_subtext):
    view = SentenceView(pipeline=tiny_subtext.sentiment)
    do(view, "read", "The kettle boils in a minute.", "kettle", 5)
    return view


@pytest.fixture
def dialogue(tiny_subtext):
    view = DialogueView(pipeline=tiny_subtext.emotion)
    do(view, "read", CHAT, "everyday", 0, 1)
    return view


def test_steps_show_as_each_finishes(sentence):
    pages = do(sentence, "read", "The fan rattles.", "fan", 5)
    assert [page.count('class="card waiting"') for page in pages] == [4, 4, 3, 2, 0, 0]


def test_newer_work_ends_older(sentence):
    older = sentence.show(lambda: sentence.read("The fan rattles.", "fan", 5))
    next(older), next(older)
    do(sentence, "read", "The lamp works.", "lamp", 5)
    list(older)
    assert [trace.target for trace in sentence.traces] == ["lamp"]
    assert not sentence.busy


def test_a_step_switches_off_and_on_again(sentence):
    (original,) = sentence.traces
    assert "Switched off" in do(sentence, "switch", "opinion", False)[-1]
    assert sentence.traces[0].opinion == ""
    do(sentence, "switch", "opinion", True)
    assert sentence.traces == [original]


def test_label_words_change_for_one_visitor_only(sentence):
    other = copy.deepcopy(sentence)
    do(sentence, "set_words", "good, great", "okay", "bad")
    assert list(sentence.traces[0].label_words["positive"]) == ["good", "great"]
    assert len(other.label_words["positive"]) == len(other.traces[0].label_words["positive"]) > 2


def test_a_refused_edit_loses_nothing(sentence):
    before = sentence.traces, sentence.options
    assert "Remove: zxqvjk" in do(sentence, "set_words", "zxqvjk", "okay", "bad")[-1]
    assert "is empty" in do(sentence, "edit", "opinion", " ")[-1]
    assert (sentence.traces, sentence.options) == before


def test_the_chart_s_words_end_where_their_class_does(sentence):
    (trace,) = sentence.traces
    for bars in charts.label_words(trace.label_words).data:
        assert bars.x[0] == pytest.approx(trace.probabilities[bars.name])
        assert bars.base[-1] + bars.x[-1] == pytest.approx(bars.x[0])


def test_presenting_hides_every_label_until_the_verdict(dialogue):
    assert 'class="pill"' not in do(dialogue, "present")[-1]
    pages = [do(dialogue, "reveal")[-1] for _ in range(4)]
    assert ['class="pill"' in page for page in pages] == [False, False, False, True]


def test_dialogue_edits_show_before_and_after_and_can_be_undone(dialogue):
    original = dialogue.trace
    assert 'class="before"' in do(dialogue, "edit_topic", "a burnt cake")[-1]
    do(dialogue, "edit_example", "It was you.", "anger")
    do(dialogue, "switch", "commonsense", False)
    assert dialogue.trace.turns[2].prompt.endswith(
        'Topic: a burnt cake\nLike "It was you." anger\nA feels'
    )
    do(dialogue, "undo")
    assert [turn.prompt for turn in dialogue.trace.turns] == [
        turn.prompt for turn in original.turns
    ]


def test_corrections_outlive_the_same_paste(dialogue):
    do(dialogue, "correct")
    do(dialogue, "remove_turn", 1)
    do(dialogue, "set_turn", 1, "Cy", "I did.")
    do(dialogue, "read", CHAT, "everyday", 0, 1)
    do(dialogue, "add_turn", "Ana", "Thanks.")
    assert [(t.speaker, t.text) for t in dialogue.trace.turns[1:]] == [
        ("Cy", "I did."),
        ("Ana", "Thanks."),
    ]


def test_saved_traces_open_again(sentence, dialogue):
    traces = sentence.traces * 2
    printed = "\n".join(trace.model_dump_json() for trace in traces)
    for text in (saving.as_json(traces), printed):
        assert saving.read_traces(text, SentenceTrace, "sentence") == traces
    assert saving.read_traces(saving.as_json([dialogue.trace]), DialogueTrace, "dialogue") == [
        dialogue.trace
    ]


def test_a_file_that_is_no_trace_is_refused(sentence):
    unknown_label = json.dumps(sentence.traces[0].model_dump() | {"label": "mixed"})
    for text in ("", "[]", "{}", "hello", unknown_label):
        with pytest.raises(InputError, match="not a sentence trace"):
            saving.read_traces(text, SentenceTrace, "sentence")


def test_an_exported_dialogue_holds_every_turn(dialogue):
    page = saving.as_page("dialogue_export.html", view=dialogue)
    assert page.count('<details class="turn"') == 3
    assert "<script src" not in page.partition("<script>")[0]
