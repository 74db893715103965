"""Reducing chat replies, live or recorded. Every reply here is invented."""

import pytest

from core.data import corpora, gpt35
from core.data.rows import Sentence
from core.errors import InputError
from core.sentiment import chat_replies


@pytest.mark.parametrize(
    "reply",
    [
        "battery life",
        '"battery life."',
        "<think>Aspect: price?\nNo.</think>\n\nbattery life",
        "It may be the price.</think>battery life",
        "Sure! Here is the aspect:\n\n- **battery life**\n- price\n\nHope this helps!",
        "## Analysis\nIt died early.\n\n### Aspect\n`battery life`",
        "The phone died early.\n**Specific aspect:** _battery life_",
        '```json\n{\n  "aspect": "battery life"\n}\n```',
        '{"aspect": "battery life"}',
        "battery life, because the phone died. It may also be the charger.",
        'The aspect of it that is mentioned in "It is dead. No joke." is battery life. Clearly.',
        "The sentence possibly mentions battery life.",
    ],
)
def test_an_aspect_is_found_in_any_wrapping(reply):
    assert chat_replies.aspect(reply) == "battery life"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is cold. That is poor. Let me know if you need more!", "It is cold. That is poor"),
        ("Opinion:\n1. too cold\n2. too salty", "too cold; too salty"),
        (
            "Based on common sense, the implicit opinion towards the soup, which is its warmth, "
            "is not favourable.",
            "not favourable",
        ),
        ("The opinion on OS 10.9, i.e. its speed, is that it lags.", "it lags"),
        ("The opinion is:\n\n> It lags.", "It lags"),
        ("Loved it 😍", "Loved it (smiling face with heart-eyes)"),
    ],
)
def test_an_opinion_loses_only_its_wrapping(reply, expected):
    assert chat_replies.opinion(reply) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "The opinion of the writer cannot be said to show that the soup is good",
        "The opinion polls are wrong",
        "The aspect ratio is too wide",
        "Sure to please anyone",
        '"Fresh" hardly means "good"',
    ],
)
def test_an_answer_that_only_looks_wrapped_is_kept(answer):
    assert chat_replies.opinion(answer) == chat_replies.aspect(answer) == answer


def test_a_long_reply_ends_at_a_sentence_or_is_marked_as_cut():
    assert chat_replies.opinion("It is far too slow. " * 999) == ("It is far too slow. " * 12)[:-2]
    assert chat_replies.aspect("slow " * 999) == ("slow " * 15)[:-1] + "…"
    assert chat_replies.opinion("慢" * 999) == "慢" * 79 + "…"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("fish and chips; tea", ["fish and chips", "tea"]),
        ("Here they are:\n1. **Tea**: cold\n2. Price - fair\n3. rice", ["tea", "price"]),
        ('The targets are "tea" and price.', ["tea", "price"]),
        ('["tea", "price", "tea"]', ["tea", "price"]),
        ("None.", []),
    ],
)
def test_targets_are_read_from_any_list(reply, expected):
    sentence = "None of us liked the fish and chips or the tea at that price."
    assert chat_replies.target_names(reply, sentence) == expected


@pytest.fixture
def recorded_log(tmp_path, monkeypatch):
    row = Sentence(text="The lid creaks.", target="lid", label="negative")
    monkeypatch.setattr(corpora, "semeval", lambda *_: [row, row])
    monkeypatch.setenv("SUBTEXT_DATA", str(tmp_path))
    (tmp_path / "semeval14_gpt35").mkdir()
    return tmp_path / "semeval14_gpt35" / "output_laptops.txt"


def record(text, opinion):
    lines = [f"{text}\tlid\tpositive\t1", f'Given "{text}", which?', "Its noise.", "Opinion?"]
    lines += [opinion, "Polarity?", "It is neutral.", "One word?", "neutral", "gold: positive"]
    return "\n".join(lines) + "\n\n\n"


def test_recorded_rows_take_neither_the_logs_gold_nor_its_verdict(recorded_log):
    recorded_log.write_text(record("the lid creaks.", "Cheap.") + record("the lid creaks.", "Old."))
    assert [(row.aspect, row.opinion, row.label) for row in gpt35.recorded_steps("laptop")] == [
        ("Its noise.", "Cheap.", "negative"),
        ("Its noise.", "Old.", "negative"),
    ]


@pytest.mark.parametrize("second", ["", "cut short", record("the fan hums.", "Loud.")])
def test_a_log_out_of_step_with_the_corpus_is_refused(recorded_log, second):
    recorded_log.write_text(record("the lid creaks.", "Cheap.") + second)
    with pytest.raises(InputError, match="does not follow SemEval's test rows"):
        gpt35.recorded_steps("laptop")
