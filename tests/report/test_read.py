"""Every way of saving one table gives that table back, or a message with the fix."""

import datetime
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from riskmin.report import limits
from riskmin.report.errors import ReportError
from riskmin.report.read import read_table
from riskmin.report.table.prepare import prepare

rng = np.random.default_rng(0)
HOMES = pd.DataFrame(
    {
        "town": rng.choice(["Zürich", "Málaga", "Oslo"], 30),
        "area": rng.uniform(30, 150, 30).round(2),
        "change": rng.normal(size=30).round(3),
        "price": rng.uniform(500, 3000, 30).round(2),
    }
)
CLEAN = HOMES.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";")
GROUPED = HOMES.assign(price=HOMES.price.map("{:,}".format))

SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": HOMES.to_csv(index=False, decimal=","),
    "thousands commas": GROUPED.to_csv(index=False),
    "thousands points": GROUPED.to_csv(index=False, sep=";").translate(
        str.maketrans(".,", ",.")
    ),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "title": "Homes, by price\n\n" + CLEAN,
    "title that is the target": "Price,,,\n,,,\n" + CLEAN,
    "details of the export": "sep=;\nTarget;price\n" + SEMICOLONS,
    "names of groups": "where,size,money,\n" + CLEAN,
    "row of units": f"{HEADER}\n,m²,%,$\n{BODY}",
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "separator at the end": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces round quotes": HOMES.to_csv(index=False, quoting=1).replace(",", " , "),
    "totals": CLEAN + f"Total,,,{HOMES.price.sum():.2f}\nAverage,1,1,1\n",
    "totals in another language": CLEAN + f"Summe,1,1,{HOMES.price.sum():.2f}\n",
    "row numbers": HOMES.to_csv(),
    "row names, as R writes them": HOMES.to_csv(index_label=False, sep="\t"),
    "spaces between columns": HOMES.to_csv(index_label=False, sep=" ", quoting=2),
    "single quotes": GROUPED.to_csv(index=False, quotechar="'"),
    "backslashes": GROUPED.to_csv(index=False, quoting=3, escapechar="\\"),
    "Mac Roman": CLEAN.encode("mac_roman"),
    "second row of headings": f"{HEADER}\nAnswer,Answer,Answer,Answer\n{BODY}",
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def save_workbook(tmp_path):
    def save_workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return save_workbook


def assert_is_homes(frame):
    data = prepare(frame, "PRICE")
    assert data.y.tolist() == HOMES.price.tolist()
    assert data.X[["area", "change"]].equals(
        HOMES[["area", "change"]].set_axis(data.X.index)
    )
    (towns,) = data.categories
    assert data.X.shape[1] == 4
    for town in set(HOMES.town) - {towns.reference}:
        assert data.X[f"town = {town}"].tolist() == (HOMES.town == town).tolist()


@pytest.mark.parametrize("way", SAVED_AS)
def test_gives_the_clean_table(way, save):
    assert_is_homes(read_table(save(SAVED_AS[way]), target="PRICE"))


def test_finds_the_header_without_a_target_and_numbers_rows_as_in_the_file(save):
    frame = read_table(save(f"Homes\n\n{HEADER}\n\n{BODY}"))
    assert list(frame) == list(HOMES)
    assert frame.index[0] == 5


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Größe m²", "cp1252"),
        ("año", "cp1252"),
        ("prix €", "cp1252"),
        ("długość", "cp1250"),
        ("площадь", "cp1251"),
        ("面積", "cp932"),
        ("εμβαδόν της κατοικίας", "cp1253"),
        ("µg/l at 20 °C", "cp1252"),
        ("Master’s", "cp1252"),
        ("每戶面積與價格", "big5"),
    ],
)
def test_one_foreign_word_among_many_digits(name, encoding, save):
    content = f"{name},y\n" + "1.5,2\n" * 500
    assert list(read_table(save(content.encode(encoding)))) == [name, "y"]


def test_a_value_is_not_mistaken_for_the_name_of_the_target(save):
    assert list(read_table(save(CLEAN), target="Oslo")) == list(HOMES)


def test_an_accent_far_down_the_file(save):
    content = "x,y\n" + "tea,2\n" * 50_000 + "café,3\n"
    assert read_table(save(content.encode("cp1252"))).x.iloc[-1] == "café"


@pytest.mark.parametrize(
    ("content", "message", "option", "x"),
    [
        ("x;y\n1.234;5\n987;6\n", "--decimal", {"decimal": ","}, 1234),
        ("x;y\n1,234;5\n987;6\n", "--decimal", {"decimal": ","}, 1.234),
        ('x,y\n"1,234",5\n987,6\n', "--decimal", {"decimal": "."}, 1234),
        ("x;y\n1,234;5\n1,5;6\n1.5;7\n", "--decimal", {"decimal": "."}, 1234),
        ("x~y\n1~2\n3~4\n", "--separator", {"separator": "~"}, 1),
        ("x,2019,2020\n1,2,3\n4,5,6\n", "--header-row", {"header_row": 1}, 1),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(content, message, option, x, save):
    with pytest.raises(ReportError, match=message):
        read_table(save(content))
    assert read_table(save(content), **option).x.iloc[0] == x


def test_codes_with_an_underscore_are_not_numbers(save):
    table = read_table(save("plot,y\n1_2,3\n1_3,4\n2_1,5\n"))
    assert table["plot"].tolist() == ["1_2", "1_3", "2_1"]
    assert table["y"].tolist() == [3, 4, 5]


def test_other_columns_settle_the_decimal_mark(save):
    frame = read_table(save("x;y\n1.234;5,5\n987;6\n"))
    assert frame.x.tolist() == [1234, 987]
    assert '"x" were taken to separate thousands' in frame.attrs["reading_notes"][-1]
    assert read_table(save("x;y\n1.234;5.5\n987;6\n")).x.tolist() == [1.234, 987]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "it is empty"),
        ("\n \n", {"separator": ","}, "no rows"),
        (HEADER, {}, "no rows"),
        (CLEAN + "Ely,1,5,2,3\n", {}, "Row 32 has 5 cells, but the header has 4"),
        (f'{HEADER}\n"{BODY}', {"separator": ","}, "Row 2 .* quotation mark"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8"),
        (CLEAN, {"encoding": "runes"}, "not known"),
        (CLEAN, {"separator": ",,"}, "one character"),
        (CLEAN, {"decimal": "comma"}, "--decimal must"),
        (CLEAN, {"header_row": 99}, "does not exist"),
        (CLEAN, {"sheet": "A"}, "for workbooks"),
    ],
    ids=range(11),
)
def test_refuses_with_the_cause(content, options, message, save):
    with pytest.raises(ReportError, match=message):
        read_table(save(content), **options)


def test_short_rows_are_padded_and_reported(save):
    frame = read_table(save(CLEAN + "Ely,1\n"))
    assert frame.loc[32].isna().tolist() == [False, False, True, True]
    assert "first row 32" in prepare(frame, "price").notes[0]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits_apply_before_the_rows_are_parsed(limit, save, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(ReportError, match="the limit of 3 "):
        read_table(save(HEADER + "\n" + BODY * 10 + '"never closed'))


def test_workbook_with_a_title_dates_and_numbers_stored_as_text(save_workbook):
    day = datetime.date(2024, 1, 1)
    rows = [[None, t, str(a), c, p, day] for t, a, c, p in HOMES.to_numpy()]
    path = save_workbook(
        About=[["Prices of homes"]],
        Data=[[], [None, "Homes"], [None, *HOMES, "sold"], *rows],
    )
    frame = read_table(path, target="price")
    assert_is_homes(frame)
    assert frame.index[0] == 4


def test_two_possible_sheets(save_workbook):
    path = save_workbook(A=[["x", "y"], [1, 2]], B=[["x", "y"], [3, 4]])
    with pytest.raises(ReportError, match=r'"A", "B". Choose with --sheet'):
        read_table(path, target="y")
    assert read_table(path, sheet="b").x.tolist() == [3]


@pytest.mark.parametrize(
    ("name", "message"), [("t.xlsx", "not xlsx"), ("t.pdf", "save it as CSV")]
)
def test_other_formats(name, message, save):
    with pytest.raises(ReportError, match=message):
        read_table(save(CLEAN, name))


def test_merged_cells_count_in_each_of_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [], [None, "Plots"], [None, "site", "y"]:
        book.active.append(row)
    for k in range(6):
        book.active.append([None, "NS"[k // 3], k])
    for cells in "B2:C2", "B4:B6", "B7:B9":
        book.active.merge_cells(cells)
    book.save(tmp_path / "table.xlsx")
    frame = read_table(tmp_path / "table.xlsx", target="y")
    assert frame.site.to_dict() == dict(zip(range(4, 10), "NNNSSS", strict=True))


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_if_named(save_workbook, state):
    path = save_workbook(A=[["x", "y"], [1, 2]], B=[["x", "y"], [3, 4]])
    book = openpyxl.load_workbook(path)
    book["A"].sheet_state = state
    book.save(path)
    assert read_table(path, target="y").x.tolist() == [3]
    assert read_table(path, sheet="A").x.tolist() == [1]


def test_an_open_document_spreadsheet(tmp_path):
    def cell(value):
        if isinstance(value, str):
            kind = 'office:value-type="string"'
        else:
            kind = f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in [list(HOMES), *HOMES.to_numpy()]
    )
    with zipfile.ZipFile(tmp_path / "table.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Homes">{rows}</table:table>'
        archive.writestr("content.xml", f"<office:body>{table}</office:body>")
    assert_is_homes(read_table(tmp_path / "table.ods", target="price"))


def test_bands_of_money_are_categories_and_need_no_decimal_mark(save):
    bands = np.resize(["$0 - $9,999", "$10,000 - $49,999", "$50,000+"], 30)
    frame = read_table(save(HOMES.assign(pay=bands).to_csv(index=False)))
    assert len(prepare(frame, "price").categories[-1].indicators) == 2


def test_the_decimal_mark_that_is_asked_for_settles_the_matter(save):
    sizes = [f"{k + 1},250" for k in range(28)] + ["1,500 or so"] * 2
    path = save(pd.DataFrame({"size": sizes, "y": range(30)}).to_csv(index=False))
    with pytest.raises(ReportError, match="--decimal"):
        read_table(path)
    assert prepare(read_table(path, decimal="."), "y").X["size"].iloc[0] == 1250
