"""Run the code in the README and the manual.

A page's `python` blocks run in order, in one namespace and an empty folder. A `text` block
right after one is what it prints, where `...` stands for anything. A block that starts with
a file's name, as in `# core/layers.py`, is a quotation: its lines must stand in that file.
"""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
OPTIONAL = {"pandas", "sklearn", "torch"}
SLOW = {"moving-on", "replay", "scikit-learn"}


def read(path):
    return path.read_text(encoding="utf-8")


def assert_quoted(code, source):
    lines = {line.split("  #")[0].strip() for line in source.splitlines()}
    for line in code.splitlines()[1:]:
        assert line.split("  #")[0].strip() in lines


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem in SLOW))
        for page in PAGES
        if BLOCK.search(read(page))
    ],
)
def test_code_runs_and_prints_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for code, shown in BLOCK.findall(read(page)):
        if quoted := re.match(r"# (\S+\.py)\n", code):
            assert_quoted(code, read(ROOT / "src" / "glassnet" / quoted[1]))
            continue
        try:
            exec(compile(code, page.name, "exec"), namespace)
        except ModuleNotFoundError as error:
            if error.name not in OPTIONAL:
                raise
            pytest.skip(f"needs {error.name}")
        printed = capsys.readouterr().out
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not shown or doctest.OutputChecker().check_output(shown, printed, flags), printed


def test_links_lead_to_files():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", read(page))
        for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
