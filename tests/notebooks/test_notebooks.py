"""Each chapter's notebook reads as plain Markdown, and runs with what it asks for."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from built_site import CHAPTERS, ROOT, SITE, parse

UV = [sys.executable, "-m", "uv", "--quiet"]


def notebook_of(chapter):
    return (SITE / chapter).with_name(parse(chapter).select_one("a[download]")["href"])


def read(file):
    return nbformat.read(file, as_version=4)


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """Give an environment with a Jupyter kernel, riskmin and only these packages."""
    made = {}

    def make(packages):
        if packages not in made:
            made[packages] = folder = tmp_path_factory.mktemp("environment")
            subprocess.run(
                [*UV, "venv", "--python", sys.executable, folder], check=True
            )
            install = [*UV, "pip", "install", "--python", folder, "--compile-bytecode"]
            pins = ["--constraint", "docs/constraints.txt", "--refresh-package=riskmin"]
            wanted = [".", "nbclient", "ipykernel", *packages]
            subprocess.run([*install, *pins, *wanted], cwd=ROOT, check=True)
        return made[packages]

    return make


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_notebook_is_plain_markdown_with_its_figures(chapter):
    notebook = read(notebook_of(chapter))
    nbformat.validate(notebook)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in prose:
        assert not re.search(r"\{[\w:-]+\}`|```\{|:::", cell.source), cell.source
    figures = [name for cell in prose for name in cell.get("attachments", {})]
    assert len(figures) == len(parse(chapter).select("article img"))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_notebook_keeps_the_mark_of_each_display(chapter):
    text = "\n".join(cell.source for cell in read(notebook_of(chapter)).cells)
    page = parse(chapter)
    assert text.count("✓ Checked numerically") == len(page.select(".mark.checked")) > 0
    assert text.count("**✗** This is false") == len(page.select(".mark.refuted"))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_notebook_runs_with_what_it_asks_for(chapter, environment, tmp_path):
    file = shutil.copy(notebook_of(chapter), tmp_path)
    command = re.search(r"`pip install \S+([^`]*)`", read(file).cells[1].source)
    folder = environment(tuple(command[1].split()))
    jupyter = shutil.which("jupyter-execute", path=next(folder.glob("[bS]*")))
    process = subprocess.run([jupyter, file], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
