"""Words that are known to be harmless beside an answer. A word's plain form stands for all."""

from quizgen.checker.notation import lexicon


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What an explanation is about: the terms of the subject, and the usual props of its questions.
TOPICS = _words(
    "algebra alpha alternative amount ancillary area arrangement arrival asymptotic ball bayes "
    "biased calculation calculator calculus card case cauchy central chebyshev chi clt "
    "coefficient coin column combination complement complete computation concave condition "
    "conditional confidence conjugacy conjugate consistency consistent constant continuity "
    "continuous converge convergence convex convolution correction cost credible criterion "
    "critical curve data decimal deck decrease definite definition degree dependent derivation "
    "derivative determinant df diagonal diagram dice die differentiate digit discrete disjoint "
    "draw efficiency efficient empirical endpoint event exchangeable exclusion exclusive "
    "factorisation factorization failure family finite fisher flip fraction freedom frequency "
    "gain gaussian graph hint histogram hypergeometric hypothesis identity iid inclusion income "
    "increase independence independent indicator inequality integer integral integrate "
    "integration invariance invariant jacobian joint length level lifetime likely limit linear "
    "linearity lognormal loss margin marginal markov memoryless memorylessness method minimal "
    "model moment monotone multinomial normality null observation order outcome outlier "
    "overestimate parallel parameter pareto partition payoff percentile permutation pivot plot "
    "population precision premium price profit property proportion quantile quartile random range "
    "rare ratio reasoning regression reject rejection replacement residual risk roll rv sample "
    "sampling scale series shape sigmoid significance significant simplification simulation skew "
    "slope software space standard standardise standardize stationary subset substitution success "
    "sufficiency sufficient sum symmetric symmetry tail term test time toss transform "
    "transformation tree trial unbiased unbounded uncorrelated underestimate unlikely urn "
    "variable weibull weight working"
)
TOPICS |= lexicon.LAWS | lexicon.STATISTICS | _words("boundary chain process sequence")
TOPICS |= _words(
    "anova bootstrap capture censoring extreme jackknife quota recapture robust strata stratum "
    "superposition thinning"
)
# A name that opens a remark cannot be told by its capital from any other word.
TOPICS |= _words(
    "basu blackwell bonferroni chernoff cramer cramér hoeffding jeffreys jensen lehmann neyman "
    "pearson rao scheffe scheffé slutsky spearman stirling taylor tukey venn wald welch wilcoxon "
    "wilks wilson"
)
TOPICS |= lexicon.NOUNS - _words("answer ans result solution")
TOPICS |= lexicon.SOURCES - _words("question problem exercise part page line")

# Words that say nothing against an answer, and name no topic.
_PLAIN = _words(
    "across adjust agree already altogether am ans answer apply assume attain been begin between "
    "big bit bought calculate cancel check chosen class clear close combine compare compute "
    "confirm contain count cover define derive did different directly distinct do does done drawn "
    "drop easy enough equally equivalent equivalently evaluate even everywhere exact exist expand "
    "fair fairly far few finish first fit fix form formula full general grow had hand happen he "
    "her high his hold how identical identically important include independently into involve "
    "irrelevant know known large last learn lecture left long look lose lost low lower made many "
    "match matter me much mutually nearest neat necessary nice nonnegative nonzero normalise "
    "normalize normally note observe obvious ordinary others own pair pool positive pretty quite "
    "reach regardless repeat replace respectively result run same satisfy second see separate she "
    "shown shrink side simple simplest simplify small sold solution solve state strictly strong "
    "surprisingly taken thank their them these those through tie toward towards tradeoff typical "
    "typically uniformly unique unknown unordered upper us usual usually valid verify very way "
    "weak what while who whole why won work write written"
)
# Kinds of estimate, value or working.
_PLAIN |= _words(
    "analytic direct manual numerical plug predict quick routine serial straightforward tabulate "
    "theoretical"
)
# What the things that a question counts are, or do.
_PLAIN |= _words("arrive attend defective germinate hatch recover respond survive vote win")
_AGAINST = _words("ignore disregard disagree mistake mistaken wrong nope nah try") | {
    word for word in lexicon.ARITHMETIC if word.endswith("ed")
}
KNOWN = (lexicon.GRAMMAR | lexicon.NUMBERS | lexicon.UNITS | TOPICS | _PLAIN) - _AGAINST

# Verbs whose object is an amount, with no change of sign: `a customer waits 12 minutes`.
AMOUNT_VERBS = _words(
    "buy catch collect contain cost draw earn flip inspect interview last make measure "
    "observe order pay play poll receive recruit roll sample see sell spend survey test toss "
    "travel wait weigh win"
)
# Known words that, standing alone, can only be said of the answer.
REMOVALS = _words("cancel drop reject replace")
IRREGULAR_PLURALS = _words(
    "people men women children mice sheep fish dice feet teeth staff aircraft bacteria cattle "
    "deer geese larvae offspring salmon trout"
)
# Terms that can stand for the answer itself, so that a word said of them is said of it.
OWN_WORK = _words(
    "approximation calculation computation derivation estimate number reasoning value working"
)
