"""The reasons for which a metered bot can stop."""

import enum


class Stop(enum.StrEnum):
    EXITED = "EXITED"
    TRAPPED = "TRAPPED"
    STACK_OVERFLOW = "STACK_OVERFLOW"
    OUT_OF_MEMORY = "OUT_OF_MEMORY"
    OUT_OF_FUEL = "OUT_OF_FUEL"
    OVERSLEPT = "OVERSLEPT"
    TOO_MUCH_CPU = "TOO_MUCH_CPU"
    BAD_MODULE = "BAD_MODULE"
    UNKNOWN_IMPORT = "UNKNOWN_IMPORT"
    COMPILE_TOO_COSTLY = "COMPILE_TOO_COSTLY"


OUT_OF_TIME = frozenset({Stop.OUT_OF_FUEL, Stop.OVERSLEPT, Stop.TOO_MUCH_CPU})
"""The stops of a bot that never answered. The others are those of one that exited."""
DEPEND_ON_THE_MACHINE = frozenset({Stop.STACK_OVERFLOW, Stop.TOO_MUCH_CPU, Stop.COMPILE_TOO_COSTLY})
