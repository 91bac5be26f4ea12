import json

from benchmarks.headline import BULLET, README, RESULTS, headline


def test_the_readme_gives_the_recorded_speeds():
    (written,) = BULLET.findall(README.read_text("utf-8"))
    assert written == headline(json.loads(RESULTS.read_text()))
