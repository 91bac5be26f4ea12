"""The package installs, and works, away from the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import riskmin as rm

ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]

FIT_A_MODEL = """
import pathlib
import riskmin as rm

assert "site-packages" in pathlib.Path(rm.__file__).parts
assert pathlib.Path(rm.__file__).with_name("py.typed").exists()
print(rm.least_absolute(*rm.datasets.engel()).coef[0])
"""


def run(*command, cwd):
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def as_wheel(project):
    run(*UV, "build", cwd=project)  # builds the wheel from the source distribution
    return str(next(project.glob("dist/*.whl")))


def as_git_url(project):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", "init", cwd=project)
    run("git", "add", ".", cwd=project)
    run("git", *identity, "commit", "--no-gpg-sign", "-m", "Snapshot", cwd=project)
    return f"git+{project.as_uri()}"


def install(package, tmp_path):
    """Return the prefix that runs a command where only riskmin is installed."""
    project = tmp_path / "project"
    shutil.copytree(ROOT / "src", project / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, project)
    isolated = ["run", "--isolated", "--no-project", "--python", sys.executable]
    return [*UV, *isolated, "--with", package(project)]


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_installs_elsewhere_and_fits_a_model(package, tmp_path):
    output = run(*install(package, tmp_path), "python", "-c", FIT_A_MODEL, cwd=tmp_path)
    assert float(output) == pytest.approx(0.56018, abs=1e-5)


def test_the_command_works_from_a_wheel(tmp_path):
    X, y = rm.datasets.engel()
    table = pd.DataFrame(np.c_[X, y], columns=["income", "food"])
    table.to_csv(tmp_path / "engel.csv", sep=";", decimal=",")
    table.to_excel(tmp_path / "engel.xlsx")
    command = [*install(as_wheel, tmp_path), "riskmin", "report"]

    for name in ("engel.csv", "engel.xlsx"):
        options = ["--target", "Food", "--json", "-o", f"{name}.html"]
        results = json.loads(run(*command, name, *options, cwd=tmp_path))
        assert results["rows_used"] == 235
        coef = results["models"]["least_absolute"]["coef"]
        assert coef == pytest.approx({"income": 0.56018}, abs=1e-5)
        assert b"<svg" in (tmp_path / f"{name}.html").read_bytes()


def modules_loaded_by(code, tmp_path):
    script = f"import sys, riskmin as rm; {code}; print(*sys.modules)"
    return set(run(sys.executable, "-c", script, cwd=tmp_path).split())


HEAVY = {"matplotlib", "narwhals", "pandas", "statsmodels", "sklearn", "tqdm"}


def test_a_fit_loads_only_numpy_and_scipy(tmp_path):
    loaded = modules_loaded_by("rm.ridge_cv([1, 2, 4], [1, 3, 2], folds=3)", tmp_path)
    assert "riskmin.solvers.squared.ridge" in loaded
    assert not loaded & (HEAVY | {"lark", "mpmath", "scipy.optimize", "scipy.stats"})


def test_what_runs_in_a_browser_loads_without_scipy(tmp_path):
    code = "import riskmin.equations; rm.losses.log(1), rm.optimize.Lasso([1], [1], 1)"
    assert not modules_loaded_by(code, tmp_path) & (HEAVY | {"scipy"})


def test_every_public_name_is_reached_from_the_package_alone(tmp_path):
    names = "rm.linear.result.Fit, rm.validation.folds.make_folds, rm.plots.figure"
    code = f"{names}, [getattr(rm, name) for name in rm.__all__]"
    assert "sklearn" not in modules_loaded_by(code, tmp_path)
