import torch
from transformers import AutoModelForCausalLM, LlamaConfig

from core.models import attention
from tests.tiny import SIZES


@torch.inference_mode()
def test_grouped_attention_gives_the_logits_of_eager():
    torch.manual_seed(0)
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(**SIZES | heads | {"vocab_size": 50}, initializer_range=0.2)
    model = AutoModelForCausalLM.from_config(config, attn_implementation="eager")
    ids = torch.randint(50, (3, 9))
    wanted = model(ids).logits
    attention.use_grouped(model)
    assert model.config._attn_implementation == "grouped"
    torch.testing.assert_close(model(ids).logits, wanted, atol=1e-4, rtol=0)
