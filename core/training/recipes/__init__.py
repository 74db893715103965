"""A module per checkpoint, each with its `DEFAULTS` and a `train(settings)`."""
