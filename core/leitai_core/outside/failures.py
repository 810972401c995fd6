"""The error codes of an outside engine that is missing or has failed. No bot is charged for one."""

NOT_INSTALLED = "ENGINE_NOT_INSTALLED"
ENGINE_FAILURES = (
    *("ENGINE_NOT_CONFIGURED", NOT_INSTALLED, "ENGINE_DIFFERS"),
    *("ENGINE_DIED", "ENGINE_HUNG", "ENGINE_FAULTY"),
)
