"""Weighs turns so that a conversation counts once."""

from dataclasses import dataclass

import numpy as np

from sidecar.drift.arrays import Array

LONGEST = 50
"""A longer conversation counts once for each this many turns. Else an endless one would blind its stream."""
_SLOTS = 2048
_WHOLE = 255
_MEMORY = 256


@dataclass
class Conversations:
    """Each turn weighs 1 / (the usual number of turns), until its conversation's weights add up to 1.

    By Hölder's inequality, likelihood ratios raised to such weights keep their bound however the turns depend on
    each other. Taking one turn of each conversation would too, but would miss what happens only in the others.
    """

    slots: Array | None = None
    """By hash: 16 bits of the hash, the turns so far, and the weight spent in 255ths."""
    mean_turn: float = 1.0
    seen: int = 0

    def weigh(self, conversation: int | None) -> float:
        if conversation is None:
            return 1.0
        if self.slots is None:
            self.slots = np.zeros(_SLOTS, np.uint32)
        index, tag = conversation % _SLOTS, conversation >> 16
        slot = self.slots.item(index)
        turns, spent = slot >> 8 & 255, slot & 255
        if slot >> 16 != tag or turns >= LONGEST:
            turns = spent = 0
        turns += 1
        self.seen += 1
        self.mean_turn += (turns - self.mean_turn) / min(self.seen, _MEMORY)
        # In a conversation of n turns, the mean turn is number (n + 1) / 2.
        weight = min(round(_WHOLE / (2 * self.mean_turn - 1)), _WHOLE - spent)
        self.slots[index] = tag << 16 | turns << 8 | spent + weight
        return float(weight / _WHOLE)
