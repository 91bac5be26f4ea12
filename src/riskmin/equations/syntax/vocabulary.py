"""Every command and word of the language: its kind of token and standard spelling."""

GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa "
    "lambda mu nu xi pi rho varrho sigma tau upsilon phi varphi chi psi omega Gamma "
    "Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell imath jmath"
)

_KINDS = {
    "NAME": " ".join(f"\\{name}" for name in GREEK.split()) + r" \infty",
    "OPERATOR": (
        r"\sum \prod \int \lim \nabla \partial \min \max \arg\min \arg\max "
        r"\exp \log \sin \cos \tanh "
        r"\cosh \sinh \tan \arctan \det \Pr \mathbb{E} \mathbb{1}"
    ),
    "RELATION": (
        r"= := =: \equiv \ne < \le > \ge \in \notin \succ \succeq \prec \preceq "
        r"\propto \approx \to \downarrow \uparrow \sim"
    ),
    "CONNECTIVE": r"\iff \implies \impliedby",
    "AND": r"\land",
    "OR": r"\lor",
    "SIGN": "+ -",
    "TIMES": r"\cdot \times / \odot",
    "SEPARATOR": r", ; : \mid",
    "MARK": r"\top \star \dagger",
    "OPEN": "( [",
    "CLOSE": ") ]",
    "LFENCE": r"\lvert \lVert \lfloor \lceil \langle",
    "RFENCE": r"\rvert \rVert \rfloor \rceil \rangle",
    "BAR": r"| \|",
    "FRACTION": r"\frac \binom",
    "ANNOTATION": r"\underbrace \overbrace \boxed",
    "REWRITTEN": r"\underset \overset \mathop \substack \choose \over \arg",
    "SQRT": r"\sqrt",
    "DOTS": r"\dots",
    "LBRACE": "{",
    "RBRACE": "}",
    "LSET": r"\{",
    "RSET": r"\}",
    "SUB": "_",
    "SUP": "^",
    "PRIME": "'",
    "BANG": "!",
    "AMP": "&",
    "QUAD": r"\quad",
    "STOP": ".",
    "IF": r"\forall",
}
KINDS = {text: kind for kind, texts in _KINDS.items() for text in texts.split()}

_SYNONYMS = {
    ":=": r"\coloneqq \triangleq \doteq ≔",
    "=:": r"\eqqcolon",
    r"\ne": r"\neq \not= ≠",
    r"\le": r"\leq \leqslant \leqq <= ≤",
    r"\ge": r"\geq \geqslant \geqq >= ≥",
    r"\in": "∈",
    r"\notin": r"\not\in",
    r"\succeq": r"\succcurlyeq",
    r"\preceq": r"\preccurlyeq",
    "<": r"\lt",
    ">": r"\gt",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\downarrow": r"\searrow",
    r"\uparrow": r"\nearrow",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\impliedby": r"\Leftarrow \Longleftarrow",
    r"\land": r"\cap",
    r"\lor": r"\cup",
    "-": "−",
    "/": r"\div",
    r"\cdot": "·",
    r"\times": "×",
    r"\odot": r"\circ",
    r"\top": r"\intercal \mathsf{T} ᵀ",
    "'": r"\prime",
    r"\star": r"* \ast",
    r"\infty": "∞",
    r"\nabla": "∇",
    r"\partial": "∂",
    r"\overset": r"\stackrel",
    r"\frac": r"\tfrac \dfrac \cfrac",
    r"\binom": r"\tbinom \dbinom",
    r"\dots": r"\ldots \cdots \dotsc \dotsb ... …",
    r"\quad": r"\qquad",
    r"\log": r"\ln",
    r"\min": r"\inf",
    r"\max": r"\sup",
    r"\arg\min": r"\argmin",
    r"\arg\max": r"\argmax",
    r"\Pr": r"\mathbb{P}",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "|": r"\vert",
    r"\|": r"\Vert \parallel ‖",
    ":": r"\colon",
}
STANDARD = {other: text for text, all_ in _SYNONYMS.items() for other in all_.split()}

# What may stand inside \operatorname{...}. Any other word there is a name.
FUNCTION_WORDS = {"tr", "diag", "rank", "sign", "erf", "median", "Var", "Cov"}

_KEYWORDS = {
    "IF": (
        "if, for, when, whenever, for all, for every, for each, for any, provided, "
        "provided that"
    ),
    "THEN": "then",
    "STOP": "where, with, so, so that, hence, thus, therefore, that is, while, but",
    "OTHERWISE": "otherwise, else, elsewhere, o.w",
    "AND": "and",
    "OR": "or",
}
KEYWORDS = {word: kind for kind, all_ in _KEYWORDS.items() for word in all_.split(", ")}

# Words that stand for a command, whatever is declared.
COMMAND_WORDS = {
    "T": r"\top",
    "arg": r"\arg",
    "argmin": r"\arg\min",
    "argmax": r"\arg\max",
    "min": r"\min",
    "max": r"\max",
    "iff": r"\iff",
    "ifandonlyif": r"\iff",
}
# Text that starts so is a reason for the step, and runs to the end of its row.
REASON_WORDS = ("by", "since", "because", "using", "as", "from")

LAYOUT_ENVIRONMENTS = {
    *("aligned", "gathered", "split"),
    *("align", "equation", "gather", "multline", "eqnarray"),
}
TABLE_ENVIRONMENTS = {"cases", "dcases", "matrix", "bmatrix", "pmatrix", "array"}

# What to write in place of a command that the language lacks.
ADVICE = {
    r"\pm": "write the two cases as two statements",
    r"\mp": "write the two cases as two statements",
    r"\vdots": "give the entries by a formula, as in A_{jk} := …",
    r"\ddots": r"write \operatorname{diag}(a_1, \dots, a_n)",
    r"\wedge": r"write \land for conditions, or \min for numbers",
    r"\vee": r"write \lor for conditions, or \max for numbers",
    r"\begin{vmatrix}": r"write \det \begin{pmatrix} … \end{pmatrix}",
    r"\leftarrow": "write the update as a definition: w' := …",
    r"\perp": r"write u^\top v = 0",
    r"\not": "write the opposite relation",
    r"\otimes": r"write u v^\top, or give the entries by a formula",
    r"\iint": r"write \int twice",
}
