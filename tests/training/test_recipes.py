from statistics import mean

import pytest

from core.models.checkpoint import Checkpoint
from core.models.shelf import ROLES


@pytest.mark.parametrize("role", ROLES)
def test_loss_falls_and_the_result_loads(role, tiny_checkpoints, tiny_shelf):
    losses = Checkpoint.open(role, tiny_checkpoints[role]).manifest.training["losses"]
    third = len(losses) // 3
    assert mean(losses[-third:]) < mean(losses[:third])
    assert getattr(tiny_shelf, role) is not None
