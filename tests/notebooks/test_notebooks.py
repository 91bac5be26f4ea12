"""Each chapter's notebook is plain Markdown, installs what it needs, and marks."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from built_site import CHAPTERS, ROOT, SITE, parse
from hosting import serving
from miniature_site import MARKED_EXERCISE, PLAIN_EXERCISE, Miniature

UV = [sys.executable, "-m", "uv", "--quiet"]
PINS = str(ROOT / "docs/constraints.txt")
# Two kernels that start together can pick the same port, so each gets socket files.
EXECUTE = """
import nbclient, nbformat, traitlets.config
config = traitlets.config.Config({"KernelManager": {"transport": "ipc"}})
nbclient.NotebookClient(nbformat.read("chapter.ipynb", 4), config=config).execute()
"""
# Runs after all the solutions, which must have left the student's functions alone.
LAST_CELL = """
import re as _re
for _name, _box in chapter.bundle["boxes"].items():
    if _box["type"] == "lab":
        _function = _re.findall(r"^def (\\w+)", _box["stub"], _re.M)[-1]
        assert chapter.check(_name, globals()[_function]).verdict != "right", _name
        _answer = globals()["model_" + _function]
    else:
        _answer = _box.get("also") or _box.get("model") or "2 + 2 = 4"
    assert chapter.check(_name, _answer).verdict == "right", _name
"""


def notebook_of(chapter):
    return (SITE / chapter).with_name(parse(chapter).select_one("a[download]")["href"])


def read(file):
    return nbformat.read(file, as_version=4)


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Run a notebook away from the project, with only Jupyter and pip installed.

    Notebooks whose installing cells are the same share an environment.
    """
    made = {}

    def run_notebook(notebook):
        installing = next(c.source for c in notebook.cells if c.cell_type == "code")
        if installing not in made:
            made[installing] = folder = tmp_path_factory.mktemp("environment")
            create = [*UV, "venv", "--seed", "--python", sys.executable, folder]
            subprocess.run(create, check=True)
            install = [*UV, "pip", "install", "--python", folder, "--constraint", PINS]
            subprocess.run([*install, "nbclient", "ipykernel"], check=True)
        notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
        downloads = tmp_path_factory.mktemp("download")
        nbformat.write(notebook, downloads / "chapter.ipynb")
        scripts = next(made[installing].glob("[bS]*"))
        variables = {"PIP_CONSTRAINT": PINS, "PYTHONPATH": ""}
        process = subprocess.run(
            [shutil.which("python", path=scripts), "-c", EXECUTE],
            cwd=downloads,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert process.returncode == 0, process.stderr[-3000:]

    return run_notebook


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
def test_notebook_has_a_cell_for_each_box_and_folds_each_solution(chapter):
    cells, page = read(notebook_of(chapter)).cells, parse(chapter)
    checked = re.findall(r'chapter\.check\("(.*?)"', "".join(c.source for c in cells))
    assert checked == [
        box["data-name"].partition("/")[2] for box in page.select(".box")
    ]
    solutions = [cell for cell in cells if cell.source.endswith("# Solution")]
    assert len(solutions) == len(page.select(".exercise"))
    assert all(cell.metadata["jp-MarkdownHeadingCollapsed"] for cell in solutions)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_notebook_installs_what_it_needs_and_marks_every_box(chapter, run):
    run(read(notebook_of(chapter)))


def test_notebook_of_a_published_site_installs_the_wheel_from_there(run, tmp_path):
    site = Miniature(tmp_path).create()
    site.edit("docs/first.md", PLAIN_EXERCISE, MARKED_EXERCISE)
    site.edit("docs/first.md", 'os.environ["RUN_LOG"]', "os.devnull")
    with serving(tmp_path / "docs/_build/html") as address:
        site.build_cleanly(RISKMIN_SITE_URL=address)
        notebook = nbformat.reads(site.output("first.ipynb"), as_version=4)
        assert f"{address}wheels/riskmin-" in notebook.cells[2].source
        assert f"{address}second.html#second" in notebook.cells[3].source
        run(notebook)
