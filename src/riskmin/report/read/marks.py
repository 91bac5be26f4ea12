"""Whether the words among some numbers stand for gaps, or are values like the rest."""

import re
from collections import Counter

import numpy as np

from riskmin.inputs.arrays import Vector
from riskmin.report.limits import FEW_VALUES, MAX_STRAY_SHARE

MAX_MARKS = 3
NOTHING = re.compile(r"none|nil|zero|never|placebo|control", re.IGNORECASE)
NO_ANSWER = re.compile(
    r"know|sure|refus|declin|prefer|skip|miss|absent|blank|pending|\bno[t ]"
    r"|^(\W*|x+|dk|tb[acd]|unk|n\W*[acdkrs]\W*)$",
    re.IGNORECASE,
)


def are_gaps(words: Counter[str], numbers: Vector) -> bool:
    """Tell whether these words merely stand where a number is missing.

    That is so of a few strays, and of a mark that is repeated, such as ``..`` or
    ``<0.5``. But 4+ beside 2 and 3 is a value, and so is a placebo beside three doses.
    """
    marks = [word for word, count in words.most_common() if count > 1]
    values = len(np.unique(numbers)) if marks else 0
    if values > FEW_VALUES:
        marks = marks[:MAX_MARKS]
    elif values > 2:
        usual = len(numbers) / values
        marks = [w for w in marks if not _is_a_value(w, words[w] / usual)][:1]
    else:
        marks = []
    allowed = max(2, MAX_STRAY_SHARE * (words.total() + len(numbers)))
    return words.total() - sum(words[mark] for mark in marks) <= allowed


def _is_a_value(word: str, size: float) -> bool:
    """Judge a word among a few numbers. At ``size`` 1, it is as common as each."""
    if re.search(r"\d", word) or NOTHING.fullmatch(word):
        return True
    return size >= 0.5 and not NO_ANSWER.search(word)
