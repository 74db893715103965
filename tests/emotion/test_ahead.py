import shutil

from core.data import teaching
from core.emotion import ahead, commonsense
from core.models.adapter import WEIGHTS
from core.models.checkpoint import Checkpoint
from core.models.shelf import Shelf


def test_answers_inferred_ahead_need_no_model(tiny_checkpoints):
    shelf = Shelf(tiny_checkpoints)
    kept = ahead.read(shelf.checkpoint("commonsense"))
    assert len(kept) == 16
    assert commonsense.infer(shelf, kept, remember=True) == kept
    assert "commonsense" not in vars(shelf)


def test_other_weights_do_not_inherit_them(tiny_checkpoints, tmp_path):
    folder = shutil.copytree(tiny_checkpoints["commonsense"], tmp_path / "comet")
    shutil.copy(tiny_checkpoints["reasoner"] / WEIGHTS, folder)
    assert ahead.read(Checkpoint.open("commonsense", folder)) == {}


def test_the_shipped_answers_cover_the_bank_and_are_the_models_own(shipped):
    kept = ahead.read(shipped.shelf.checkpoint("commonsense"))
    assert kept.keys() == {example.text for example in teaching.starter_bank()}
    live = commonsense.infer(shipped.shelf, list(kept)[::90], remember=False)
    # int8 rounds differently on each kind of processor, which can turn a near tie.
    same = [said in list(kept[text]) for text, answers in live.items() for said in answers]
    assert sum(same) >= 0.75 * len(same)
