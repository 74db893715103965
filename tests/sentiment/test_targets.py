import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.rows import Sentence
from core.data.text import normalise
from core.errors import InputError
from core.sentiment import mentions, targets


class Names:
    """A reasoner that names the same targets for every sentence."""

    def __init__(self, *names):
        self.names = list(names)

    def targets(self, sentences):
        return [self.names for _ in sentences]


@pytest.mark.parametrize(
    ("text", "target", "found"),
    [
        ("The PHONE rang", "phone", ["PHONE"]),
        ("The price of rice", "rice", ["rice"]),
        ("What a price", "rice", []),
        ("Joe’s  diner shut", "joe's diner", ["Joe’s  diner"]),
        ("The keys stick", "key", ["keys"]),
        ("I use C++ daily", "c++", ["C++"]),
        ("tea, then more Tea", " tea ", ["tea", "Tea"]),
    ],
)
def test_a_target_is_matched_as_whole_words(text, target, found):
    assert [text[start:stop] for start, stop in targets.occurrences(text, target)] == found


def test_sentences_end_at_stops_and_lines_but_not_at_titles_or_decimals():
    text = ' Dr. Wu charged 3.50 for it. "Why?" I asked\nno reply '
    assert [text[slice(*span)] for span in targets.sentences(text)] == [
        "Dr. Wu charged 3.50 for it.",
        '"Why?"',
        "I asked",
        "no reply",
    ]


@given(
    st.lists(
        st.sampled_from(["word ", "End. ", "\n", "x" * 90, "😀 ", "and so on " * 9]),
        min_size=1,
        max_size=40,
    )
)
def test_passages_lose_nothing_and_stay_short(parts):
    text = "Start " + "".join(parts)
    passages = [text[slice(*span)] for span in targets.passages(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert max(len(normalise(passage)) for passage in passages) <= targets.PASSAGE_CHARACTERS


def test_found_targets_come_in_order_without_invented_or_nested_ones():
    row = Sentence(text="The soup was cold but the Apple pie was hot.")
    (drafts,) = mentions.drafts([row], Names("pie", "apple pie", "waiter", "soup"))
    assert [(draft.target, draft.span) for draft in drafts] == [
        ("soup", (4, 8)),
        ("Apple pie", (26, 35)),
    ]


def test_a_text_without_targets_is_read_whole():
    ((draft,),) = mentions.drafts([Sentence(text="Never again.")], Names())
    assert (draft.target, draft.span, draft.passage_text) == ("", None, "Never again.")


def test_a_repeated_target_is_read_once_in_each_passage():
    text = (
        "The lift broke, and the lift stayed broken. "
        + "We walked on. " * 40
        + "Now the lift works."
    )
    (drafts,) = mentions.drafts([Sentence(text=text, target="lift")], Names())
    assert [draft.span[0] for draft in drafts] == [4, text.rindex("lift")]
    assert drafts[1].passage_text.endswith("Now the lift works.")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (Sentence(text=" \u200b\n"), "empty"),
        (Sentence(text="A fair price", target="rice"), '"rice" is not in the text'),
        (Sentence(text="a " * 2501), "limit is 5,000"),
        (
            Sentence(text="La comida estaba fría y el camarero nunca volvió a nuestra mesa."),
            "Spanish",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_by_cause(row, message):
    with pytest.raises(InputError, match=message):
        mentions.check(row)
