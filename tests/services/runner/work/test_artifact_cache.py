import asyncio

import pytest

from leitai_runner.work.artifact_cache import FolderCache, exclusive_folder


@pytest.fixture
def use(tmp_path):
    """Of a cache with room for two."""
    cache = FolderCache(tmp_path / "cache", 250_000)

    def use(key):
        async def fill(folder):
            use.filled.append(key)
            folder.mkdir()
            await asyncio.sleep(0)
            if key == "broken":
                raise OSError
            (folder / "file").write_bytes(bytes(100_000))

        return cache.use(key, fill)

    use.filled = []
    return use


async def touch(use, key):
    async with use(key) as (folder, _):
        return folder


async def test_what_was_used_longest_ago_goes_first(use, tmp_path):
    for key in "abacab":
        await touch(use, key)
    assert use.filled == list("abcb")
    assert len(list((tmp_path / "cache").iterdir())) == 2


async def test_what_is_in_use_stays(use):
    async with use("a") as (folder, _):
        for key in "bcd":
            await touch(use, key)
        assert (folder / "file").exists()


async def test_two_jobs_fetch_once_and_a_failure_leaves_nothing(use, tmp_path):
    one, other = await asyncio.gather(touch(use, "a"), touch(use, "a"))
    with pytest.raises(OSError):  # noqa: PT011
        await touch(use, "broken")
    assert use.filled == ["a", "broken"]
    assert list((tmp_path / "cache").iterdir()) == [one] == [other]


def test_runners_have_folders_apart_and_clear_what_a_dead_one_left(tmp_path):
    (tmp_path / "0").mkdir()
    (tmp_path / "0/litter").touch()
    with exclusive_folder(tmp_path) as one, exclusive_folder(tmp_path) as other:
        assert (one, other) == (tmp_path / "0", tmp_path / "1")
        assert list(one.iterdir()) == []
