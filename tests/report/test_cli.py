"""The command: what it prints, what it writes and what it leaves alone."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from riskmin.cli import main, split_names

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(rng.normal(size=(40, 3)), columns=["size, m", "age", "Price"])
COMMAND = ["report", "homes.txt", "--target", "price"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("homes.txt", index=False, sep="\t", decimal=",")
    Path("report.html").write_text("earlier")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


def test_json_is_alone_on_standard_output(capsys):
    assert (
        main([*COMMAND, "--features", "Size, m", "--separator", "tab", "--json"]) == 0
    )
    results = json.loads(capsys.readouterr().out)
    slope, intercept = np.polyfit(TABLE["size, m"], TABLE.Price, 1)
    fit = results["models"]["least_squares"]
    assert results["rows_used"] == 40
    assert fit["intercept"] == pytest.approx(intercept)
    assert fit["coef"] == pytest.approx({"size, m": slope})
    assert "<svg" in Path("report.html").read_text(encoding="utf-8")


def test_output_goes_where_it_is_sent(capsys):
    assert main([*COMMAND, "-o", "other.html"]) == 0
    assert capsys.readouterr() == ("", "Wrote other.html\n")
    assert Path("other.html").exists()
    assert Path("report.html").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "absent.csv", "--target", "y"], "Cannot read absent.csv"),
        (["report", ".", "--target", "y"], "not a file"),
        ([*COMMAND, "--target", "pri\nce"], 'Did you mean "Price"?'),
        ([*COMMAND, "--features", "agee"], 'Did you mean "age"?'),
        ([*COMMAND, "-o", "homes.txt"], "the table itself"),
        ([*COMMAND, "-o", "other.csv"], "ends in .html"),
        ([*COMMAND, "-o", "absent/page.html"], "no folder absent"),
        ([*COMMAND, "-o", "."], "is a folder"),
    ],
)
def test_failure_is_one_line_and_changes_no_file(arguments, message, capsys):
    before = contents()
    assert main([*arguments, "--json"]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err
    assert err.count("\n") == 1
    assert contents() == before


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_input_is_not_overwritten_through_a_link(link, capsys):
    link(Path("link.html"), "homes.txt")
    before = contents()
    assert main([*COMMAND, "-o", "link.html"]) == 1
    assert "the table itself" in capsys.readouterr().err
    assert contents() == before


def test_a_missing_option_is_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["report", "homes.txt"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "--target" in line


def test_names_may_hold_commas():
    assert split_names("b, A,b ,c,", ["a,b", "b", "c"]) == ["b", "A,b", "c"]


def test_help_needs_no_heavy_import():
    code = "import sys, riskmin.cli as c; c.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "matplotlib", "jinja2"} & set(loaded)


def test_predictions_are_written_beside_the_new_rows_and_cannot_run(capsys):
    Path("new.csv").write_text(
        'Age,"size, m",=who\n0.5,-1.5,=1+1\n,0.25,@home\n', encoding="utf-8"
    )
    assert main([*COMMAND, "--predict", "new.csv"]) == 0
    assert "No prediction for 1 of 2 rows" in capsys.readouterr().err
    written = pd.read_csv("predictions.csv")
    assert written["row"].tolist() == [2, 3]
    assert written["size, m"].tolist() == [-1.5, 0.25]
    assert written["'=who"].tolist() == ["'=1+1", "'@home"]
    assert written.low[0] < written.prediction[0] < written.high[0]
    assert written.note[1] == 'no value for "age"'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--predict", "predictions.csv"], "the table of new rows"),
        (["--predict", "homes.txt", "--predictions", "homes.txt"], "the table itself"),
        (["--predict", "homes.txt", "--predictions", "report.html"], "it is the page"),
        (
            ["--predict", "predictions.csv", "--predictions", "out.csv"],
            'no column "size',
        ),
    ],
)
def test_predicting_overwrites_no_input_and_fails_whole(arguments, message, capsys):
    Path("predictions.csv").write_text("age,other\n1,2\n")
    before = contents()
    assert main([*COMMAND, *arguments]) == 1
    assert message in capsys.readouterr().err
    assert contents() == before


def test_groups_and_codes_can_be_named_or_switched_off(capsys):
    table = TABLE.assign(ward_id=np.arange(40) // 2, age=[999, 999, *TABLE.age[2:]])
    table.to_csv("homes.txt", index=False)
    outcomes = []
    for options in [], ["--group", "none", "--time", "none", "--missing", "none"]:
        assert main([*COMMAND, "--json", *options]) == 0
        results = json.loads(capsys.readouterr().out)
        outcomes.append((results["rows_used"], results["group"] is not None))
    assert outcomes == [(38, True), (40, False)]


def test_new_rows_keep_their_codes_and_may_be_one_column():
    TABLE.assign(lot=["007", "A1"] * 20).to_csv("homes.txt", index=False)
    Path("new.csv").write_text("lot,ticket\n007,12345678901234567890\n")
    assert main([*COMMAND, "--features", "lot", "--predict", "new.csv"]) == 0
    written = pd.read_csv("predictions.csv", dtype=str).iloc[0]
    assert (written.lot, written.ticket) == ("007", "12345678901234567890")
    assert written.notna().prediction

    Path("new.csv").write_text("age\n0,5\n1,5\n2,5\n")
    assert main([*COMMAND, "--features", "age", "--predict", "new.csv"]) == 0
    written = pd.read_csv("predictions.csv")
    assert written.age.tolist() == ["0,5", "1,5", "2,5"]
    assert np.diff(written.prediction, 2) == pytest.approx([0])
    assert written.prediction.is_unique
