"""The seeded random number generator, a match's only source of randomness."""

from hashlib import blake2b


class Random:
    """A keyed hash of a counter, so draws say nothing about the seed or later draws."""

    def __init__(self, seed: int) -> None:
        self._key = seed.to_bytes(8, "little")
        self._draws = 0

    def below(self, bound: int) -> int:
        """One of `range(bound)`, all equally likely."""
        self._draws += 1
        bits = blake2b(self._draws.to_bytes(8, "little"), key=self._key).digest()
        return int.from_bytes(bits, "little") % bound

    def between(self, least: int, most: int) -> int:
        """Both ends are included."""
        return least + self.below(most - least + 1)
