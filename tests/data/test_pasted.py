import json
from pathlib import Path

import pytest

from core.data.files import read_text
from core.data.pasted import read_dialogue

FOLDER = Path(__file__).parent / "pasted"
SAMPLES = sorted(path for path in FOLDER.glob("[a-z]*") if ".expected" not in path.suffixes)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_sample_gives_its_expected_turns(sample):
    expected = json.loads(sample.with_suffix(".expected.json").read_text(encoding="utf-8"))
    turns = read_dialogue(read_text(sample)).turns
    assert [{"speaker": turn.speaker, "text": turn.text} for turn in turns] == expected
