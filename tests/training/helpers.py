from statistics import mean

from safetensors.torch import load_file

from core.models.adapter import WEIGHTS
from core.models.checkpoint import read_manifest


def loss_falls(folder):
    losses = read_manifest(folder).training["losses"]
    third = len(losses) // 3
    return mean(losses[-third:]) < mean(losses[:third])


def adapter(folder):
    return load_file(folder / WEIGHTS)
