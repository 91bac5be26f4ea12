"""Measure the equation checker: its verdicts on a corpus, and on corrupted displays.

It writes docs/reference/checker.json, and fails if a goal is missed.
"""

import json
import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from riskmin.equations.command import course_pages
from riskmin.equations.pages.corruption import Fate, corrupt_page
from verdicts import verdict

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "docs/reference/checker.json"
LEAST_ACCEPTED, LEAST_CAUGHT = 0.95, 0.98


def verdicts_on(pair):
    found = ["pairs"]
    for truth in ("true", "false"):
        said = verdict(pair[truth], pair["setting"])
        found.append(f"{truth} {said if said in ('checked', 'false') else 'open'}")
        if found[-1] not in ("true checked", "false false"):
            print(f"{truth}, and {said}: {pair[truth]}")
    return found


def measure_corpus(pool):
    halves = {}
    for file in sorted(ROOT.glob("tests/equations/corpus/*.toml")):
        pairs = tomllib.loads(file.read_text(encoding="utf-8"))["pair"]
        found = (word for words in pool.map(verdicts_on, pairs) for word in words)
        halves[file.stem] = Counter(sorted(found))
    return halves


def missed_goals(total, corruptions):
    if total["false checked"] or total["true false"]:
        yield "a claim in the corpus has the wrong verdict"
    if total["true checked"] < LEAST_ACCEPTED * total["pairs"]:
        yield f"under {LEAST_ACCEPTED:.0%} of the corpus's true claims are checked"
    if corruptions["caught"] < LEAST_CAUGHT * sum(corruptions.values()):
        yield f"under {LEAST_CAUGHT:.0%} of the corruptions are caught"


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        corpus = measure_corpus(pool)
        fates = sum(pool.map(corrupt_page, course_pages(ROOT)), Counter())
    corruptions = {
        "caught": fates[Fate.VALUE] + fates[Fate.SHAPE],
        "survived": fates[Fate.SURVIVED],
    }
    # The unseen half could be tried for the first time only once, so that entry stays.
    results = json.loads(RESULTS.read_text())
    results |= {"corpus": corpus, "corruptions": corruptions}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results))
    sys.exit("\n".join(missed_goals(sum(corpus.values(), Counter()), corruptions)) or 0)
