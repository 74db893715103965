"""Estimates what a run needs in each process, from the base's config alone."""

from typing import Any, NamedTuple

import torch
from transformers import AutoConfig

from core.errors import InputError
from core.models import hub
from core.training import trainee
from core.training.settings import Settings

# An fp32 weight, its gradient and Adam's two moments.
_TRAINED_BYTES = 16
# Four bits, and a share of its block's scale.
_NF4_BYTES = 0.516
# What a layer keeps of a token for the backward pass, in multiples of the model's width.
_KEPT_PER_LAYER = 30


class Estimate(NamedTuple):
    parameters: int
    trained: int
    weight_bytes: float
    """With the gradients and the optimiser's state."""
    activation_bytes: float

    def __str__(self) -> str:
        weights, activations = self.weight_bytes / 1e9, self.activation_bytes / 1e9
        return (
            f"Parameters: {self.parameters:,}, with {self.trained:,} to train\n"
            f"Memory: about {weights + activations:.1f} GB a process "
            f"({weights:.1f} for weights and optimiser, {activations:.1f} for activations)"
        )


def estimate(settings: Settings, architecture: trainee.Architecture) -> Estimate:
    model = _skeleton(settings.base, architecture)
    config, parameters = model.config.get_text_config(), model.num_parameters()
    size = architecture.precision.itemsize
    if settings.method == "full":
        trained, frozen_bytes = parameters, 0.0
    else:
        quantised = _in_layers(model) if settings.method == "qlora" else 0
        frozen_bytes = quantised * _NF4_BYTES + (parameters - quantised) * size
        with torch.device("meta"):
            adapted = trainee.with_adapter(model, architecture, settings.rank)
        trained = adapted.num_parameters(only_trainable=True)
    layers = config.num_hidden_layers
    kept = layers + _KEPT_PER_LAYER if settings.gradient_checkpointing else layers * _KEPT_PER_LAYER
    tokens = max(settings.batch_tokens, architecture.long_row)
    weight_bytes = frozen_bytes + trained * _TRAINED_BYTES
    return Estimate(parameters, trained, weight_bytes, tokens * config.hidden_size * kept * size)


def _skeleton(base: str, architecture: trainee.Architecture) -> Any:
    """The model's shapes, without any weights."""
    folder = hub.fetch(base, weights=False)
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        with torch.device("meta"):
            return architecture.auto_class.from_config(config, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"transformers' own code cannot load {base} as {architecture.auto_class.__name__}, "
            "and a model's code is never run. Choose another --base."
        ) from error


def _in_layers(model: Any) -> int:
    """The weights that bitsandbytes quantises: all matrices but the embeddings and the head."""
    ends = {id(end.weight) for end in (model.get_input_embeddings(), model.get_output_embeddings())}
    return sum(p.numel() for p in model.parameters() if p.dim() == 2 and id(p) not in ends)
