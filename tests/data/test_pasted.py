import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from core.data.files import read_text
from core.data.limits import MAX_TEXT_CHARACTERS, MAX_TURNS
from core.data.pasted import LeftOut, read_dialogue
from core.errors import InputError

FOLDER = Path(__file__).parent / "pasted"
SAMPLES = sorted(path for path in FOLDER.glob("*.a.*") if ".expected" not in path.suffixes)
VARIANTS = tomllib.loads((FOLDER / "variants.toml").read_text(encoding="utf-8"))
RESAVED = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + "\r\n".join(text.lstrip("\ufeff").splitlines()),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "trailing spaces": lambda text: " \n".join(text.splitlines()),
}
ONE_TURN = {
    "plain": "Ann: {}\n",
    "bare": "{}\n",
    "whatsapp": "3/9/25, 9:14 AM - Ann: {}\n",
    "slack": "Ann  9:41 AM\n{}\n",
    "subtitles": "00:00:01,000 --> 00:00:02,000\n{}\n\n",
    "screenplay": "INT. HALL\n\nANN\n{}\n\n",
    "markdown": "**Ann:** {}\n",
    "dailydialog": "{} __eou__ ",
    "json": '{{"speaker": "Ann", "text": "{}"}}\n',
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample_gives_its_expected_turns(sample, resave):
    expected = json.loads(sample.with_suffix(".expected.json").read_text(encoding="utf-8"))
    turns = read_dialogue(resave(read_text(sample))).turns
    assert [{"speaker": turn.speaker, "text": turn.text} for turn in turns] == expected


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_variant_gives_its_kind_turns_and_reasons(variant, resave):
    transcript = read_dialogue(resave(variant["paste"]))
    assert [[turn.speaker or "", turn.text] for turn in transcript.turns] == variant["turns"]
    assert [item.reason for item in transcript.left_out] == variant["left_out"]
    assert transcript.kind == variant["kind"]


def test_what_is_left_out_has_its_line():
    transcript = read_dialogue(read_text(FOLDER / "discord.a.txt"))
    assert transcript.left_out == (LeftOut(line=5, text="Image", reason="media"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\ufeff\n", "empty"),
        ("[]", "no speech"),
        ("WEBVTT\n", "no speech"),
        ("3/9/25, 9:14 AM - Ann: <Media omitted>", "no speech"),
        ('[{"role": "user", "content": "hi"},\n{"role":', "broken at line 2"),
        ('{"turns":' * 200_000, "nested too deeply"),
        ("hi\n" * 200_000, "5,000 turns"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_text_is_refused_in_one_line(text, message):
    with pytest.raises(InputError, match=rf"\A.*{message}.*\Z"):
        read_dialogue(text)


@pytest.mark.parametrize("layout", ONE_TURN.values(), ids=ONE_TURN)
def test_limits_are_exact(layout):
    assert len(read_dialogue(layout.format("Hi.") * MAX_TURNS).turns) == MAX_TURNS
    with pytest.raises(InputError, match="5,000 turns"):
        read_dialogue(layout.format("Hi.") * (MAX_TURNS + 1))
    longest = "a" * MAX_TEXT_CHARACTERS
    assert read_dialogue(layout.format(longest)).turns[0].text == longest
    with pytest.raises(InputError, match="5,001 characters"):
        read_dialogue(layout.format(longest + "a"))


def test_importing_loads_no_heavy_library():
    heavy = "{'torch', 'transformers', 'pandas', 'gradio'}"
    code = f"import sys, core.data.pasted; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
