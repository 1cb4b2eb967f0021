"""How numbers are rounded."""

import numpy as np
import pytest

from glassnet.teach.board.writing import Board


@pytest.mark.parametrize(
    ("value", "near", "shown"),
    [
        (5.0, 0, "5"),
        (100.0, 0, "100"),
        (-0.0, 0, "0"),
        (0.1 + 0.2, 0, "0.3"),
        (0.36029, 0, "0.360"),
        (7.8125, 0, "7.813"),
        (-0.0012057, 0, "−0.00121"),
        (4.5398e-5, 0, "4.54e-5"),
        (5e-324, 0, "4.94e-324"),
        (1.23456e30, 0, "1.23e+30"),
        (0.9933071, 1, "0.99331"),
        (1.0, 1, "1"),
    ],
)
def test_three_digits(value, near, shown):
    assert Board(3, "graesser").number(value, near) == shown


def test_float32_shows_no_digits_that_it_does_not_have():
    assert Board(12, "graesser", "float32").number(np.float32(0.8)) == "0.8"
