"""Limits on one answer. They count work, not seconds, so a verdict is the same on any machine."""

LENGTH = 4000  # characters
NESTING = 40  # brackets, signs or powers inside one another
DEPTH = 120  # levels of the tree, which a long product also uses up
READINGS = 24  # ways to read an ambiguous text
CHAIN = 8  # members of a = b = c
EXPONENT = 100_000  # a constant lies between 10^-EXPONENT and 10^EXPONENT
FACTORIAL = 10**7  # argument of a factorial, binomial coefficient or Gamma function
STEPS = 40_000  # operations in one evaluation, sums written out
MEMBERS = 24  # members of a sufficient statistic
SEARCH = 40_000_000  # operations times samples, in the search for two that refute a statistic
SYMBOLIC_SIZE = 300  # nodes of a tree that SymPy is asked about
SYMBOLIC_STEPS = 1_500_000  # lines of Python that SymPy may run for one tree
BLANKS = 60  # blanks of a table
ENTRIES = 400  # entries of a matrix
PIECES = 200  # words and formulas in the clause that holds the answer
STRETCHES = 80  # stretches of that clause that are tried as the answer
