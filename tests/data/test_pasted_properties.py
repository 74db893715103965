import csv
import io
import json
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.pasted import read_dialogue
from core.errors import InputError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)

VARIANTS = Path(__file__).parent / "pasted" / "variants.toml"
PASTES = [
    variant["paste"].split("\n")
    for variant in tomllib.loads(VARIANTS.read_text(encoding="utf-8")).values()
]
NAMES = ["Ann", "Dr. Lee", "mary jane", "Zoë O’Dwyer", "Speaker 1", "Bo 🌻", "小林", "kim_99"]
PHRASES = [
    *("see you at 10:30", "Honestly: no", "https://example.org:8443/a?b=c", "it's 2.50"),
    *("wait — what", 'she said "go", twice', "<mask>", "${HOME}", "café 😄", "42"),
]
LAYOUTS = {
    "plain": "{name}: {text}\n",
    "full-width": "{name}：{text}\n",
    "stamped": "[10:30:15] {name}: {text}\n",
    "numbered": "1. {name}: {text}\n",
    "markdown": "**{name}:** {text}\n\n",
    "whatsapp android": "3/9/25, 9:14\u202fAM - {name}: {text}\n",
    "whatsapp ios": "[09.03.25, 21:14:07] {name}: {text}\r\n",
    "slack": "{name}\n  9:41 AM\n{text}\n\n",
    "discord": "{name} — Today at 11:47 PM\n{text}\n",
    "zoom": "10:02:11 From {name} to Everyone:\n\t{text}\n",
    "teams chat": "[10:30 AM] {name}\n{text}\n",
    "teams transcript": "{name}   0:03\n{text}\n\n",
    "teams vtt": "00:01.000 --> 00:02.000\n<v {name}>{text}</v>\n\n",
    "zoom vtt": "00:01.000 --> 00:02.000\n{name}: {text}\n\n",
}

sentences = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3).map(
    lambda phrases: " ".join(phrases) + "."
)
dialogues = st.lists(st.tuples(st.sampled_from(NAMES), sentences), min_size=1, max_size=5)


def turns_of(text):
    return [(turn.speaker, turn.text) for turn in read_dialogue(text).turns]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@seeded
@given(dialogues)
def test_a_written_dialogue_reads_back(layout, dialogue):
    assert turns_of("".join(layout.format(name=n, text=t) for n, t in dialogue)) == dialogue


@seeded
@given(dialogues, st.sampled_from(",;\t"))
def test_a_table_reads_back(dialogue, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("Speaker", "Text"), *dialogue])
    assert turns_of(table.getvalue()) == dialogue


@seeded
@given(dialogues)
def test_json_and_json_lines_read_back(dialogue):
    turns = [{"speaker": name, "text": text} for name, text in dialogue]
    for text in (
        json.dumps(turns),
        json.dumps({"turns": turns}),
        "\n".join(map(json.dumps, turns)),
    ):
        assert turns_of(text) == dialogue


@seeded
@given(
    st.lists(sentences, min_size=1, max_size=5), st.sampled_from(["{}\n", "— {}\n", "{} __eou__"])
)
def test_times_links_and_prose_make_no_speaker(texts, layout):
    assert turns_of("".join(map(layout.format, texts))) == [(None, text) for text in texts]


@settings(seeded, max_examples=300)
@given(st.sampled_from(PASTES), st.data())
def test_a_line_of_speech_is_kept_or_listed_wherever_it_stands(lines, data):
    speech = "But the marmalade was never mine."
    position = data.draw(st.integers(0, len(lines)))
    with suppress(InputError):
        transcript = read_dialogue("\n".join([*lines[:position], speech, *lines[position:]]))
        assert speech in transcript.model_dump_json()


@settings(seeded, max_examples=200)
@given(st.lists(st.sampled_from([line for lines in PASTES for line in lines]) | st.text()))
def test_any_text_gives_turns_or_an_input_error(lines):
    with suppress(InputError):
        transcript = read_dialogue("\n".join(lines))
        assert all(turn.text.strip() for turn in transcript.turns)
        assert transcript.model_dump_json()
