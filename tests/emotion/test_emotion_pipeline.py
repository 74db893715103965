import pytest

from core.data import corpora
from core.data.rows import EMOTIONS, Commonsense, Dialogue, Example, Turn, examples_of
from core.data.text import normalise
from core.emotion.options import DialogueOptions
from core.emotion.pipeline import EmotionPipeline
from core.emotion.retrieval import Bank
from core.emotion.trace import DialogueTrace
from core.errors import InputError
from core.models.shelf import Shelf

TURNS = (
    Turn(speaker="Ana", text="The ferry has left without us and it was the last one."),
    Turn(speaker="Ben", text="You had the timetable."),
    Turn(speaker="Ana", text="Where do we sleep now?"),
)


@pytest.fixture(scope="module")
def pipeline(tiny_shelf):
    return EmotionPipeline(tiny_shelf)


def read(pipeline, turns=TURNS, **options):
    return pipeline.read([Dialogue(turns=turns)], DialogueOptions(**options))[0]


def changed(index, **fields):
    return (*TURNS[:index], TURNS[index].model_copy(update=fields), *TURNS[index + 1 :])


def test_the_steps_are_what_the_emotion_prompt_holds(pipeline):
    trace = read(pipeline)
    first, _, last = trace.turns
    assert (first.topic, first.forecast) == ("", None)
    for step in (last.topic, last.retrieved.text, last.retrieved.label, last.commonsense.xReact):
        assert step and step in last.prompt.removeprefix(last.direct.prompt.removesuffix("A feels"))
    assert tuple(last.probabilities) == EMOTIONS
    assert sum(last.probabilities.values()) == pytest.approx(1)
    assert DialogueTrace.model_validate_json(trace.model_dump_json()) == trace


def test_no_later_turn_changes_a_verdict(pipeline):
    for short, whole in zip(read(pipeline, TURNS[:2]).turns, read(pipeline).turns, strict=False):
        assert short.prompt == whole.prompt
        assert short.probabilities == pytest.approx(whole.probabilities, abs=1e-4)


def test_rewriting_a_turn_changes_neither_its_topic_nor_its_forecast(pipeline):
    old, new = read(pipeline).turns[2], read(pipeline, changed(2, text="What luck!")).turns[2]
    assert new.topic == old.topic
    assert new.forecast.probabilities == pytest.approx(old.forecast.probabilities, abs=1e-4)
    assert new.probabilities != pytest.approx(old.probabilities, abs=1e-4)


def test_names_and_gold_labels_reach_no_model(pipeline):
    renamed = [t.model_copy(update={"speaker": t.speaker * 2, "label": "joy"}) for t in TURNS]
    for new, old in zip(read(pipeline, renamed).turns, read(pipeline).turns, strict=True):
        assert (new.prompt, new.probabilities, new.gold) == (old.prompt, old.probabilities, "joy")


def test_edits_replace_the_steps(pipeline):
    example = Example(text="We are stuck here.", label="fear")
    turns = changed(
        2, topic="a night outside", example=example, commonsense=Commonsense(xReact="lost")
    )
    turn = read(pipeline, turns).turns[2]
    assert turn.prompt.endswith(
        '\nTopic: a night outside\nLike "We are stuck here." fear, feels lost\nA feels'
    )
    assert turn.edited == ("topic", "retrieval", "commonsense")


def test_switches_take_steps_out_of_the_prompt(pipeline):
    bare = read(pipeline, off=("topic", "retrieval")).turns[2]
    assert bare.prompt == bare.direct.prompt
    alone = read(pipeline, off=("history",)).turns[2]
    assert alone.seen == (2, 3)
    assert "timetable" not in alone.prompt
    assert alone.topic == read(pipeline).turns[2].topic


def test_top_k_gives_that_many_examples(pipeline):
    assert read(pipeline, top_k=3).turns[0].prompt.count("\nLike ") == 3


@pytest.mark.parametrize(
    ("turns", "asked"),
    [((*TURNS, Turn(text="On the beach.")), [3]), (changed(1, topic="blame"), [1])],
)
def test_only_a_new_or_edited_turn_is_computed(pipeline, turns, asked):
    earlier = read(pipeline)
    *_, trace = pipeline.steps(Dialogue(turns=turns), DialogueOptions(), earlier)
    assert [
        i for i, turn in enumerate(trace.turns) if not any(turn is old for old in earlier.turns)
    ] == asked
    assert [turn.prompt for turn in trace.turns] == [
        turn.prompt for turn in read(pipeline, turns).turns
    ]


def test_a_long_dialogue_is_read_to_its_end(pipeline):
    trace = read(pipeline, TURNS * 20, off=("own_commonsense",))
    assert [turn.seen[1] for turn in trace.turns] == list(range(1, 61))
    assert all(turn.topic for turn in trace.turns[1:])


def test_retrieval_never_returns_the_dialogue_being_read(tiny_shelf):
    labelled = tuple(turn.model_copy(update={"label": "fear"}) for turn in TURNS)
    other = Example(text="Lunch is ready.", label="neutral")
    bank = Bank(
        "own", [*examples_of([Dialogue(id="d", turns=labelled)]), other], tiny_shelf.embedder
    )
    for dialogue in (Dialogue(turns=TURNS), Dialogue(id="d", turns=(Turn(text="Hi"),))):
        (found,) = bank.search([(dialogue, range(len(dialogue.turns)))], count=4)
        assert {entry.text for nearest in found.values() for entry in nearest} == {other.text}


def test_a_corpus_bank_holds_only_its_train_split(tiny_shelf, tiny_corpora):
    (trace,) = EmotionPipeline(tiny_shelf, "meld").read(corpora.meld("dev")[:1], DialogueOptions())
    assert {turn.retrieved.dialogue.split("-")[1] for turn in trace.turns} == {"train"}


@pytest.mark.parametrize(
    ("turns", "options", "message"),
    [
        ((), {}, "no turns"),
        (changed(1, text=" "), {}, "Turn 2 is empty"),
        (TURNS * 1667, {}, "5,000 turns"),
        (TURNS, {"conventions": "own"}, "not taught"),
    ],
)
def test_what_cannot_be_read_is_refused_by_cause(pipeline, turns, options, message):
    with pytest.raises(InputError, match=message):
        read(pipeline, turns, **options)


def test_one_foreign_turn_is_flagged_and_the_rest_are_read(pipeline):
    turns = changed(1, text="No sé dónde vamos a dormir esta noche.")
    assert [turn.language for turn in read(pipeline, turns).turns] == [None, "Spanish", None]


def test_a_comet_bart_is_asked_in_its_own_way(tiny_checkpoints, tiny_bases):
    trace = read(EmotionPipeline(Shelf(tiny_checkpoints | {"comet": tiny_bases["bart"]})))
    last = trace.turns[-1]
    assert trace.models["commonsense"].startswith(str(tiny_bases["bart"]))
    assert last.commonsense_prompts[0].endswith(" xIntent [GEN]")
    assert last.commonsense.xIntent and normalise(last.commonsense.xIntent) in last.prompt
