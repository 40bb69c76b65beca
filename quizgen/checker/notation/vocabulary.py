"""Every spelling that is read, in tables: plain text, Unicode, LaTeX, R, NumPy and SymPy."""


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, line in table.items() for spelling in line.split()}


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True))
GREEK_NAMES = frozenset(GREEK.values())

TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")
_RECIPROCALS = ("coth", "sech", "csch")
INVERSES = tuple("a" + function for function in (*TRIGONOMETRIC, *_RECIPROCALS))
_OTHER_NAMES = {"csc": "cosec", "csch": "cosech", "cot": "cotan cotg ctg", "coth": "cotanh ctgh"}
_CIRCULAR = {f: f"{f} {_OTHER_NAMES.get(f, '')}" for f in (*TRIGONOMETRIC, *_RECIPROCALS)}
# Well-known functions that are not read. They are never taken for a product of letters.
UNREAD_FUNCTIONS = frozenset(
    {"erf", "erfc", "erfi", "erfinv", "sinc", "cis", "versin", "haversin", "digamma", "trigamma"}
    | {"pdf", "cdf", "pmf", "mgf", "cov", "corr", "det", "trace", "rank", "round", "gcd", "lcm"}
)
# In some countries these are functions. They are not read, but may be products without a bracket.
SHORT_FUNCTIONS = frozenset({"tg", "tgh", "sh", "ch", "th", "cth", "lg", "sen"})

# Words of two or more letters are also read in any letter case.
FUNCTIONS = _spellings(
    {
        **_CIRCULAR,
        **{
            "a" + function: " ".join(
                prefix + word for word in words.split() for prefix in ("a", "ar", "arc", "arg")
            )
            for function, words in _CIRCULAR.items()
        },
        "atan2": "atan2 arctan2",
        "sqrt": "sqrt",
        "cbrt": "cbrt",
        "root": "root",
        "exp": "exp",
        "expm1": "expm1",
        "log": "log ln",
        "log10": "log10",
        "log2": "log2",
        "log1p": "log1p",
        "logit": "logit",
        "expit": "expit",
        "abs": "abs fabs absolute",
        "sign": "sign sgn",
        "floor": "floor",
        "ceil": "ceil ceiling",
        "trunc": "trunc int asinteger",
        "mod": "mod",
        "pow": "pow power",
        "square": "square",
        "div": "frac dfrac tfrac cfrac Rational Fraction",
        "factorial": "factorial fact",
        "binomial": "binomial binom choose comb combin nCr C",
        "perm": "perm nPr P",
        "Gamma": "Gamma gamma",
        "lgamma": "lgamma gammaln loggamma",
        "beta": "B Beta beta",
        "indicator": "indicator I ind",
        "piecewise": "piecewise",
        "ifelse": "ifelse where",
        "min": "min minimum pmin amin",
        "max": "max maximum pmax amax",
        "sum": "sum summation",
        "bigsum": "bigsum Sigma",
        "prod": "prod product",
        "bigprod": "bigprod",
        "mean": "mean avg average",
        "median": "median med",
        "var": "var variance",
        "pvar": "pvar pvariance",
        "sd": "sd stdev",
        "psd": "psd pstdev",
        "std": "std",
        "range": "range",
        "ptp": "ptp",
        "sort": "sort sorted",
        "length": "length len size shape[0]",
        "same": "float float64 float32 int64 int32 Integer Decimal asnumeric",
        "clip": "clip",
        "dot": "dot inner crossprod",
        "hypot": "hypot",
        "norm": "linalgnorm",
        "nonzero": "count_nonzero",
        "all": "all",
        "any": "any",
        "diff": "diff",
        "rep": "rep",
        "c": "c",
        "array": "array asarray ImmutableMatrix ImmutableDenseMatrix list tuple",
        "matrix": "matrix",
        "rbind": "rbind",
        "cbind": "cbind",
        "diag": "diag",
        "eye": "eye identity",
        "transpose": "transpose",
        "set": "set FiniteSet frozenset",
        "Interval": "Interval",
        "open": "Intervalopen",
        "Lopen": "IntervalLopen",
        "Ropen": "IntervalRopen",
        "cup": "Union",
        "cap": "Intersection",
        "and": "And",
        "or": "Or",
        "eq": "Eq",
        "ne": "Ne",
    }
)
FUNCTIONS |= {"arctg": "atan", "arctgh": "atanh"}  # arc and tg, not ar and ctg
# What others spell alike, but NumPy divides by n.
NUMPY = {"var": "pvar", "std": "psd"}
FOLDED_FUNCTIONS = {word.lower(): op for word, op in FUNCTIONS.items() if len(word) > 1}
# Single letters are common names, so they are functions only where a bracket or index follows.
LETTER_FUNCTIONS = frozenset({"B", "C", "I", "P", "c", "beta", "gamma", "Sigma"})

CONSTANTS = _spellings(
    {
        "pi": "pi Pi PI",
        "e": "e E",
        "inf": "inf Inf INF infty infinity Infinity oo",
        "true": "True TRUE true",
        "false": "False FALSE false",
        "empty": "emptyset varnothing EmptySet",
        "reals": "Reals reals",
        "integers": "Integers integers",
        "naturals": "Naturals",
    }
)

KEYWORDS = _spellings(
    {
        "and": "and AND",
        "or": "or OR",
        "not": "not",
        "in": "in",
        "if": "if for when",
        "else": "else otherwise elsewhere",
        "cup": "union cup",
        "cap": "intersect cap",
        "..": "to",
        "*": "times",
        "%": "percent",
    }
)

# Operators, by the one spelling that the parser knows.
OPERATORS = _spellings(
    {
        "*": r"* × · ⋅ ∙ • ∗ ✕ \cdot \times \ast",
        "@": "@ %*%",
        **{sign: sign for sign in ("//", "%/%", "%%")},
        "/": r"/ ÷ ∕ ⁄ \div",
        "-": "- − – — ‐ ‑ ﹣",
        "^": "^ ** ˆ",
        "±": r"± +/- \pm",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant",
        ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant",
        "=": r"= := ≡ \equiv",
        "==": "==",
        "!=": r"!= <> =/= ≠ \ne \neq",
        "≈": r"≈ ≃ ≅ ≐ ~= \approx \simeq \doteq",
        "~": r"~ ∼ \sim → ⟶ ⇒ ⇝ \to \rightarrow \longrightarrow \Rightarrow",
        "∝": r"∝ \propto",
        "and": r"& && ∧ \land \wedge",
        "or": r"∨ \lor \vee",
        "not": r"¬ \neg \lnot",
        "in": r"∈ ∊ %in% \in",
        "notin": r"∉ \notin",
        "cup": r"∪ ⋃ \cup",
        "cap": r"∩ \cap",
        "setminus": r"∖ \setminus \backslash",
        "choose": r"\choose",
        "over": r"\over",
        "...": r"… ⋯ \dots \ldots \cdots \dotsc \dotsb",
        "|": r"| ∣ \mid \vert \lvert \rvert",
        "{": r"{ \{ \lbrace",
        "}": r"} \} \rbrace",
        "(": r"( ⟨ \langle",
        ")": r") ⟩ \rangle",
        "[": r"[ \lbrack",
        "]": r"] \rbrack",
        "⌊": r"⌊ \lfloor",
        "⌋": r"⌋ \rfloor",
        "⌈": r"⌈ \lceil",
        "⌉": r"⌉ \rceil",
        "%": r"% \%",
        "_": r"_ \_",
        ":": r": \colon",
        "'": r"' ′ ’ ⊤ \prime \top \intercal",
        **{sign: sign for sign in "+,;!."},
    }
)

# Symbols and commands that stand for a word.
WORDS = GREEK | _spellings(
    {
        "sqrt": "√",
        "cbrt": "∛",
        "bigsum": r"∑ \sum",
        "bigprod": r"∏ Π \prod \Pi",
        "infty": "∞",
        "emptyset": "∅ Ø ø ⌀",
        "Reals": "ℝ",
        "Integers": "ℤ",
        "Naturals": "ℕ",
        "indicator": "𝟙 𝕀 𝟏",
        "bar": "\u0304 \u0305 ¯",
        "hat": "\u0302",
        "tilde": "\u0303",
        "binom": r"\dbinom \tbinom",
        "mean": r"\bar \overline",
        "theta": r"\vartheta",
        "phi": r"\varphi",
        "epsilon": r"\varepsilon",
        "l": r"\ell",
    }
)

OPENERS = frozenset("([{⌊⌈")
CLOSERS = frozenset(")]}⌋⌉")
