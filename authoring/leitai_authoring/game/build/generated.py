"""The source files that a game's own script writes."""

import runpy

from leitai_authoring.game.build.source import BuildError, Source


def regenerate(source: Source, *, check: bool) -> None:
    if source.recipe.generator is None:
        return
    script = runpy.run_path(str(source.folder / source.recipe.generator))
    for name, text in script["generated_files"]().items():
        path, data = source.folder / name, text.encode()
        if path.is_file() and path.read_bytes() == data:
            continue
        if check:
            raise BuildError(
                f"{path} is not what {source.recipe.generator} writes. Build the release."
            )
        path.write_bytes(data)
