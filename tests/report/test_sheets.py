"""Tables laid out for the eye: subtotals, headings between rows, and merged cells."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from riskmin.report.read import read_table
from riskmin.report.table.new_rows import read_new_rows
from riskmin.report.table.prepare import prepare
from riskmin.report.table.totals import find_totals

rng = np.random.default_rng(0)
SITES = ["North", "All Saints", "East", "West"]
PLOTS = pd.DataFrame(
    {
        "site": np.repeat(SITES, 10),
        "x": rng.normal(50, 9, 40).round(1),
        "y": rng.uniform(-2, 9, 40).round(2),
    }
)
BLOCKS = [PLOTS[k : k + 10] for k in range(0, 40, 10)]


def row(label, rows, how="sum"):
    return rows[["x", "y"]].agg([how]).round(2).assign(site=label)[list(PLOTS)]


def below_each(label, how="sum", blocks=BLOCKS):
    return [part for block in blocks for part in (block, row(label, block, how))]


LAYOUTS = {
    "subtotals": [*below_each("Subtotal"), row("Grand Total", PLOTS)],
    "subtotals with no label": below_each(None),
    "subtotals above": below_each("Gesamt", blocks=BLOCKS[::-1])[::-1],
    "two levels of subtotals": [
        *below_each("Site total", blocks=BLOCKS[:2]),
        row("Region total", PLOTS[:20]),
        *below_each("Site total", blocks=BLOCKS[2:]),
    ],
    "means of blocks": below_each("Mean", "mean"),
    "a total on top": [row("Tous", PLOTS), PLOTS],
    "a mean in another language": [PLOTS, row("Mittelwert", PLOTS, "mean")],
    "statistics": [PLOTS, *(row(s, PLOTS, s) for s in ["mean", "std", "max", "count"])],
    "a total above a footnote": [
        *(PLOTS, row("Total", PLOTS)),
        pd.DataFrame({"site": ["Source: a survey"]}),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_totals_are_left_out_wherever_they_stand(layout):
    data = prepare(pd.concat(LAYOUTS[layout], ignore_index=True), "y")
    assert data.y.tolist() == PLOTS.y.tolist()
    assert data.X["x"].tolist() == PLOTS.x.tolist()


@pytest.mark.parametrize("scale", [1, 1 / 3, 2.54, 1000])
def test_rows_that_match_a_sum_or_a_mean_by_chance_are_kept(scale):
    table = pd.DataFrame(scale * rng.poisson(1.0, (500, 3)), columns=["a", "b", "y"])
    table = table.astype(float).assign(rating=rng.choice(["Good", "Average"], 500))
    table.loc[499, "rating"] = "Max"
    assert not find_totals(table, "y").any()


def saved_with(form, tmp_path):
    lines = ["site,x,y"]
    for site, block in zip(SITES, BLOCKS, strict=True):
        lines += form(site, block[["x", "y"]].to_csv(index=False, header=False).split())
    (tmp_path / "t.csv").write_text("\n".join(lines), encoding="utf-8")
    return prepare(read_table(tmp_path / "t.csv", target="y"), "y")


def test_headings_above_blocks_of_rows_become_a_column(tmp_path):
    data = saved_with(lambda site, rows: [site, *(f"a,{r}" for r in rows)], tmp_path)
    assert data.X["section = East"].tolist() == (PLOTS.site == "East").tolist()


def test_a_ditto_mark_repeats_the_cell_above(tmp_path):
    def form(site, rows):
        return [f"{site},{rows[0]}", *(f"〃,{r}" for r in rows[1:])]

    found = saved_with(form, tmp_path).X["site = East"]
    assert found.tolist() == (PLOTS.site == "East").tolist()


def test_labels_are_filled_down_though_one_has_a_single_row():
    labels = pd.Series({0: "North", 10: "South", 11: "East", 35: "West"})
    data = prepare(PLOTS.assign(site=labels), "y")
    assert data.X.filter(like="site").sum().tolist() == [10, 1, 5]
    new = pd.DataFrame({"site": ["West", None, "North"], "x": 50})
    assert read_new_rows(data, new)[1][:, 2].tolist() == [1, 1, 0]


def test_merged_cells_of_an_open_document_count_in_each_row(tmp_path):
    def cell(value, rows=1):
        if value is None:
            return "<table:covered-table-cell/>"
        kind = f'office:value-type="float" office:value="{value}"'
        if isinstance(value, str):
            kind = 'office:value-type="string"'
        span = f'table:number-rows-spanned="{rows}"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell {kind} {span}>{text}</table:table-cell>"

    rows = [
        cell("dose") + cell("y"),
        *(cell(5, 2) + cell(1), cell(None) + cell(2), "<table:table-cell/>" + cell(3)),
        *(cell(20, 2) + cell(4), cell(None) + cell(5)),
    ]
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = f'<table:table-row table:number-rows-repeated="2">{margin}</table:table-row>'
    body += "".join(f"<table:table-row>{margin}{r}</table:table-row>" for r in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Plots">{body}</table:table>'
        archive.writestr("content.xml", f"<office:body>{table}</office:body>")
    doses = read_table(tmp_path / "t.ods", target="y").dose
    np.testing.assert_array_equal(doses, [5, 5, np.nan, 20, 20])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_wide_encodings_need_no_accent(encoding, tmp_path):
    (tmp_path / "t.csv").write_bytes(PLOTS.to_csv(index=False).encode(encoding))
    assert read_table(tmp_path / "t.csv").to_dict("list") == PLOTS.to_dict("list")
