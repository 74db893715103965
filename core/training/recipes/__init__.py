"""A module per recipe, each with `DEFAULTS`, `ARCHITECTURE`, `check` and `train`.

`check(settings)` reads the data without loading any weights, and says how much of it there is.
"""
