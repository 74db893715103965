import pytest

from core.models.checkpoint import Checkpoint
from core.models.shelf import ROLES
from tests.training.helpers import loss_falls


@pytest.mark.parametrize("role", ROLES)
def test_loss_falls_and_the_result_loads(role, tiny_checkpoints, tiny_shelf):
    assert loss_falls(Checkpoint.open(role, tiny_checkpoints[role]).folder)
    assert getattr(tiny_shelf, role) is not None
