"""Arrays of objects that are `None` in all but a few lanes."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray


class _Slot:
    def __init__(self, lanes: int) -> None:
        self.array = np.empty(lanes, object)
        self.filled: NDArray[np.intp] = np.empty(0, np.intp)
        self.own_references = self.references()

    def references(self) -> int:
        return sys.getrefcount(self.array)


class SparseArrays:
    """Makes such arrays, read-only, and takes up again those that nothing refers to any more.

    Filling a new one with `None` takes a fifth as long as a small plant's step.
    """

    def __init__(self, lanes: int) -> None:
        self._lanes = lanes
        self._slots: list[_Slot] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return SparseArrays, (self._lanes,)

    def make(self, lanes: NDArray[np.intp], values: NDArray[np.object_]) -> NDArray[np.object_]:
        """An array with these `values` in these `lanes`."""
        for slot in self._slots:
            if slot.references() == slot.own_references:
                break
        else:
            # A loop still holds the last step's array while it takes the next, so two are kept.
            slot = _Slot(self._lanes)
            self._slots = [*self._slots[-1:], slot]
        array = slot.array
        array.setflags(write=True)
        array[slot.filled] = None
        array[lanes] = values
        array.setflags(write=False)
        slot.filled = lanes
        return array
