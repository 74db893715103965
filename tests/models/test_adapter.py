import pytest
import torch
from transformers import AutoModelForCausalLM

from core.models import adapter, loading
from core.models.checkpoint import Checkpoint
from core.training.lora import import_peft


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_merged_weights_are_those_of_peft(tiny_checkpoints, dtype):
    checkpoint = Checkpoint.open("emotion", tiny_checkpoints["emotion"])
    base = loading.load_base(checkpoint.base_folder(), AutoModelForCausalLM, dtype)
    wanted = import_peft().PeftModel.from_pretrained(base, checkpoint.folder).merge_and_unload()
    merged = loading.load_merged(checkpoint, AutoModelForCausalLM, dtype)
    torch.testing.assert_close(merged.state_dict(), wanted.state_dict())


def test_an_adapter_for_another_base_is_refused(tiny_checkpoints, tiny_bases):
    base = loading.load_base(tiny_bases["causal"], AutoModelForCausalLM, torch.float32)
    with pytest.raises(ValueError, match="does not fit its base"):
        adapter.merge(base, tiny_checkpoints["polarity"])
