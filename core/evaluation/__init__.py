"""Runs over many rows, and their scores."""
