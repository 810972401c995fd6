"""`python -m leitai_cli.pod STEP`: the entry point of a bot's Kubernetes pod.

`receive` and `run` are the pod's two containers. `prepare` is the last step in building its image.
"""

import os
import sys
from pathlib import Path


def main(step: str) -> None:
    if step == "run":
        from leitai_runner.pods.bot_container import run

        return run()

    import asyncio

    from leitai_cli.sdk_dependencies import sdk_dependencies
    from leitai_core.errors import LeitaiError
    from leitai_runner.pods.init_container import receive
    from leitai_runner.runtimes.custom import find_runtimes
    from leitai_runner.runtimes.runtime import DEFAULT

    folder = os.environ.get("LEITAI_RUNTIMES")
    try:
        runtimes = find_runtimes(Path(folder) if folder else None)
        if step == "receive":
            return receive(runtimes, sdk_dependencies(None))
        return asyncio.run(sdk_dependencies(print).fetch_all(runtimes[DEFAULT]))
    except LeitaiError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    if sys.argv[1:] not in (["prepare"], ["receive"], ["run"]):
        sys.exit("Usage: python -m leitai_cli.pod prepare | receive | run")
    main(sys.argv[1])
