"""Scores and look-aheads to picks."""
