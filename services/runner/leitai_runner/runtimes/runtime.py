"""What a runtime is."""

from dataclasses import dataclass, field

DEFAULT = "default"


@dataclass(frozen=True)
class Runtime:
    """`shown`, `masked`, `links` and `texts` are as in a sandbox's plan."""

    name: str
    shown: dict[str, str]
    masked: list[str]
    links: dict[str, str]
    texts: dict[str, str]
    variables: dict[str, str]
    tools: dict[str, str]
    """The host's programs that it has, by name, with the path of each."""
    contents: list[str] = field(default_factory=list)
    """What is known of it without running anything."""
    runs_models: bool = False
