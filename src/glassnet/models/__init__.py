"""Models that take tables as they are, and saving and loading."""
