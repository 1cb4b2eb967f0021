"""The types of the arrays that flow through a network."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
"""Floats, with one row for each example. A float32 network's arrays go by this name too."""

Indices: TypeAlias = NDArray[np.intp]
"""Whole numbers that count from 0: classes, or row numbers."""
