from collections import Counter

import pytest

from core.data import atomic, corpora, splits, teaching
from core.data.rows import EMOTIONS, POLARITIES
from core.data.text import DISTINCTIVE_LETTERS, twin_key
from core.errors import InputError


def test_a_missing_corpus_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("SUBTEXT_DATA", str(tmp_path))
    with pytest.raises(InputError, match="subtext data fetch meld"):
        corpora.meld("dev")


def test_atomic_trains_on_no_test_event_and_no_none(tiny_corpora):
    assert atomic.train_inferences() == [("PersonX oils a squeaky gate", "xReact", "satisfied")]


def test_the_published_sizes(real_corpora):
    assert [len(corpora.semeval(domain, "test")) for domain in corpora.SEMEVAL] == [1120, 638]
    assert sum(len(dialogue.turns) for dialogue in corpora.meld("test")) == 2610
    assert sum(len(dialogue.turns) for dialogue in corpora.emorynlp("test")) == 1328


@pytest.mark.parametrize("domain", corpora.SEMEVAL)
def test_semeval_is_split_by_sentence_and_every_train_row_has_steps(real_corpora, domain):
    train, dev = corpora.semeval(domain, "train"), corpora.semeval(domain, "dev")
    assert dev
    assert not {row.text for row in train} & {row.text for row in dev}
    assert {row.id for row in train} <= teaching.semeval_steps().keys()


def test_the_pooled_train_splits_hold_no_held_out_turn(real_corpora):
    def long_turns(dialogues):
        keys = (twin_key(turn.text) for dialogue in dialogues for turn in dialogue.turns)
        return {key for key in keys if len(key) > DISTINCTIVE_LETTERS}

    for pool in (["meld", "emorynlp"], ["dailydialog"]):
        held_out = [
            d for c in pool for s in ("dev", "test") for d in corpora.DIALOGUE_CORPORA[c](s)
        ]
        raw = [d for corpus in pool for d in corpora.DIALOGUE_CORPORA[corpus]("train")]
        clean = [d for corpus in pool for d in splits.clean_train(corpus, pool)]
        assert long_turns(raw) & long_turns(held_out)
        assert not long_turns(clean) & long_turns(held_out)
        assert len(clean) > 0.7 * len(raw)


def test_the_starter_bank_is_large_and_covers_every_emotion():
    bank = teaching.starter_bank()
    counts = Counter(example.label for example in bank)
    assert len({twin_key(example.text) for example in bank}) >= 1500
    assert counts.keys() == set(EMOTIONS)
    assert min(counts.values()) >= 200


def test_teaching_sentences_are_well_formed_and_held_out_by_domain():
    rows = {split: teaching.sentences(split) for split in ("train", "dev", "test")}
    for row in (row for split in rows.values() for row in split):
        assert row.label in POLARITIES and row.aspect and row.opinion
        assert (row.target or "") in row.text
    domains = [{row.columns["domain"] for row in split} for split in rows.values()]
    assert len(set.union(*domains)) == sum(map(len, domains))


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_teaching_dialogues_have_labels_and_topics(split):
    for dialogue in teaching.dialogues(split):
        assert {turn.label for turn in dialogue.turns} <= set(EMOTIONS)
        assert [bool(turn.topic) for turn in dialogue.turns] == [False] + [True] * (
            len(dialogue.turns) - 1
        )
