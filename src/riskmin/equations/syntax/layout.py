"""Take the layout off a display, leaving the tokens of each statement in it."""

from itertools import pairwise

from riskmin.equations.errors import RefusalError
from riskmin.equations.syntax import bars, brackets, rewriting, roles
from riskmin.equations.syntax.tokens import Token, scan

_LAYOUT = ("ROW", "AMP", "QUAD", "STOP")
_INFIX = ("RELATION", "CONNECTIVE", "AND", "OR", "IF", "TIMES")
_WHERE = (r"\text{where", r"\text{with")


def bare_tokens(latex: str) -> list[Token]:
    """Return the tokens of ``latex`` with its reasons gone and its brackets paired."""
    tokens = _without_reasons(rewriting.rewritten(scan(latex)))
    tokens = bars.resolved(_lift_annotations(brackets.brace_arguments(tokens)))
    brackets.require_paired(tokens)
    return _tidy_brackets(roles.by_neighbours(tokens))


def statements(latex: str) -> list[tuple[str, list[Token]]]:
    """Split a display into statements, each with what leads in to it."""
    found: list[list[Token]] = [[]]
    gap: list[Token] = []
    leads: dict[int, str] = {}
    depth, aligned = 0, False
    tokens = bare_tokens(latex)
    words = [token for token in tokens if token.kind in ("IF", "THEN")]
    opening_ifs = [a for a, b in pairwise(words) if b.kind == "THEN"]
    for token in tokens:
        if depth == 0 and (token.kind in _LAYOUT or token.text in (",", ";")):
            gap.append(token)
            aligned |= token.kind == "AMP"
            continue
        if gap and found[-1]:
            if token in opening_ifs:
                found.append([])
            elif _is_list_comma(found[-1], gap, token):
                found[-1].append(gap[0])
            elif _is_opening_condition(found[-1]):
                found[-1].append(gap[0].beside("THEN", ","))
            elif _separates(found[-1], gap, token, aligned):
                found.append([])
        if not found[-1]:
            leads[token.start] = _lead_in(gap)
        if found[-1] or token.kind not in ("CONNECTIVE", "AND"):
            found[-1].append(token)
        depth, gap = depth + brackets.depth_change(token), []
    whole = _attach_ranges([_conditions_last(s) for s in found if s])
    return [(leads.get(min(t.start for t in s), ""), s) for s in whole]


def _lead_in(gap: list[Token]) -> str:
    """Name what ties a statement to the last: "where", or "," for a mere pause."""
    if any(token.text.startswith(_WHERE) for token in gap):
        return "where"
    is_apart = any(token.kind in ("ROW", "STOP") for token in gap)
    return "" if is_apart or not gap else ","


def _without_reasons(tokens: list[Token]) -> list[Token]:
    r"""Drop ``\text{(...)}``, and a reason up to the end of its row.

    A reason is any text after ``&&``, or one that starts as ``\text{since ...}`` does.
    """
    kept: list[Token] = []
    in_reason = False
    for token in tokens:
        if token.kind == "ROW":
            in_reason = False
        elif token.text.startswith(r"\text") and not in_reason:
            recent = [t.text for t in kept[-4:] if t.text not in (r"\quad", "(")]
            is_label = recent[-1:] == ["{"]
            in_reason = recent[-2:] == ["&", "&"] or (
                token.kind == "REASON" and not is_label
            )
            if in_reason and kept and kept[-1].text == "(":
                kept.pop()
        if not in_reason and token.kind != "REMARK":
            kept.append(token)
    return kept


def _lift_annotations(tokens: list[Token]) -> list[Token]:
    r"""Unwrap ``\underbrace`` and its kin. A label in maths becomes a statement."""
    tokens = list(tokens)
    for position in reversed(range(len(tokens))):
        command = tokens[position]
        if command.kind != "ANNOTATION":
            continue
        if [t.kind for t in tokens[position + 1 : position + 2]] != ["LBRACE"]:
            raise RefusalError(f"{command.text} needs braces", command.start)
        end = brackets.closing(tokens, position + 1)
        body, label = tokens[position + 2 : end], []
        script = {r"\underbrace": "_", r"\overbrace": "^"}.get(command.text)
        if [t.text for t in tokens[end + 1 : end + 2]] == [script]:
            start, end = end + 3, brackets.closing(tokens, end + 2)
            label = tokens[start:end]
        tokens[position : end + 1] = body
        if label and label[0].kind != "RELATION":
            in_words = any(t.text.startswith(r"\text") for t in label)
            equals = Token("RELATION", "=", label[0].start, label[0].start)
            label = [] if in_words else [equals, *label]
        if label:
            tokens += [command.beside("STOP", "."), *body, *label]
    return tokens


def _tidy_brackets(tokens: list[Token]) -> list[Token]:
    """Drop the layout inside brackets, but for the rows and columns of a table."""
    kept: list[Token] = []
    opened: list[str] = []
    for token in tokens:
        in_table = bool(opened) and opened[-1] in ("CASES", "MATRIX")
        if in_table and token.kind in ("ROW", "AMP", "END"):
            while kept[-1].text in (",", ";", ".", r"\\"):
                kept.pop()
        elif opened and token.kind in ("ROW", "AMP", "QUAD"):
            continue
        if not (in_table and token.kind == "IF"):
            kept.append(token)
        if brackets.depth_change(token) > 0:
            opened.append(token.kind)
        elif brackets.depth_change(token) < 0:
            opened.pop()
    return kept


def top_level(statement: list[Token]) -> list[str]:
    """Return each token's kind, or "" for one inside brackets."""
    kinds, depth = [], 0
    for token in statement:
        kinds.append(token.kind if depth == 0 else "")
        depth += brackets.depth_change(token)
    return kinds


def _is_list_comma(statement: list[Token], gap: list[Token], after: Token) -> bool:
    """Tell a comma in "for all x, y" or "1, …, n" from one between statements."""
    in_list = "IF" in top_level(statement) or "DOTS" in (
        statement[-1].kind,
        after.kind,
    )
    return in_list and [token.text for token in gap] == [","]


def _is_opening_condition(statement: list[Token]) -> bool:
    return statement[0].kind == "IF" and _end_of_conditions(statement) is None


def _end_of_conditions(statement: list[Token]) -> int | None:
    ends = (
        position
        for position, kind in enumerate(top_level(statement))
        if kind == "THEN" or (kind and statement[position].text == ":")
    )
    return next(ends, None)


def _conditions_last(statement: list[Token]) -> list[Token]:
    r"""Rewrite "if c then s", and ``\forall x: s``, as "s if c"."""
    end = _end_of_conditions(statement)
    if statement[0].kind != "IF" or end is None:
        return statement
    conditions = statement[: end - (statement[end - 1].text == ",")]
    return [t for t in statement[end + 1 :] if t.kind != "THEN"] + conditions


def _separates(
    statement: list[Token], gap: list[Token], after: Token, aligned: bool
) -> bool:
    if after.kind in _INFIX or statement[-1].kind in (*_INFIX, "SIGN"):
        return False
    kinds = [token.kind for token in gap]
    if "STOP" in kinds or "SEPARATOR" in kinds:
        return True
    outer = top_level(statement)
    clause = max((i for i, k in enumerate(outer) if k == "CONNECTIVE"), default=0)
    if "RELATION" not in outer[clause:]:
        return False
    if after.kind == "SIGN":  # in the first column, a sign opens a new left side
        return aligned and kinds[-1] == "ROW"
    return not ("ROW" in kinds and kinds[-1] == "QUAD")


def _attach_ranges(found: list[list[Token]]) -> list[list[Token]]:
    r"""Rewrite a closing ``i = 1, \dots, n`` as ``\forall i \in \{1, \dots, n\}``."""
    attached: list[list[Token]] = []
    for statement in found:
        kinds = top_level(statement)
        if kinds[-1] != "DOTS" and "DOTS" in kinds and "RELATION" in kinds:
            at = max(k for k, kind in enumerate(kinds) if kind == "RELATION")
            is_list = "SEPARATOR" in kinds[at:] and "DOTS" in kinds[at:]
            if is_list and statement[at].text == "=":
                equals = statement[at]
                statement = [
                    *statement[:at],
                    equals._replace(text=r"\in"),
                    equals.beside("LSET", r"\{"),
                    *statement[at + 1 :],
                    statement[-1].beside("RSET", r"\}"),
                ]
                if at == 1 and attached:
                    head = attached.pop()
                    statement = [*head, head[-1].beside("IF", r"\forall"), *statement]
        attached.append(statement)
    return attached
