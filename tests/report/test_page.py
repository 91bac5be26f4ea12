import base64
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from riskmin.report import analyze

COURSE = Path(__file__).parents[2] / "docs" / "course"
NAMES = ["<script>alert(1)</script>", "$x^$", "_a", "体重", '"{{ 7*7 }}&amp;']
KINDS = ["numeric", "exact", "two-valued", "separated", "classes", "count"]
TARGET = '</title><img src="x">'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.text = source, [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data)

    def values(self, *names):
        return [attrs[n] for _, attrs in self.tags for n in names if n in attrs]


def table(kind="numeric"):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(120, 5)), columns=NAMES)
    signal = X.sum(axis=1)
    noisy = signal + rng.normal(size=120)
    y = {
        "numeric": noisy,
        "exact": signal,
        "two-valued": (noisy > 0).map({False: "<b>no", True: "<b>yes"}),
        "separated": signal > 0,
        "classes": pd.cut(noisy, [-99, -1, 1, 99], labels=["<b>a", "<b>b", "<b>c"]),
        "count": rng.poisson(np.exp(X["_a"] ** 2 / 4)),
    }[kind]
    X.iloc[3, 0] = np.nan
    return X.assign(**{TARGET: y, "<b>same": 1, "kind": ["<b>1", "<b>2"] * 60})


@pytest.fixture(scope="module", params=KINDS)
def report(request):
    return analyze(table(request.param), TARGET)


@pytest.fixture(scope="module")
def page(report, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    report.save(path)
    assert [*path.parent.iterdir()] == [path]
    return Page(path.read_text(encoding="utf-8"))


def test_names_stay_text(page):
    assert not {"script", "img", "b"} & {tag for tag, _ in page.tags}
    assert {*NAMES, TARGET} <= {*page.text}


def test_findings_come_first_then_what_was_left_out(report, page):
    text = " ".join("".join(page.text).split())
    claim = report.as_json()["findings"][0]["claim"]
    assert text.index(claim) < text.index(": row 3.") < text.index("“<b>same”")
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_every_reference_stays_in_the_page_and_is_unambiguous(page):
    ids = page.values("id")
    assert len(ids) == len({*ids})
    links = page.values("href", "xlink:href", "src")
    links += re.findall(r"url\((.*?)\)", page.source)
    assert {*links} - {"data:,"} <= {f"#{each}" for each in ids}


def test_every_figure_is_described(page):
    plots = [attrs for _, attrs in page.tags if attrs.get("class") == "plot"]
    assert len(plots) >= 3
    assert all(len(attrs["aria-label"]) > 30 for attrs in plots)


def test_chapters_are_linked_by_their_titles_if_the_site_is_known(report, tmp_path):
    report.save(tmp_path / "linked.html", site="https://example.org/risk/")
    source = (tmp_path / "linked.html").read_text(encoding="utf-8")
    links = re.findall(
        r'href="https://example.org/risk/course/(.*?).html">(.*?)<', source
    )
    assert len(links) == source.count("<cite>") > 5
    for name, title in links:
        assert f"\n# {title}\n" in (COURSE / f"{name}.md").read_text(encoding="utf-8")


def test_nothing_is_folded_away_from_the_printer(page):
    assert "details" not in {tag for tag, _ in page.tags}
    assert "(intercept)" in page.text


def test_a_notebook_gets_the_whole_report_in_markup_that_it_keeps(report, page):
    shown = Page(report._repr_html_())
    assert not {"iframe", "script", "svg", "b", "body"} & {tag for tag, _ in shown.tags}
    words = [
        "".join(each.text).split("Risk Minimization report")[1]
        for each in (shown, page)
    ]
    assert words[0].split() == words[1].split()
    pictures = [address.partition(",")[2] for address in shown.values("src")]
    assert len(pictures) == [tag for tag, _ in page.tags].count("svg")
    assert all(
        ElementTree.fromstring(base64.b64decode(each)).tag.endswith("}svg")
        for each in pictures
    )


def test_a_column_has_one_colour_in_every_path(tmp_path):
    analyze(table(), TARGET).save(tmp_path / "report.html")
    source = (tmp_path / "report.html").read_text(encoding="utf-8")
    ridge, lasso = re.findall(r'<ul class="key">.*?</ul>', source, re.DOTALL)
    assert ridge == lasso
    assert "119 rows and 6 columns" in source


def test_the_text_form_lists_the_findings(report):
    text = " ".join(repr(report).split())
    assert all(each["claim"] in text for each in report.as_json()["findings"])


def test_the_users_matplotlib_settings_neither_change_nor_matter():
    plain = analyze(table("two-valued"), TARGET)._repr_html_()
    with mpl.rc_context({"text.usetex": True, "axes.grid": True}):
        before = mpl.rcParams.copy(), plt.get_fignums()
        assert analyze(table("two-valued"), TARGET)._repr_html_() == plain
        assert (mpl.rcParams.copy(), plt.get_fignums()) == before


def test_a_failed_save_leaves_the_earlier_report(report, tmp_path, monkeypatch):
    path = tmp_path / "report.html"
    path.write_text("earlier")

    def fill_the_disk(self, text, **options):
        self.write_bytes(text[:100].encode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        report.save(path)
    assert path.read_text() == "earlier"
    assert [*tmp_path.iterdir()] == [path]
