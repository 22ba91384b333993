"""The examples, links and lists in the README and docs/."""

import json
import re
import tomllib
from pathlib import Path

import pytest

import liftlab as ll

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE_PATTERN = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def read_markdown(path):
    """Return a Markdown file's text, or that of a notebook's Markdown cells."""
    content = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return content
    cells = json.loads(content)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def find_examples(page):
    return EXAMPLE_PATTERN.findall(read_markdown(page))


@pytest.mark.parametrize("page", list(filter(find_examples, PAGES)), ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(find_examples(page))
    exec(compile(source, page.name, "exec"), {})


def test_relative_links_resolve():
    for page in [*PAGES, *ROOT.glob("notebooks/*.ipynb")]:
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", read_markdown(page)):
            assert (page.parent / target).exists(), (page.name, target)
            if anchor:
                heading = f"# {anchor.replace('-', ' ')}\n"
                assert heading in read_markdown(page.parent / target).lower()


def test_api_page_lists_every_public_name():
    public_names = {*ll.__all__, *ll.charts.__all__, *ll.widgets.__all__, *ll.datasets.__all__}
    documented_names = set(re.findall(r"\w+", read_markdown(ROOT / "docs" / "api.md")))
    # These two are return types, which users never name.
    assert public_names - documented_names == {"Chart", "InteractiveChart"}


def test_conda_and_pip_requirements_match():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda_specification = (ROOT / "environment.yml").read_text(encoding="utf-8")
    conda_specification = conda_specification.replace("-base", "").replace("_", "-")
    requirements = project["dependencies"] + project["optional-dependencies"]["test"]
    missing_requirements = [
        requirement for requirement in requirements if requirement not in conda_specification
    ]
    assert missing_requirements == []
