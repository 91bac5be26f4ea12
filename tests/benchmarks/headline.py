"""The README's sentence on speed, written from the recorded figures."""

import re
import textwrap
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "docs" / "reference" / "speed.json"
README = ROOT / "README.md"
BULLET = re.compile(r"^- \*\*Speed\.\*\*.*\n(?:  .*\n)*", re.MULTILINE)
# These have goals too, but are not fits that a peer makes to the same accuracy.
NOT_FITS = {"bias_variance", "import_time", "logistic_cv_defaults"}


def headline(results):
    ratios = [
        case["entries"][case["rivals"]["one"]]["one"]
        / case["entries"]["riskmin"]["one"]
        for name, case in results["cases"].items()
        if case["goal"] and name.split("/")[0] not in NOT_FITS
    ]
    least, middle, most = (f"{float(f'{f(ratios):.2g}'):g}" for f in (min, median, max))
    sentence = (
        f"- **Speed.** On {len(ratios)} benchmarks, from 200 × 10 to 100,000 × 50 and "
        f"500 × 5,000, the fits are {least} to {most} times as fast as the fastest "
        f"peer at equal accuracy, with a median of {middle}. "
        "[Speed](docs/reference/speed.md) lists every case that a peer wins."
    )
    return textwrap.fill(sentence, 90, subsequent_indent="  ") + "\n"


def update_readme(results):
    README.write_text(BULLET.sub(headline(results), README.read_text("utf-8")), "utf-8")
