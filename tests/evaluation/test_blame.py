import pytest

from core.api import Subtext
from tests.evaluation.fakes import dialogue, sentence, soups


def changes(variants):
    return [(variant.step, variant.replacement, variant.label) for variant in variants]


def test_a_sentence_is_blamed_on_the_sample_that_would_have_fixed_it(subtext, write):
    run = subtext.batch(write(soups(3)))
    assert {key: blame.step for key, blame in run.blames.items()} == {
        "2@4": "opinion",
        "3@4": "aspect",
    }
    assert changes(run.blames["3@4"].fixes) == [("aspect", "speed", "negative")]
    assert changes(run.blames["3@4"].failures) == [("opinion", "plain", "neutral")]
    assert run.filter(blame="aspect").frame.index.tolist() == ["3@4"]
    assert subtext.sentiment.reasoner.batches == [3]


def test_a_given_opinion_outlasts_another_aspect(subtext, write):
    run = subtext.batch(write([sentence("The soup came.", "negative", opinion="great")]))
    assert changes(run.blames["1@4"].failures) == [("aspect", "speed", "positive")]


def test_only_sure_and_unanimous_disagreement_suggests_a_label_error(subtext, write):
    rows = [sentence("The soup is surely off.", "positive"), sentence("The soup came.", "negative")]
    run = subtext.batch(write(rows), samples=1)
    assert run.errors_by_step().to_dict() == {"polarity": 2}
    assert run.frame["possible_label_error"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("topic", "inference", "step", "fixes"),
    [
        ("grr", "calm", "topic", ["topic"]),
        ("the weather", "grr", "commonsense", ["retrieval", "commonsense"]),
        ("grr", "grr", "emotion", []),
    ],
)
def test_a_turn_is_blamed_on_the_smallest_drop_that_fixes_it(
    subtext, write, topic, inference, step, fixes
):
    subtext.shelf.topic, subtext.shelf.inference = topic, inference
    run = subtext.batch(write([dialogue(("A", "Hello."), ("B", "yay, you came", "joy"))]))
    assert list(run.blames) == ["1#2"]
    assert run.blames["1#2"].step == step
    assert [variant.step for variant in run.blames["1#2"].fixes] == fixes


def test_blame_asks_again_only_about_wrong_turns_and_under_the_same_switches(subtext, write):
    rows = write([dialogue(("A", "yay", "joy"), ("B", "So it goes.", "sadness"))])
    off = ["history", "topic", "commonsense"]
    subtext.batch(rows, off=off, blame=False)
    subtext.shelf.prompts.clear()
    run = subtext.batch(rows, off=off)
    assert changes(run.blames["1#2"].failures) == [("retrieval", None, "neutral")]
    assert [prompt.partition("\n")[2] for prompt in subtext.shelf.prompts] == [
        "A: So it goes.\nA feels"
    ]


def test_every_wrong_turn_of_a_long_dialogue_gets_its_variants(subtext, write):
    run = subtext.batch(write([dialogue(*[("A", "Well then.", "joy")] * 120)]))
    assert [len(blame.failures) for blame in run.blames.values()] == [2] + [3] * 119


def test_variants_are_what_the_models_say_under_that_edit_or_switch(tiny_checkpoints, fp32, write):
    roles = dict(tiny_checkpoints)
    subtext = Subtext(embedder=str(roles.pop("embedder")), checkpoints=roles.values())
    turns = [("A", "I passed the test."), ("B", "You never did.")]
    rows = [sentence("The soup came cold.", label) for label in ("positive", "negative")]
    rows += [dialogue(turns[0], (*turns[1], label)) for label in ("joy", "fear")]
    blames = subtext.batch(write(rows)).blames.values()
    variants = [variant for blame in blames for variant in blame.fixes + blame.failures]
    assert {"topic", "retrieval", "commonsense"} < {variant.step for variant in variants}
    for variant in set(variants):
        if variant.replacement:
            edit = {variant.step: variant.replacement}
            (again,) = subtext.sentence("The soup came cold.", "soup", **edit)
        else:
            again = subtext.dialogue(dialogue(*turns)["turns"], off=[variant.step]).turns[1]
        assert again.probabilities[variant.label] == pytest.approx(variant.confidence, abs=1e-4)
