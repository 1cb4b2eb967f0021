"""Figures that move: the replay and the playground."""
