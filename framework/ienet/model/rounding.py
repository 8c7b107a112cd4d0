"""Rounding a graph's numbers, so that a change of units leaves no trace."""

import numpy as np
from numpy.typing import NDArray

KEPT_BITS = 32
OFFSET = 0.381966


def rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The values to about ten significant figures. Rounding them again changes nothing.

    The boundaries lie at an odd binary fraction, OFFSET, since people's decimals and whole numbers would often fall
    exactly on a decimal boundary, or on a half.
    """
    mantissas, exponents = np.frexp(values)
    # Adding zero turns -0.0 into 0.0, whose bytes differ.
    result: NDArray[np.float64] = np.ldexp(np.floor(mantissas * 2.0**KEPT_BITS + OFFSET), exponents - KEPT_BITS) + 0.0
    return result
