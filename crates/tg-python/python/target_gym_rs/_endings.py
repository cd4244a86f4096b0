"""Why the lanes of a batch ended, as the array of objects that Gymnasium asks for."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Engine


class _Slot:
    def __init__(self, lanes: int) -> None:
        self.reasons = np.empty(lanes, object)
        self.ended: NDArray[np.intp] = np.empty(0, np.intp)
        self.own_references = self.references()

    def references(self) -> int:
        return sys.getrefcount(self.reasons)


class Endings:
    """Makes those arrays, read-only, and takes up again the ones that nothing refers to any more.

    Filling a new one with `None` takes a fifth as long as a small plant's step.
    """

    def __init__(self, engine: Engine, lanes: int) -> None:
        self._engine, self._lanes = engine, lanes
        self._slots: list[_Slot] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Endings, (self._engine, self._lanes)

    def latest(self) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
        """The lanes that ended in the last step, and every lane's reason or `None`."""
        for slot in self._slots:
            if slot.references() == slot.own_references:
                break
        else:
            # A loop still holds the last step's array while it takes the next, so two are kept.
            slot = _Slot(self._lanes)
            self._slots = [*self._slots[-1:], slot]
        reasons = slot.reasons
        reasons.setflags(write=True)
        slot.ended = self._engine.write_reasons(reasons, slot.ended)
        reasons.setflags(write=False)
        return slot.ended, reasons
