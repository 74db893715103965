"""The one way in to peft."""

import logging
from types import ModuleType

from core.models import hub


def import_peft() -> ModuleType:
    """peft imports bitsandbytes, which on some CPUs would fetch and run a kernel from the Hub."""
    for library in ("bitsandbytes", "kernels"):
        logging.getLogger(library).setLevel(logging.ERROR)
    with hub.offline():
        import bitsandbytes  # noqa: F401
        import peft
    return peft
