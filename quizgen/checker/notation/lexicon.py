"""The classes of English words that the grammar of a line knows. Any other word is a plain noun."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONCLUSIONS = _words("so hence therefore thus => thefore therfore")
REASONS = _words("since because where bc b/c cause cuz becuase using via due assuming given")
# These open a reason only where a word follows: `by symmetry`, but not `by 2`.
PREPOSITIONS = _words("as by from for with without at after under in on of to per according")
SUBORDINATORS = REASONS | PREPOSITIONS | _words("if when once let")
LINKS = _words("= ≈ ~ ∝ :")
STOPS = _words(", ; . -")

# Verbs that say what something is, and verbs that say what a step of the working yields.
COPULAS = LINKS | _words(
    "is are was were be being it's its that's thats there's theres they're "
    "equals equal has have takes take "
    "follows follow lies lie falls ranges "
    "runs spans extends becomes remains stays converges tends goes occurs"
)
RESULTS = _words(
    "gives give gave giving get gets got getting obtain obtained obtains yields yield yielding "
    "find finds found leaves leaving comes came works simplifies reduces evaluates leads results "
    "need needs require requires expect expects use used choose chose pick picked select say says "
    "calculated computed conclude estimate returns produces makes round rounds rounded rounding "
    "think believe go going arrive end ended shows implies means suggests want try"
)
VERBS = COPULAS | RESULTS
ROUGHLY = _words("about approx approximately approximate roughly around circa ca")
# What may stand between the verb and the answer.
FILLERS = ROUGHLY | _words(
    "the a an my our your this that it we i you there they just simply exactly precisely still "
    "only also then now again clearly obviously definitely indeed always finally overall here "
    "will would must should can i'd we'd i'll we'll we've i've to out up down by as at with in "
    "on given distributed proportional asymptotically final correct true right ok okay well yes "
    "attained achieved maximized maximised minimized minimised estimated expected required "
    "needed possible following namely i.e ie which like"
)
# What may end the lead-in to a set or an interval.
SELECTORS = _words("any all every each for if iff when whenever where such both within of set")
# Names for the thing asked, which may stand before it with no verb.
NOUNS = _words(
    "answer ans result solution value values probability prob chance mean average variance sd se "
    "deviation error expectation estimate estimator statistic statistics mle mom umvue mse bias "
    "stat "
    "information bound crlb interval ci region pair vector matrix density pdf pmf cdf mgf kernel "
    "likelihood posterior prior distribution correlation covariance p-value power size total "
    "law median mode modes rate score z-score number count support function option options choice "
    "choices letter letters statement statements point points"
)

# What a number may cite: `table 3`.
SOURCES = _words(
    "table theorem lemma equation eq formula lecture section chapter page slide example rule part "
    "step question problem exercise row line"
)

LAWS = _words("normal binomial poisson gamma beta exponential uniform geometric bernoulli")
STATISTICS = _words("min minimum max maximum largest smallest sum total product mean median")

HEDGES = _words(
    "maybe perhaps possibly probably might either guess guessing unsure sure idk dunno unless "
    "alternatively alternative otherwise depending depends possibility oops kidding vs versus "
    "doubt ? sorry typo"
)
MODALS = _words("may could")
DENIALS = _words(
    "not no never neither nor cannot cant isnt arent doesnt dont wont wrong incorrect false "
    "mistake mistaken except excluding unlike outside anything nothing nowhere impossible hardly "
    "fail fails accept retain diverges diverge infinite undefined rather instead nope nah "
    "excluded exclusive omitted ignore disregard disagree acceptance keep nobody refuse seldom "
    "loses lacks blows explodes"
)
CONTRASTS = _words("or but however although though else actually together along alongside")
BOUNDS = _words(
    "least most more less fewer greater larger smaller bigger higher than above below over "
    "exceeds exceed beyond almost nearly too tops onwards upwards"
)
ARITHMETIC = _words(
    "half halved halve twice thrice double doubled triple tripled quadruple squared square cubed "
    "cube root sqrt rooted inverse inverted invert reciprocal negative negated negate minus plus "
    "times divided divide multiplied multiply add added subtract subtracted complement opposite "
    "log ln logarithm logged exp exponentiated factorial transposed transpose absolute flipped "
    "reversed scaled shifted truncated raised"
)
SCALES = _words(
    "percent percents percentage pct cent permille hundred hundreds thousand thousands million "
    "millions billion billions trillion dozen dozens grand lakh crore halves third thirds quarter "
    "quarters fourths fifth fifths sixth sixths sevenths eighths ninths tenth tenths hundredths "
    "tens thousandths millionths recurring repeating odds"
)
NUMBERS = _words("zero one two three four five six seven eight nine ten eleven twelve twenty")
UNITS = _words(
    "ms millisecond sec second min minute hr hour day week wk month year yr decade mm cm km meter "
    "metre centimeter centimetre millimeter millimetre kilometer kilometre inch inches foot feet "
    "ft yard mile mg kg gram kilogram kilo milligram lb pound oz ounce ton tonne ml liter litre "
    "gallon dollar cent euro usd pence degree radian celsius fahrenheit kelvin mph volt watt"
)
CHANGES = ARITHMETIC | SCALES | BOUNDS
DOUBTS = HEDGES | MODALS | DENIALS | CONTRASTS | CHANGES
GRAMMAR = CONCLUSIONS | SUBORDINATORS | VERBS | FILLERS | SELECTORS | DOUBTS | {"and"}

# Terms of the subject in which one of those words changes nothing.
TERMS = re.compile(
    r"\b(?:(?:root )?mean squared?|squared (?:error|loss|bias)|absolute (?:error|loss)"
    r"|least squares?|chi squared?|log likelihood|half (?:life|width)|most (?:powerful|likely)"
    r"|negative binomial|inverse (?:gamma|transform|cdf|fisher|information)|complement rule"
    r"|degrees? of freedom|factorial moments?|(?:second|third) (?:moment|derivative)"
    r"|false (?:positive|negative|alarm)|of times|(?:waiting|arrival) times|\d+ percent"
    r"|mutually exclusive)\b"
)
# After one of these, the subject describes an event: `the chance of at least one six`.
EVENTS = _words("probability prob chance chances number proportion ways time size")


def is_unit(word: str) -> bool:
    return word in UNITS or word.removesuffix("s") in UNITS


def plain(word: str) -> str:
    """A word as the classes hold it."""
    word = word.lower().replace("’", "'")
    return "not" if word.endswith("n't") else word
