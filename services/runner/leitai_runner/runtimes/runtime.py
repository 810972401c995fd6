"""The description of a runtime: the files, variables and tools that a confined bot is given."""

from dataclasses import dataclass, field

DEFAULT = "default"


@dataclass(frozen=True)
class Runtime:
    """`shown`, `masked`, `links` and `texts` mean the same as in `sandbox.plan.Plan`."""

    name: str
    shown: dict[str, str]
    masked: list[str]
    links: dict[str, str]
    texts: dict[str, str]
    variables: dict[str, str]
    tools: dict[str, str]
    """The path of each of the host's programs that the runtime offers, by name."""
    contents: list[str] = field(default_factory=list)
    """Descriptions of what it holds, as far as is known without running anything."""
    runs_models: bool = False
