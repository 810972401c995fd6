"""Learning environments on the engines that the ladder uses. See docs/researchers/learning.md."""

from leitai_core.errors import LeitaiError
from leitai_core.extras import needing_extra

with needing_extra("rl", "A learning environment"):
    from leitai_env._aec import AECEnv
    from leitai_env._gymnasium import VectorEnv
    from leitai_env._pettingzoo import ParallelEnv

aec_env = AECEnv
parallel_env = ParallelEnv
vector_env = VectorEnv

__all__ = ["LeitaiError", "aec_env", "parallel_env", "vector_env"]
