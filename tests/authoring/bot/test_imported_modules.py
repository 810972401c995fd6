import pytest

from leitai_authoring.bot.imported_modules import with_imported_modules

FILES = ["a.py", "größe.py", "pkg/__init__.py", "pkg/data.txt", "ns/b.py", "ns/x.txt", "code/c.py"]


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("\ufeffimport json, a as b\r\n", ["a.py"]),
        ("def f():\n    from pkg.deep import x", ["pkg/__init__.py", "pkg/data.txt"]),
        ("if x: import ns.b; import größe", ["größe.py", "ns/b.py"]),
        ('"""\nfrom a review: mend this\n"""\nimport code, bot', []),
    ],
)
def test_only_what_a_script_imports_comes_with_it(tmp_path, source, found):
    for name in FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "bot.py").write_bytes(source.encode())
    assert sorted(with_imported_modules(tmp_path / "bot.py")) == sorted(["bot.py", *found])
