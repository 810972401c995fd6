"""Learning environments on the engines that the ladder uses. See docs/researchers/learning.md."""

from leitai_core.errors import LeitaiError
from leitai_core.extras import needing_extra

with needing_extra("rl", "A learning environment"):
    from leitai_env._aec import AECEnv
    from leitai_env._boards import GeneratedBoards
    from leitai_env._gymnasium import VectorEnv
    from leitai_env._opponents import Pool
    from leitai_env._pettingzoo import ParallelEnv
    from leitai_env._single_agent import SingleAgentEnv, register

aec_env = AECEnv
parallel_env = ParallelEnv
single_agent_env = SingleAgentEnv
vector_env = VectorEnv
register()

__all__ = [
    "GeneratedBoards",
    "LeitaiError",
    "Pool",
    "aec_env",
    "parallel_env",
    "single_agent_env",
    "vector_env",
]
