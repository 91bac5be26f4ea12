"""How often the report's conclusions are wrong, into docs/reference/error-rates.json.

Words on the command line choose the kinds whose names hold them; nothing is then saved.
"""

import json
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
from table_kinds import KINDS

from riskmin.report import analyze
from riskmin.report.analysis.identifiers import without_identifiers
from riskmin.report.analysis.inference import infer
from riskmin.report.table.prepare import prepare

RECORD = Path(__file__).parents[2] / "docs" / "reference" / "error-rates.json"
# Enough unrelated tables that a test which errs 5% of the time stays within 8% in every
# kind, in over 95% of runs. With 200, chance alone would fail two runs in three.
TABLES, RELATED_TABLES = 600, 300
# Whole reports need cross-validation, and so take some twenty times as long.
REPORTS = 50
LONG = 300


def tables(name, related, count):
    """Yield the same tables on every run, and different ones for each kind."""
    kind = KINDS[name]
    for k in range(count):
        rng = np.random.default_rng([zlib.crc32(name.encode()), related, k])
        yield kind.make(rng, related * kind.effect)


def judge(table):
    """Return whether a relation is found, and whether each interval given covers."""
    data = without_identifiers(prepare(table.frame, "y"))
    found, truth = infer(data), table.weights
    if truth.shape[-1] > len(data.terms):  # a column was left out
        truth = truth[table.frame.columns.get_indexer(data.features)]
    if truth.ndim == 2:
        truth = np.array([truth[k] - truth[b] for k, b in found.kind.pairs(found.y)])
    model = table.model or found.kind.plain
    if model not in found.effects:  # counts that happen to be all 0 or 1
        return found.relation.found, np.full((1, 1), np.nan)
    ends = found.effects[model].intervals
    low, high = ends[..., 0], ends[..., 1]
    covers = np.where(np.isnan(low), np.nan, (low <= truth) & (truth <= high))
    return found.relation.found, covers


def share(values):
    known = [value for value in values if not np.isnan(value)]
    return round(float(np.mean(known)), 4) if known else None


def textbook_finds(made):
    return share([table.textbook() <= 0.05 for table in made if table.textbook])


def measure(name, count, related_count):
    """Measure one kind. Coverage is that of the first column, which has an effect."""
    unrelated = list(tables(name, False, count))
    related = list(tables(name, True, related_count))
    alarms, null_covers = zip(*map(judge, unrelated), strict=True)
    found, covers = zip(*map(judge, related), strict=True)
    return {
        "false_alarms": share(alarms),
        "textbook_false_alarms": textbook_finds(unrelated),
        "power": share(found),
        "textbook_power": textbook_finds(related),
        "coverage": share(np.concatenate([each[:, 0] for each in covers])),
        "null_coverage": share(np.concatenate([each.ravel() for each in null_covers])),
    }


def past_and_future(frame):
    """Cut off the last tenth of a series' times."""
    times = frame.get("date", frame.get("year", frame.index.to_series()))
    if "Jahr" in frame:
        times = frame[["Jahr", "Monat", "Tag"]] @ [10_000, 100, 1]
    is_past = times.rank(method="dense", pct=True) <= 0.9
    return frame[is_past], frame[~is_past]


def whole_reports(name, count):
    """Report on one table, and predict the next; or a series' own future."""
    definite, covered = [], []
    made = list(tables(name, True, count + 1))
    for table, following in pairwise(made):
        is_long = len(table.frame) >= LONG
        if not is_long and table.frame["y"].nunique() <= 2:
            continue
        old, new = table.frame, following.frame
        if table.is_series:
            old, new = past_and_future(old)
        else:  # another table has other patients, whatever their numbers
            ids = new.filter(regex="_id$|maus|cage")
            new = new.assign(**ids + 10 * len(old))
        report = analyze(old, "y")
        claims = {f["topic"]: f["claim"] for f in report.as_json()["findings"]}
        if is_long:
            definite.append("unclear" not in claims["more_rows"])
        guesses = report.predict(new).dropna()
        if "low" in guesses:
            y = new["y"][guesses.index]
            covered.append(y.between(guesses["low"], guesses["high"]).mean())
    return {
        "definite_on_more_rows": share(definite),
        "prediction_coverage": share(covered),
    }


def all_rates(name):
    return measure(name, TABLES, RELATED_TABLES) | whole_reports(name, REPORTS)


def main(words):
    names = [k for k in KINDS if any(w.lower() in k.lower() for w in words or [""])]
    results = {}
    with ProcessPoolExecutor() as pool:
        for name, rates in zip(names, pool.map(all_rates, names), strict=True):
            results[name] = rates
            print(name, *rates.values(), sep="  ", flush=True)
    if not words:
        record = {
            "tables": TABLES,
            "related_tables": RELATED_TABLES,
            "reports": REPORTS,
            "long": LONG,
            "kinds": results,
        }
        text = json.dumps(record, indent=1, ensure_ascii=False)
        RECORD.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
