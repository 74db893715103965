import pytest

from core.data.rows import Sentence
from core.errors import InputError
from core.sentiment import edits, verbalizer
from core.sentiment.influence import leave_each_out
from core.sentiment.options import SentenceOptions
from core.sentiment.pipeline import SentimentPipeline
from core.sentiment.trace import SentenceTrace

ROW = Sentence(text="The tent let the rain in.", target="tent")


@pytest.fixture(scope="module")
def pipeline(tiny_shelf):
    return SentimentPipeline(tiny_shelf)


def read(pipeline, options=None, **changes):
    ((trace,),) = pipeline.read([ROW.model_copy(update=changes)], options or SentenceOptions())
    return trace


def test_each_step_is_the_next_one_s_input(pipeline):
    (drafts,) = pipeline.drafts([ROW])
    (first,), (second,), (trace,) = pipeline.steps(drafts, SentenceOptions())
    assert first.aspect and not first.opinion
    assert second.opinion_step.prompt.endswith(f"\n{first.aspect};")
    assert trace.prompt == f'"{ROW.text}" tent: {first.aspect}, {second.opinion}, it was <mask>.'
    assert trace.direct.prompt == f'"{ROW.text}" tent: it was <mask>.'


def test_label_words_add_up_to_the_probabilities(pipeline):
    trace = read(pipeline)
    assert sum(trace.probabilities.values()) == pytest.approx(1)
    for label, words in trace.label_words.items():
        assert len(words) >= 30
        assert sum(words.values()) == trace.probabilities[label]


def test_a_trace_repeats_and_survives_json(pipeline):
    trace = read(pipeline)
    assert read(pipeline) == trace
    assert SentenceTrace.model_validate_json(trace.model_dump_json()) == trace


def test_a_row_reads_the_same_in_a_batch(pipeline):
    other = Sentence(
        text="After two hours on the hill, the stove still would not light.", target="stove"
    )
    (_, (batched,)), alone = pipeline.read([other, ROW], SentenceOptions()), read(pipeline)
    assert (batched.aspect, batched.opinion) == (alone.aspect, alone.opinion)
    assert batched.probabilities == pytest.approx(alone.probabilities, abs=1e-4)


def test_gold_reaches_the_trace_and_no_model(pipeline):
    trace = read(pipeline, label="positive")
    assert trace.gold == "positive"
    assert trace.model_copy(update={"gold": None}) == read(pipeline)


def test_a_given_step_replaces_the_model_s_and_a_typed_mask_is_text(pipeline):
    trace = read(pipeline, aspect="roof", opinion="it <mask> leaks")
    assert trace.prompt.endswith("tent: roof, it (mask) leaks, it was <mask>.")
    assert (trace.aspect_step.source, trace.opinion_step.source) == ("edited", "edited")


def test_with_both_steps_off_the_verdict_is_the_direct_answer(pipeline):
    trace = read(pipeline, SentenceOptions(off=("aspect", "opinion")))
    assert trace.probabilities == pytest.approx(trace.direct.probabilities)


def test_an_edit_reruns_only_what_follows(pipeline):
    trace = read(pipeline)
    (opinion_edited,) = pipeline.finish(
        [edits.rewrite(trace, "opinion", "it is dry")], trace.options
    )
    assert opinion_edited.aspect_step == trace.aspect_step
    assert opinion_edited.probabilities != trace.probabilities
    (aspect_edited,) = pipeline.finish(
        [edits.rewrite(opinion_edited, "aspect", "roof")], trace.options
    )
    assert aspect_edited.opinion_step.source == "model"
    assert aspect_edited.opinion_step.prompt.endswith("\nroof;")


def test_every_word_but_the_target_is_weighed(pipeline):
    spans = [influence.span for influence in leave_each_out(pipeline, read(pipeline))]
    assert [ROW.text[slice(*span)] for span in spans] == ["The", "let", "the", "rain", "in."]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("good", "zxqvjk"), "Remove: zxqvjk"),
        (("good", "bad"), "only once: bad"),
        ((), "at least one"),
    ],
)
def test_unusable_label_words_are_refused_by_name(pipeline, words, message):
    options = SentenceOptions(label_words=verbalizer.default_words() | {"positive": words})
    with pytest.raises(InputError, match=message):
        read(pipeline, options)


def test_steps_too_long_for_the_model_are_refused_and_not_cut(pipeline):
    with pytest.raises(InputError, match="tokens too long"):
        read(pipeline, aspect="q z " * 200, opinion="q z " * 200)
