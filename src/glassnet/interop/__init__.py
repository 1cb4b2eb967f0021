"""Bridges to scikit-learn and PyTorch. Each imports its library only when you import it."""
