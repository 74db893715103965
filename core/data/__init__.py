"""Corpora, teaching data and users' input, read into plain rows. It loads no model."""
