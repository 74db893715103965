import inspect

import pytest

from core import Run, Subtext


@pytest.mark.parametrize("method", [Subtext.batch, Subtext.evaluate])
def test_a_method_that_gives_a_run_has_a_readable_signature(method):
    assert inspect.signature(method).return_annotation is Run
