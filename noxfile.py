"""Everything that one does with the project: ``nox -l`` lists it."""

import os
import sys
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"
# Without cached bytecode, every page's kernel would start seconds later.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

PROJECT = nox.project.load_toml("pyproject.toml")
CONSTRAINTS = "docs/constraints.txt"
INSTALL_INPUTS = ["noxfile.py", "pyproject.toml", CONSTRAINTS, "docs/package.json"]
# These go with the version of Pyodide in docs/package.json.
PYODIDE_PLATFORM = [
    "--python-version=3.14",
    "--python-platform=wasm32-pyemscripten_2026_0",
]
SPHINX_ARGUMENTS = [
    "docs",
    "docs/_build/html",
    "-d",
    "docs/_build/doctrees",
    "-W",
    "-j",
    # Sphinx's workers are forks, which macOS's own libraries do not survive.
    "auto" if sys.platform == "linux" else "1",
]


def install(session: nox.Session, *groups: str) -> None:
    """Install riskmin and these dependency groups, at the pinned versions."""
    requirements = nox.project.dependency_groups(PROJECT, *groups)
    session.install("--constraint", CONSTRAINTS, "--editable", ".", *requirements)


def install_site_tools(session: nox.Session, *groups: str) -> None:
    """Install what builds the site: Sphinx, npm's packages and the browser's Python."""
    # Pages must run in this environment, whatever Jupyter kernels the user has.
    session.env["JUPYTER_PREFER_ENV_PATH"] = "1"

    # Asking the installers whether all is in place would be a quarter of a rebuild.
    wanted = repr([Path.cwd(), *(Path(file).read_bytes() for file in INSTALL_INPUTS)])
    folders = [session.virtualenv.location, "docs/node_modules"]
    receipts = [Path(folder, "receipt.txt") for folder in folders]
    if all(file.exists() and file.read_text("utf-8") == wanted for file in receipts):
        return
    for file in receipts:
        file.unlink(missing_ok=True)

    install(session, "docs", *groups)
    flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    with session.chdir("docs"):
        log = session.run_install(
            "npm", "install", "--prefer-offline", "--include=dev", *flags, silent=True
        )
    session.run_install(
        *("uv", "pip", "install", "--quiet", "--exact", "--only-binary", ":all:"),
        *("--constraint", CONSTRAINTS, "--target", "docs/node_modules/.python"),
        *PYODIDE_PLATFORM,
        *nox.project.dependency_groups(PROJECT, "marker"),
    )
    if log is not None:  # None means that nox was told not to install
        for file in receipts:
            file.write_text(wanted, "utf-8")


def build_site(session: nox.Session) -> None:
    """Bring docs/_build/html up to date."""
    session.run("sphinx-build", *SPHINX_ARGUMENTS)


def build_site_with_pdfs(session: nox.Session) -> None:
    """Build the site, print from it, and build again so that it links the PDFs."""
    build_site(session)
    session.run("python", "docs/_print/print_all.py")
    build_site(session)


def run_pytest(session: nox.Session, *arguments: str) -> None:
    """Run tests on all cores."""
    session.env["OPENBLAS_NUM_THREADS"] = "1"  # the workers already fill the cores
    workers = ["-n", "auto", "--dist", "worksteal"]
    session.run("pytest", *workers, *arguments, *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site into docs/_build/html. Any warning fails it."""
    install_site_tools(session)
    build_site(session)
    session.log("Open docs/_build/html/index.html")


@nox.session(default=False)
def pdf(session: nox.Session) -> None:
    """Print the course and its problem sheets into the site. Needs Chromium."""
    install_site_tools(session, "browser")
    build_site_with_pdfs(session)


@nox.session(default=False)
def slides(session: nox.Session) -> None:
    """Check all decks, or those named, against the built site. Needs Chromium."""
    install_site_tools(session, "browser")
    session.env["PYTHONPATH"] = os.pathsep.join(["docs/_ext", "docs/_print"])
    session.run("python", "-m", "decks.preview", *session.posargs)


@nox.session(default=False)
def exam(session: nox.Session) -> None:
    """Print papers and keys: -- CHAPTER... --seed N [--variants K] -o DIR."""
    install_site_tools(session, "browser")
    docs = Path("docs").resolve()
    session.env["PYTHONPATH"] = os.pathsep.join(
        str(docs / f) for f in ("_ext", "_print")
    )
    with session.chdir(session.invoked_from):
        session.run("python", docs / "_exam/exam.py", *session.posargs)


@nox.session(default=False)
def screenshot(session: nox.Session) -> None:
    """Retake the README's picture of the site. Needs Chromium."""
    install_site_tools(session, "browser")
    build_site(session)
    session.run("python", "docs/_print/screenshot.py", env={"PYTHONPATH": "tests"})


@nox.session(default=False)
def browser(session: nox.Session) -> None:
    """Build the site with its PDFs, and test every page. Needs Chromium and Firefox."""
    install_site_tools(session, "browser", "test")
    build_site_with_pdfs(session)
    run_pytest(session, "tests/browser")


@nox.session(default=False)
def notebooks(session: nox.Session) -> None:
    """Run each chapter's notebook, with only the packages that it asks for."""
    install_site_tools(session, "test")
    build_site(session)
    run_pytest(session, "tests/notebooks")


@nox.session(default=False)
def serve(session: nox.Session) -> None:
    """Serve the site on this computer, and rebuild it whenever a file changes."""
    install_site_tools(session, "serve")
    session.run(
        "sphinx-autobuild",
        *SPHINX_ARGUMENTS,
        *("--watch", "src", "--watch", "gallery"),
        *("--ignore", "docs/gallery", "--ignore", "docs/_build"),
        *("--re-ignore", "__pycache__"),
        *session.posargs,
    )


@nox.session(default=False)
def gallery(session: nox.Session) -> None:
    """Rerun all figure scripts, or those named, into docs/_build/figures."""
    install(session, "gallery")
    session.run("python", "docs/_ext/gallery/run.py", *session.posargs)


@nox.session(default=False)
def equations(session: nox.Session) -> None:
    """Check the equations of all chapters, or of the pages given, without Sphinx."""
    install(session)
    session.run("python", "-m", "riskmin.equations", *session.posargs)


@nox.session(default=False)
def exercises(session: nox.Session) -> None:
    """Test the boxes of all chapters, or of the pages given, without Sphinx."""
    install(session, "gallery")
    session.run("python", "-m", "riskmin.practice", *session.posargs)


@nox.session(default=False)
def checker(session: nox.Session) -> None:
    """Try the equation checker on its corpus and on every corruption of the course."""
    install(session)
    session.env.update(PYTHONPATH="tests", OPENBLAS_NUM_THREADS="1")
    session.run("python", "tests/benchmarks/checker.py")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests."""
    install_site_tools(session, "test")
    run_pytest(session)


@nox.session(default=False, venv_backend="uv", reuse_venv=False)
def oldest(session: nox.Session) -> None:
    """Test the package at the lowest versions that pyproject.toml allows."""
    requirements = nox.project.dependency_groups(PROJECT, "test")
    session.install("--resolution", "lowest-direct", "--editable", ".", *requirements)
    run_pytest(session, "--ignore", "tests/site")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time each fitter beside its peers, into docs/reference/speed.json."""
    install(session, "bench")
    # skglm needs Numba, which may hold NumPy back, so it stays out of the pins.
    session.install("numba>=0.61", "skglm")
    # adelie pins NumPy below 2, but runs on 2. It imports IPython.
    session.install("--constraint", CONSTRAINTS, "ipython")
    session.install("--no-deps", "adelie")
    session.run("python", "tests/benchmarks/speed.py", *session.posargs)


@nox.session(default=False, name="error-rates")
def error_rates(session: nox.Session) -> None:
    """Measure how often the report errs, into docs/reference/error-rates.json."""
    install(session)
    session.env["OPENBLAS_NUM_THREADS"] = "1"  # the tables are small
    session.run("python", "tests/benchmarks/error_rates.py", *session.posargs)


@nox.session(default=False, name="bench-build", venv_backend="none")
def bench_build(session: nox.Session) -> None:
    """Time cold and incremental builds, into docs/reference/build.json."""
    session.run(sys.executable, "tests/benchmarks/build.py")


@nox.session(default=False, name="bench-marking")
def bench_marking(session: nox.Session) -> None:
    """Time verdicts in Chromium, into docs/reference/marking.json."""
    install_site_tools(session, "browser")
    build_site(session)
    session.env["PYTHONPATH"] = os.pathsep.join(["tests", "docs/_print"])
    session.run("python", "tests/benchmarks/marking.py")


@nox.session
def doctest(session: nox.Session) -> None:
    """Run the examples in docstrings, pages and the README."""
    install(session, "doctest")
    session.env.update(PYTHONPATH="tests", MPLBACKEND="agg")
    paths = session.posargs or ["src", "docs", "README.md"]
    session.run("pytest", "-p", "examples_plugin", "-p", "no:doctest", *paths)


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code; check the package's types and the order of its imports."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports", "--no-logo")


@nox.session(default=False, venv_backend="uv")
def pin(session: nox.Session) -> None:
    """Pin every tool at its newest version, in docs/constraints.txt."""
    groups = [f"--group={group}" for group in PROJECT["dependency-groups"]]
    session.run(
        *("uv", "pip", "compile", "pyproject.toml", *groups, "--upgrade", "--quiet"),
        *("--universal", "--python-version", "3.11", "--no-annotate"),
        *("--custom-compile-command", "nox -s pin", "--output-file", CONSTRAINTS),
    )
