"""One table of model-labelled answers for the rules of docs/checker.md.

Under each key, a line gives a verdict or a reason code, and the answers that must get it.
"""
# ruff: noqa: E501

import json
import pickle
import re

import pytest
from math_core import LatexToMathML

from quizgen.checker import (
    Choice,
    Distribution,
    Expression,
    Matrix,
    MinimalSufficient,
    MultiChoice,
    Number,
    Proportional,
    Set,
    Statistic,
    from_data,
)

TN = {"theta": "positive", "n": "count"}
X = {"x": "real"}
POSITIVE = {"X": "sample:positive", "theta": "positive"}
REAL = {"X": "sample:real", "theta": "real"}
OPTIONS = {"mean": "The mean", "median": "The median", "mode": "The mode", "max": "$X_{(n)}$"}

TABLE = [
    (Number("243/3125"), r"""
        correct: 0.07776 ¦ 0.0778 ¦ .0778. ¦ 7.78% ¦ 7,78 % ¦ 0,0778 ¦ 0.6**5 ¦ (3/5)⁵ ¦ 7.776e-2
        correct: np.float64(0.07776) ¦ [1] 0.07776 ¦ α = 0.0778 ¦ P(X = 0) = 0.6^5 ≈ 0.0778
        correct: \boxed{0.0778} ¦ **0.0778** ¦ `0.0778` ¦ 7.78 x 10^-2 ¦ 7.78\times10^{-2} ¦ about 0.0778
        correct: p-value = 0.0778 ¦ Size: 0.0778 ¦ \dfrac{243}{3125} ¦ {243 \over 3125} ¦ 0{,}0778
        correct: Fraction(243, 3125) ¦ \(0.0778\) ¦ 7.776\% ¦ ~0.0778 ¦ β(0.4) = .07776 ¦ 243/3,125
        correct: \sum_{x=0}^{0} \binom{5}{x} 0.4^x 0.6^{5-x} ¦ The answer is 0.0778.
        rounded: 0.078 ¦ 0.08 ¦ 0.077 ¦ 0.6^5 = 0.078 ¦ 7.8%
        complement: 0.922
        percent: 7.776
        wrong_sign: -0.07776
        incorrect: 0.6^4 = 0.0778 ¦ 0.1 ¦ 0 ¦ inf
        invalid: dbinom(0,5,0.4) ¦ qnorm(0.9) ¦ 0.0778 or 0.5 ¦ 0.0778, 0.5 ¦ sqrt(-1) ¦ log(0) ¦ 1 2
        invalid: 0.0778 = ¦ x ¦ ? ¦ (-1)! ¦ < 0.08 ¦ 0.0778 ± 0.1 ¦ 0/0
    """),
    (Number(2598960, integer=True), r"""
        correct: 52C5 ¦ 52 choose 5 ¦ {52 \choose 5} ¦ math.comb(52, 5) ¦ ₅₂C₅ ¦ 2 598 960 ¦ 52P5/5!
        correct: gamma(53)/gamma(6)/gamma(48) ¦ 2.59896e6 ¦ nCr(52,5) ¦ {}_{52}C_{5} ¦ 2\,598\,960
        incorrect: 2598961 ¦ 2.6e6 ¦ C(52,4) = 2598960
    """),
    (Number(1234, integer=True), "correct: 1,234 ¦ N = 1,234 ¦ \\hat{N} = 1234 ¦ N̂=1234"),
    (Number(1234), "ambiguous: 1,234\ncorrect: 1,234.0 ¦ 1234,0\nrounded: 1230"),
    (Number(7), "correct: ceil(0.07*100) ¦ median(c(1,7,9)) ¦ Max(7, 2) ¦ Abs(-7) ¦ ⌊7.9⌋ ¦ log_2(128)"
        " ¦ log(128, 2) ¦ \\sqrt[3]{343} ¦ 14 sin(pi/6) ¦ 7tan(π/4) ¦ var(c(1,2,6))"),
    (Number("7/2"), "invalid: 3½ ¦ 3 1/2 ¦ 3\\frac{1}{2}"),
    (Number("2^-1101"), "correct: 0.5^1101 ¦ 1/2^1101\nincorrect: 0 ¦ 2^-1100"),
    (Number("1 - 2^-200"), "different: 2/2\nrounded: 1\ncorrect: (2^200-1)/2^200"),
    (Number("factorial(60)", integer=True), "correct: 60*59!\nincorrect: 60! + 1"),
    (Number(0.1353352832366127), "correct: exp(-2) ¦ 0.135 ¦ math.e**-2 ¦ E**-2"),
    (Number("0.999895", probability=True), "correct: 0.999895 ¦ 1 - 1.05e-4\nrounded: 1 ¦ 0.9999"),
    (Number(12, unit="cm"), "correct: 12 cm ¦ 12cm. ¦ 12\\text{ cm}\ninvalid: 12 kg"),
    (Number("2.326348", also=["2.33"], rtol=1e-4), "correct: 2.33 ¦ 2.326\nincorrect: 2.4"),
    (Number(10, without=["binomial"]), "correct: 10\nform: C(5,2)"),
    (Number("oo"), "correct: inf ¦ ∞ ¦ \\infty ¦ infinity\nincorrect: 5 ¦ -inf\ninvalid: 1/0"),
    (Expression("theta^2/n", TN), r"""
        correct: θ²/n ¦ 𝜃²/𝑛 ¦ theta^2/n. ¦ \theta^2 n^{-1} ¦ Var(θ̂) = θ²/n ¦ pow(theta,2)/n
        correct: \mathrm{Var}(\hat\theta)=\frac{\theta^2}n ¦ R(theta, delta) = theta^2/n
        correct: MSE = Var = theta^2/n ¦ theta^2/n = theta*theta/n ¦ sigma^2 = theta^2/n
        correct: L(n)/L(n-1) = theta^2/n ¦ E[(X-θ)^2] = θ^2/n ¦ \frac1n\theta^2 ¦ theta = theta^2/n
        incorrect: theta/n = theta^2/n ¦ theta^2/n = theta/n ¦ n(n+1) = theta^2/n
        incorrect: sqrt(n) = theta^2/n ¦ theta^2/n + 1e-20 ¦ theta^2/min(n, 5000)
        n_for_n_minus_1: theta^2/(n-1)
        factor_n: theta^2
        wrong_sign: -theta^2/n
        constant_factor: 2theta^2/n
        constant_term: theta^2/n + 1
        reciprocal: n/theta^2
        undefined: theta^2 (n-2)/(n(n-2)) ¦ theta^2/n + 0*sqrt(theta-1)
        unknown_name: Theta^2/n ¦ theta^2/N ¦ theta2/n ¦ i*theta ¦ E(theta)
        invalid: theta/0 ¦ theta^2/n, theta ¦ theta^ ¦ theta^2/n) ¦ theta > n
    """),
    (Expression("theta/3", TN), "rounded: 0.333*theta ¦ 0.33theta\nconstant_factor: 0.5theta ¦ 0.35 theta"),
    (Expression("log(2*x)", {"x": "positive"}), "ambiguous: ln 2x\ncorrect: ln 2 + ln x ¦ \\ln(2x)"),
    (Expression("exp(-2*lambda)", {"lambda": "positive"}), r"""
        ambiguous: e^-2lambda ¦ e^-2 λ
        correct: np.exp(-2*lamda) ¦ math.exp(-2*lam) ¦ e^{-2λ} ¦ exp(-2*lambda_) ¦ \exp\{-2\lambda\}
    """),
    (Expression("p^2*q", {"p": "unit"}, let={"q": "1-p"}), "correct: p^2q ¦ p²(1−p) ¦ qpp\nincorrect: pq^2"),
    (Expression("m*n/N", {"N": "count"}, let={"m": 12, "n": 5}), "correct: 60/N ¦ mn/N ¦ 12n/N"),
    (Expression("abs(N-m)", {"N": "count", "m": "count"}, where=["N > m"]), "correct: N-m"),
    (Expression("binomial(n,k)", {"n": "count", "k": "count"}), "correct: n!/(k!(n-k)!) ¦ nCk ¦ C(n,n-k)"),
    (Expression("n*(n+1)/2", TN), "correct: \\sum_{i=1}^n i ¦ 1+2+...+n ¦ Sum(k, (k, 1, n))"),
    (Expression("sin(2*x)", X), "correct: 2 sin x cos x ¦ 2tan(x)/(1+tan(x)^2) ¦ 2\\sin(x)\\cos(x)\nincorrect: 2sin(x)"),
    (Expression("1", X), "correct: sin^2 x + cos^2 x ¦ cosh(x)^2 - sinh(x)^2 ¦ sec(x)^2 - tan(x)^2"
        "\nincorrect: sign(x) ¦ I(x < 1e7) ¦ I(|x-3| > 0.0001) ¦ I((x-700)^2 > 1e-6) ¦ 1 + I(2<x<2.001)"),
    (Expression("0", X), "correct: (x+1)^2 - x^2 - 2x - 1 ¦ log(exp(x)) - x\nincorrect: exp(-x^2-900)"),
    (Expression("x", X), "incorrect: sqrt(x^2) ¦ exp(log(x)) ¦ min(x, 10^6) ¦ sqrt((x+90000)^2) - 90000"
        " ¦ atan(tan(x))\ncorrect: cbrt(x^3) ¦ logit(expit(x)) ¦ asinh(sinh(x))"),
    (Expression("max(x,0)", X), r"""
        correct: Piecewise((x, x > 0), (0, True)) ¦ ifelse(x>0, x, 0) ¦ x if x > 0 else 0 ¦ x*(x>0)
        correct: \begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}
        correct: x \mathbb{1}\{x>0\} ¦ x 1_{x>0} ¦ x I_{(0,\infty)}(x) ¦ sqrt(x)^2*I(x>0) ¦ x·𝟙(x ≥ 0)
        correct: x if x > 0, 0 otherwise ¦ \begin{cases} x, & x > 0, \\ 0, & x \le 0. \end{cases}
    """),
    (Expression("xbar - mu_0", {"xbar": "real", "mu_0": "real"}),
        "correct: x̄ − μ₀ ¦ \\bar{x}-\\mu_{0} ¦ x_bar - mu0 ¦ \\overline x - μ0 ¦ x-bar - mu_0 ¦ \\bar x-\\mu_0"),
    (Statistic("sum((X-mean(X))^2)/(n-1)"), r"""
        correct: var(x) ¦ np.var(X, ddof=1) ¦ sd(X)^2 ¦ s^2 ¦ sum((x_i - x_bar)^2)/(n-1) ¦ S_n^2
        correct: \frac{1}{n-1}\sum_{i=1}^n (X_i-\bar X)^2 ¦ Σ(xᵢ − x̄)²/(n−1) ¦ n/(n-1)*np.var(X)
        correct: ((X - X.mean())**2).sum()/(len(X)-1) ¦ \sum_{i<j}(X_i-X_j)^2/(n(n-1)) ¦ S^2 = var(X)
        correct: (\sum X_i^2 - (\sum X_i)^2/n)/(n-1) ¦ \frac{n}{n-1}(\overline{X^2}-\bar{X}_n^2)
        correct: sum_i=1^n (Xi - Xbar)^2/(n-1) ¦ (X_1^2+...+X_n^2 - nX̄²)/(n-1)
        ambiguous: sum(X_i-Xbar)^2/(n-1)
        n_for_n_minus_1: np.var(X)
        free_index: (X_i - Xbar)^2/(n-1) ¦ X
    """),
    (Statistic("sum(X)^2"), "correct: sum(X_i)^2\nincorrect: \\sum X_i^2 ¦ sum(X)^2*min(n,30)/n"),
    (Statistic("min(X)"), "correct: X_(1) ¦ X₍₁₎ ¦ X(1) ¦ X_{1:n} ¦ min{X_1,…,X_n} ¦ \\min_{1\\le i\\le n} X_i"
        " ¦ X_min ¦ -max(-X) ¦ sort(X)[1]\nincorrect: X_1 ¦ X[1] ¦ min(X_1, X_2) ¦ X_(2)"),
    (Statistic("prod(X)", POSITIVE), "correct: X_1 X_2 \\cdots X_n ¦ X_1*...*X_n ¦ ∏ X_i ¦ Π x_i ¦ np.prod(x)"),
    (Statistic("mean(X)", n=5), "correct: sum(x)/5 ¦ (X1+X2+X3+X4+X5)/n ¦ \\frac15\\sum_{i=1}^5 X_i\nincorrect: sum(X)/4"),
    (Statistic("mean(X)", {"X": "sample:binary"}), "correct: mean(X^2) ¦ sum(X==1)/n ¦ mean(I(X_i > 0))"),
    (Statistic("T/n", let={"T": "sum(X)"}), "correct: Xbar ¦ T/n\nincorrect: T"),
    (Statistic("max(a, mean(X))", {"X": "sample:real", "a": "real"}), "correct: max{Xbar, a}\nincorrect: Xbar ¦ max(X)"),
    (Statistic("mean(X)-mean(Y)", {"X": "sample:real", "Y": "sample:real"}), "correct: mean(X_i - Y_i) ¦ x̄ - ȳ"),
    (MinimalSufficient("(sum(X))", REAL), """
        correct: exp(sum(X))/(1+exp(sum(X))) ¦ (Xbar, n) ¦ sum(X) + sum(X)^3 ¦ (sum(X)^2, sign(sum(X)))
        correct: T(X) = ΣXi ¦ sum(X) + theta - theta ¦ sum(X)*abs(sum(X)) ¦ c(sum(X), mean(X)) ¦ (n-1)Xbar
        correct: sum(X) + sin(sum(X))/2 ¦ 1/sum(X) ¦ sum(X - 3) ¦ (max(sum(X), 0), min(sum(X), 0))
        not_sufficient: min(sum(X), 1000) ¦ (sum(X)-500)^2 ¦ sum(X)^3 - sum(X) ¦ X_1 ¦ n ¦ floor(sum(X))
        not_sufficient: sin(sum(X)) ¦ X_1 + X_2 ¦ (n-2)*sum(X) ¦ sum(X) + 1e-6*X_1 ¦ floor(1000*sum(X))
        not_minimal: X ¦ sort(X) ¦ (X_1, ..., X_n) ¦ (X_(1), ..., X_(n)) ¦ (X_1, sum(X) - X_1)
        not_minimal: (sum(X), I(max(X) > 100))
        not_statistic: Xbar - theta
        undefined: log(sum(X))
    """),
    (MinimalSufficient("(sort(X))", REAL), "correct: (X_(1), ..., X_(n))\nnot_minimal: X"
        "\nnot_sufficient: (min(X), median(X), max(X)) ¦ (sum(X), sum(X^2), sum(X^3), sum(X^4), sum(X^5))"),
    (MinimalSufficient("sum(X)", {"X": "sample:binary"}), "correct: sum(X^2) ¦ n - sum(X)\nnot_sufficient: S^2 ¦ max(X)"),
    (MinimalSufficient("sum(X)", {"X": "sample:count"}), "correct: 2^sum(X)\nnot_sufficient: min(sum(X), 50) ¦ sum(X^2)"),
    (MinimalSufficient("sum((X-mu)^2)", {"X": "sample:real", "mu": "real"}),
        "correct: sum(X^2) - 2mu sum(X)\nnot_sufficient: S^2 ¦ sum(X^2)\nnot_minimal: (Xbar, S)"),
    (MinimalSufficient("(min(X), max(X))", n=2), "correct: sort(X) ¦ (Xbar, S)"),
    (MinimalSufficient("(sum(X), sum(X^2))"), "correct: (Xbar, S) ¦ Xbar and S^2 ¦ {ΣX², ΣX}\nnot_sufficient: sum(X) + pi*sum(X^2)"),
    (MinimalSufficient("(sum(log(X)))", POSITIVE), "correct: prod(X)^(1/n)\nnot_sufficient: sum(log(X))^2 ¦ sum(log(1+X))"),
    (Proportional("theta^y*(1-theta)^(n-y)", {"theta": "unit", "y": "count", "n": "count"}, wrt=["theta"]),
        "correct: C(n,y) θ^y (1-θ)^(n-y) ¦ n!/(y!(n-y)!)*theta^y*(1-theta)^(n-y)"
        "\nincorrect: -theta^y*(1-theta)^(n-y) ¦ 0 ¦ y log(theta) + (n-y) log(1-theta)"),
    (Proportional("indicator(max(X)-1 <= theta <= min(X))", REAL, wrt=["theta"]),
        "correct: 3 prod(I(theta < X_i < theta+1))\nincorrect: 1 ¦ I(theta < min(X)) ¦ exp(theta)*I(max(X)-1 < theta < min(X))"),
    (Proportional("theta^-n", POSITIVE, wrt=["theta"], where=["theta > max(X)"]),
        "correct: I(theta > X_(n))/theta^n ¦ \\prod_{i=1}^n \\frac{1}{\\theta}\nnot_proportional: 1/theta"),
    (Proportional("theta^-n*exp(-sum(X)/theta)", POSITIVE, wrt=["theta"]),
        "correct: prod(X_i exp(-X_i/theta)/theta)\nincorrect: exp(-n Xbar/theta)"),
    (Proportional("1/sigma^2", {"mu": "real", "sigma": "positive"}, wrt=["mu", "sigma"]),
        "correct: π(μ,σ) ∝ 2/σ²\nincorrect: exp(mu)/sigma^2"),
    (Distribution("N(22/7, 2/3)"), r"""
        correct: N(3.14, 0.667) ¦ θ | x ~ \mathcal{N}\left(\frac{22}{7}, \frac23\right) ¦ N(22/7, sd=0.816)
        correct: Normal(mean = 22/7, var = 2/3) ¦ N(μ=22/7, σ²=2/3) ¦ normal with mean 3.143 and variance 2/3
        rounded: N(3.1, 0.667)
        invalid: N(3.14, -1) ¦ N(3.14) ¦ 3.14 ¦ N(1, 2, 3) ¦ normal ¦ Foo(1)
    """),
    (Distribution("chi2(n-1)", TN), r"""
        correct: \chi^2_{n-1} ¦ χ²(n−1) ¦ chisq(df=n-1) ¦ \chi_{n-1}^2 ¦ gamma((n-1)/2, 0.5) ¦ chi^2(n-1)
        correct: chi-squared with n-1 degrees of freedom ¦ (n-1)S^2/σ² ~ χ²ₙ₋₁ ¦ ChiSquared(n - 1).
        incorrect: chi2(n) ¦ Gamma((n-1)/2, 2) ¦ t(n-1)
    """),
    (Distribution("Gamma(2, 3)"), "correct: Gamma(2,3) ¦ Γ(2, scale=0.333) ¦ \\text{Gamma}(\\alpha=2,\\beta=3)"
        "\nincorrect: Gamma(2.001, 3) ¦ Exp(3) ¦ Gamma(3, 2)"),
    (Distribution("Bernoulli(1/3)"), "correct: Bin(1, 0.333)\ninvalid: Bin(1.5, 0.3) ¦ Bernoulli(2)"),
    (Distribution("N(0,1)"), "correct: standard normal ¦ Z ~ N(0,1²)"),
    (Set({39, 40}, {"N": "count"}, var="N"), r"""
        correct: [39, 40] ¦ 39, 40 ¦ 39 or 40 ¦ 39 and 40 ¦ N = 39 or N = 40 ¦ c(39,40) ¦ \{40, 39\}
        correct: 39 <= N <= 40 ¦ \hat N \in \{39, 40\} ¦ MLE = 39, 40 ¦ 39:40 ¦ {39} ∪ {40} ¦ 39,40
        correct: {N : 38 < N < 41} ¦ np.array([39, 40]) ¦ (39, 40) ¦ FiniteSet(39, 40) ¦ N = 39, 40
        incorrect: 40 ¦ none ¦ {39, 40, 41} ¦ {39.5, 39, 40} ¦ N >= 39
    """),
    (Set({1740}), "correct: 1740 ¦ {1740.0} ¦ [1740] ¦ N = 1740\nincorrect: {1740.5} ¦ {1741}\ninvalid: 1,740"),
    (Set(set()), "correct: none ¦ DNE ¦ does not exist ¦ {} ¦ ∅ ¦ \\emptyset ¦ None. ¦ The MLE does not exist"
        " ¦ set() ¦ empty set ¦ \\{\\}\nincorrect: 0 ¦ {0} ¦ inf"),
    (Set(range(3, 90_000), {"x": "natural"}, var="x"), """
        correct: {3, ..., 89999} ¦ {3,4,...,89999} ¦ 2 < x < 90000 ¦ 3..89999 ¦ x in [3, 89999]
        incorrect: {3, 5, ..., 89999} ¦ {3, 4, ...} ¦ {3, ..., 89998}
        ambiguous: [3, 89999]
    """),
    (Set("[3, 7]", integer=True), "correct: {3,4,5,6,7} ¦ 3 <= k <= 7"),
    (Set("(1/3, 5/2)"), "correct: [0.333, 2.5] ¦ 1/3 < v < 5/2 ¦ Interval.open(1/3, 2.5)\nrounded: (0.33, 2.5)"
        "\nincorrect: (0, 2.5)"),
    (Set("(1, 2]", endpoints=True), "correct: (1, 2] ¦ 1 < x ≤ 2\nendpoints: [1, 2] ¦ Interval(1, 2)"),
    (Set("abs(Z) > 1.959964", {"Z": "real"}, var="Z"), r"""
        correct: Reject H0 if |Z| > 1.96 ¦ Union(Interval(-oo, -1.96), Interval(1.96, oo)) ¦ Z^2 > 3.841
        correct: (Z < -1.96) | (Z > 1.96) ¦ R = \{z \mid |z| \geq 1.96\} ¦ ℝ \ [-1.96, 1.96]
        correct: {Z ∈ ℝ : Z < -1.96 or Z > 1.96} ¦ not (-1.96 < Z < 1.96)
        incorrect: Z > 1.96 ¦ 1.96 < |Z| < 1e6 ¦ ±1.96
    """),
    (Set("x > 3", X, var="x", solved=True), "correct: 3 < x ¦ (3, ∞)\nform: 2x > 6 ¦ exp(x) > e^3"),
    (Set("x^2 = 2", X, var="x"), "correct: {-sqrt(2), sqrt(2)} ¦ x = ±√2 ¦ ±1.414 ¦ x^2 - 2 = 0\nincorrect: sqrt(2)"),
    (Set("[max(X)-1, min(X)]", REAL, var="theta"), "correct: X_(n) - 1 ≤ θ ≤ X_(1)\nincorrect: theta < min(X)"),
    (Set("{max(X)}", POSITIVE, var="theta"), "correct: X_(n) ¦ θ̂ = max(X)\nincorrect: min(X)"),
    (Set({(1.2, 3.4)}), "correct: (1.2, 3.4) ¦ {(6/5, 3.4)} ¦ (a, b) = (1.2, 3.4)\nincorrect: (3.4, 1.2) ¦ {1.2, 3.4} ¦ none"),
    (Set("X <= 1 or X >= 4", {"X": "real"}, var="X", support=range(6)), "correct: 0, 1, 4, 5 ¦ X = 0 or X = 1 or X > 3"
        " ¦ X ∉ {2, 3} ¦ {0,1} U {4,5}\nambiguous: X <= 1, X >= 4\nincorrect: X != 2"),
    (Matrix([["1/3", 2], [0, -1]]), r"""
        correct: [0.333 2; 0 -1] ¦ [1/3, 2; 0, -1] ¦ matrix(c(1/3, 0, 2, -1), nrow=2) ¦ ((1/3,2),(0,-1))
        correct: Matrix([[1/3, 2], [0, -1]]) ¦ rbind(c(1/3,2), c(0,-1)) ¦ [[1/3, 0], [2, -1]]^T
        correct: matrix(c(1/3,2,0,-1), 2, 2, byrow=TRUE) ¦ [[ 0.33333  2. ] [ 0.  -1. ]] ¦ I = [[1,6],[0,-3]]/3
        correct: \frac13\begin{bmatrix}1&6\\0&-3\\\end{bmatrix} ¦ np.array([[1/3, 2], [0, -1]]) ¦ [[3,6],[0,-1]]^-1
        rounded: [[0.33, 2], [0, -1]]
        incorrect: [[1/3, 2.001], [0, -1]] ¦ [1/3, 2, 0, -1] ¦ [[1/3, 0], [2, -1]] ¦ 3
        ragged: [[1/3, 2], [0]]
    """),
    (Matrix([1, 5, 3], free=[(1, 0)]), "correct: (1, 0, 3) ¦ [[1],[9],[3]] ¦ [[1, 2, 3]] ¦ c(1,2,3) ¦ (1,2,3)' ¦ 1 2 3\nincorrect: 2, 5, 3"),
    (Number("1/3", unit="minutes"), "correct: 0.333... ¦ 33.33 percent ¦ .333 min ¦ 1/3 Minute ¦ '1/3\nincorrect: e^2 = 1/3"),
    (Expression("a/(b*c)", dict.fromkeys("abc", "positive")), "correct: a/(bc) ¦ a(cb)^-1"),
    (Expression("x", {"x": "positive"}), "incorrect: x + floor(x/10^6) ¦ exp(log(x-1e-6))+1e-6 ¦ 10^6 - sqrt(10^6-x)^2"),
    (Expression("floor(x)", X), "incorrect: floor(x + 1e-4)\ncorrect: -ceil(-x)"),
    (Statistic("sum(X)"), "correct: sum(X_i, i=1..n) ¦ sum(X_i, i, 1, n)\ninvalid: X_0\nincorrect: X[0]"),
    (MinimalSufficient("(min(X), max(X))"), """
        correct: T1 = max(X), T2 = min(X) ¦ (T1, T2) = (min(X), max(X))
        not_sufficient: (min(X), abs(max(X)+1000)) ¦ (min(X)*max(X), max(X)-min(X))
        not_minimal: (min(X), max(X), I(n>20)*sum(X))
    """),
    (MinimalSufficient("max(X)", POSITIVE), "not_sufficient: max(X)*exp(-max(X)/1000) ¦ max(X)^2 - 7^7*max(X)"),
    (Proportional("1", {"mu": "real"}), "correct: constant ¦ π(μ) ∝ const. ¦ 3\nincorrect: -1 ¦ mu\ninvalid: Beta(1, 1)"),
    (Distribution("t(n-1)", TN), "correct: t-distribution with n-1 degrees of freedom ¦ T → t_{n-1} ¦ Student's t(n-1)"),
    (Distribution("Exp(theta)", TN, gamma="scale"), "correct: Exp(λ=1/θ) ¦ Gamma(1, mean=theta) ¦ Weibull(1, θ)"),
    (Distribution("Beta(21.5, 5)"), "correct: B(43/2, 5) ¦ p is Beta(β=5, α=21.5)\ndifferent: Beta(22, 5)"),
    (Set({33}, var="N", integer=True), "correct: N̂ = ⌊100/3⌋ = 33\nincorrect: 33 = 34"),
    (Set({0, 4, 5}, var="X", support=range(6)), "correct: X not in {1,2,3} ¦ [1] 0 4 5 ¦ [0 4 5]"),
    (Set("[2.5, 3.1]"), "correct: 2.5 to 3.1 ¦ between 2.5 and 3.1 ¦ ]2.5, 3.1[\nambiguous: [2,5; 3,1] ¦ 2.8 ± 0.3"),
    (Set({2, 5}, unit="rule"), "correct: rules 2 and 5 ¦ Rule 5, rule 2\nincorrect: rule 2"),
    (Matrix([37, 14]), "correct: (a', b') = (37, 14) ¦ (R(θ1,δ), R(θ2,δ)) = [37, 14]"),
    (Distribution("N(-15/2, 9/2)"), "correct: N(mu=-7.5, tau^2=4.5)"),
    (Choice({"yes": "Yes: it is finite.", "no": "No, it diverges."}, "no"), "correct: No\nincorrect: yes"),
    (Number("31/10", let={"theta": 6}), "correct: E|Y-θ| = 3.1 ¦ EY - θ = 3.1 ¦ |F| = 3.1 ¦ R(theta) = 3.1 ¦ S(2) = 3.1\nshape: t > 3.1"),
    (Matrix([18, 10], let={"a": 5, "b": 7}, free=[0]), "correct: a'=18, b'=10 ¦ a=18, b=10\ninvalid: b=10, a=18 ¦ a=18 b=10 ¦ (0/0, 10)"),
    (Set(set(), var="x", support=(1, 2, 3)), "incorrect: 100 ¦ 0.5\ncorrect: x > 3"),
    (Set("x^2 = c", {"x": "real", "c": "positive"}, var="x"), "correct: ±sqrt(c)\nincorrect: sqrt(c)"),
    (Choice({"reject": "Reject $H_0$.", "keep": "Do not reject $H_0$."}, "reject"), "correct: A. Reject H0 ¦ reject\nincorrect: Do not reject"),
    (Choice({"alpha": r"$\alpha$", "beta": r"$\beta$"}, "beta"), "correct: β ¦ beta"),
    (Expression("exp(x)", X), "correct: (e^x+1)^2 - e^(2x) - 1 - e^x ¦ max(e^x, 50) + min(e^x, 50) - 50"),
    (Expression("binomial(N-57,2)/binomial(N,13)", {"N": "count"}, where=["N >= 59"]), "correct: (N-57 choose 2)/(N choose 13)"),
    (Set("{0, ..., 13}", {"X": "natural"}, var="X"), "correct: 0-13 ¦ X = 0–13 ¦ {0-5, 6, 7-13}\nincorrect: {-1, ..., 13} ¦ undefined ¦ 0-12 ¦ 1-13"),
    (Set("{(4.2, 5.4)}", {"a": "real", "b": "real"}), "correct: a=4.2, b=5.4\nincorrect: a=5.4, b=4.2\ninvalid: b=5.4, a=4.2"),
    (Matrix(["0.1", "-0.045"]), """
        correct: w1 = 0.1; w2 = -0.045 ¦ (α = .1, β = -.045) ¦ L(1)=0.1 and L(2)=-0.045 ¦ w_1: 0.1, w_2: -0.045
        incorrect: w1 = 0.1, w2 = 0.045
        invalid: mu: 0.1, v: -0.045 ¦ mu = 0.1 and v = -0.045 ¦ mu=0.1 v=-0.045 ¦ w2 = 0.1, w1 = -0.045 ¦ (0,1; -0,045) ¦ (0,1, -0,045)
    """),
    (Matrix(["2*mu", "3*v"], {"mu": "real", "v": "positive"}), "ambiguous: [2 mu; 3 v]"),
    (Distribution("Gamma(3, 1/2)"), """
        correct: stats.gamma(3, scale=2) ¦ scipy.stats.gamma(a=3, loc=0, scale=2) ¦ stats.gamma(3, 0, 2) ¦ stats.chi2(6)
        incorrect: stats.gamma(3, scale=1/2)
        invalid: stats.gamma(3, 1/2) ¦ stats.gamma(3, 1, 2) ¦ stats.uniform(0, 1)
    """),
    (Distribution("N(1, 4)"), "correct: stats.norm(1, 2) ¦ st.norm(loc=1, scale=2)\nincorrect: stats.norm(1, 4)"),
    (Set("{-sqrt(2), sqrt(2)}", X, var="x"), "correct: c(-1,1)*sqrt(2)\nincorrect: c(0,1)*sqrt(2)"),
    (Set("[2.5, 3.1]", X, var="x"), """
        correct: 2.8 + np.array([-1, 1])*0.3
        ambiguous: c(2.5, 3.1) ¦ 2.5, 3.1 ¦ [1] 2.5 3.1 ¦ 2.8 + c(-1,1)*0.3 ¦ 2.5-3.1 ¦ [2,5, 3,1]
        incorrect: {2.5, 3.1}
    """),
    (Number("1/4"), "invalid: 0.25 when n = 4\ncorrect: 1/4 (25%) ¦ 0.25 (1/4) ¦ 0.5 (0.5) ¦ int(1.9)/4\nincorrect: 0.3 (30%)"),
    (Expression("n", TN), "undefined: n*(n-50)/(n-50) ¦ n(n-700)(n-700)^-1 ¦ (n^2-7n)/(n-7)\ncorrect: (n^2+50n)/(n+50)"),
    (Statistic("sum(X)"), "undefined: sum(X)*(n-50)/(n-50)"),
    (Expression("x^2", X), "ambiguous: x^2 for x > 0\nincorrect: x^2 I(x > 0)"),
    (Expression("binomial(2*n-1, 2)", TN), "ambiguous: (2*n-1 choose 2) ¦ 2n-1 choose 2"),
    (Statistic("S"), "correct: sd(x) ¦ np.std(x, ddof=1) ¦ std(x, ddof=1)\nambiguous: std(x)\nincorrect: np.std(x) ¦ x.std()"),
    (Expression("I(x >= 0)/4 + 3*I(x >= 1)/4", X), "isolated_point: I(x > 0)/4 + 3*I(x >= 1)/4\ncorrect: I(0 <= x < 1)/4 + I(x >= 1)"),
    (Expression("I(0 < x < theta)/theta", X | TN), "correct: I(0 <= x <= theta)/theta\nisolated_point: (I(0<x<=theta) + I(x == theta))/theta"),
    (Expression("exp(-x)*I(x > 0)", X), "correct: exp(-x)*I(x >= 0)"),
    (Statistic("I(sum(X) == 0)", {"X": "sample:binary"}), "incorrect: I(Xbar < 0.001)\ncorrect: I(sum(X) < 0.5)"),
    (MinimalSufficient("(min(X), max(X))"), "ambiguous: range(x)\nunsure: max(X) + 1e400*min(X)\nnot_sufficient: diff(range(x))"),
    (MinimalSufficient("(sum(X), sum(X^2))"), "correct: (Xbar, sum((X-100)^2)) ¦ (Xbar, sum((X-60)^2)/128)\nnot_sufficient: (Xbar, I(n < 100)*S)"),
    (MinimalSufficient("sort(X)"), "unsure: " + ", ".join(f"sum(X^{k})" for k in range(1, 24))),
    (Choice({"a": r"$\theta^2/n$", "b": "Sufficient but not minimal", "c": "Minimal sufficient"}, "a"), "invalid: theta^2 ¦ sufficient ¦ ¬A"),
    (Number("3/8"), """
        correct: pi(1/2) = 3/8 ¦ S(1/2) = 3/8 ¦ 6/16 => 3/8 ¦ 6/16 -> 3/8 ¦ (3/4)/2 ~ 0.375 ¦ 3n/(8n + 1) → 3/8
        incorrect: sqrt(0.2) ~ 0.375
        ambiguous: 3/8 [0.375] ¦ 0.4 -> 3/8
    """),
    (Expression("theta/n", TN), "ambiguous: theta/n → 0 ¦ 2theta -> theta/n\nincorrect: 2theta ~ theta/n\ncorrect: theta/n, theta > 0"),
    (Expression("I(0 < x < theta)/theta", X | TN), "correct: 1/theta, 0 < x < theta ¦ f(x) = 1/θ, for 0 ≤ x ≤ θ\nincorrect: 1/theta, x < theta"),
    (Expression("x", X), "incorrect: 10^6*atan(tan(x/10^6)) ¦ 10^6*sin(asin(x/10^6))"),
    (Statistic("max(X)"), "correct: X_[n] ¦ X_{[n]} ¦ sorted(x)[-1]\ninvalid: X_n:n\nincorrect: X[n]"),
    (Set("abs(x) > 2", X), "ambiguous: (-inf, -2) and (2, inf)\nincorrect: x < -2 and x > 2"),
    (Set("[1, 4]", X, var="x"), "ambiguous: 1 and 4 ¦ [1-4]"),
    (Matrix([3, 5]), r"ambiguous: \binom{3}{5}"),
    (Proportional("theta^3", {"theta": "unit"}), "correct: C(5,2) θ^3, 0 < θ < 1\nincorrect: Gamma(-1/2) θ^3 ¦ C(2,5) θ^3"),
    (MinimalSufficient("(sum(X), sum(X^2))"), "correct: T1 = ΣX; T2 = ΣX²\nambiguous: [Xbar S]"),
    (Choice(OPTIONS, "median"), "correct: B ¦ b ¦ (b) ¦ B. ¦ option B ¦ the median ¦ b) The median ¦ **B**"
        "\nincorrect: a ¦ The mode\ninvalid: E ¦ A or B ¦ A, B ¦ 2 ¦ not B ¦ b) The mean"),
    (MultiChoice(OPTIONS, ["mean", "mode"]), "correct: A, C ¦ ca ¦ a and c ¦ {A; C} ¦ a c ¦ A/C ¦ ['A', 'C']"
        "\npartial: a ¦ abc\ndifferent: abcd ¦ none ¦ b\ninvalid: a, e ¦ no idea"),
    (MultiChoice(OPTIONS, []), "correct: none ¦ None of these\ndifferent: a"),
]  # fmt: skip

CASES = [
    pytest.param(answer, text.strip(), expected.strip(), id=f"{answer.key[:24]} {text.strip()}")
    for answer, lines in TABLE
    for line in lines.strip().splitlines()
    for expected, texts in [line.split(":", 1)]
    for text in texts.split("¦")
]
MATHML = LatexToMathML()


def renders(latex):
    return "<math" in MATHML.convert_with_local_state(latex, displaystyle=False)


@pytest.mark.parametrize(("answer", "text", "expected"), CASES)
def test_rule(answer, text, expected):
    result = answer.check(text)
    assert expected in (result.verdict, result.reason), result
    if result.read_latex:
        assert renders(result.read_latex)
    if result.verdict == "correct":
        assert answer.is_right(result.read_as), result


def test_lines_are_rows_of_a_matrix_and_never_silently_a_product():
    for text in ("1 2\n-3 4", "[1, 2\n -3, 4]", "[1, 2]\n[-3, 4]", "[[1, 2],\n [-3, 4]]"):
        assert Matrix([[1, 2], [-3, 4]]).is_right(text), text
    assert Expression("2*x", X).check("(x + x)\n2x").reason == "ambiguous"
    assert Expression("2*x", X).is_right("x\n+ x")
    assert MinimalSufficient("(sum(X), sum(X^2))").is_right("T1 = Xbar\nT2 = S")


@pytest.mark.parametrize("answer", [answer for answer, _ in TABLE], ids=lambda a: a.key[:40])
def test_key(answer):
    assert answer.check(answer.typed_key).credit == 1
    assert from_data(json.loads(json.dumps(answer.to_data(), sort_keys=True))) == answer
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert answer.confirms(answer.key)
    assert all(map(renders, re.findall(r"\$(.+?)\$", answer.shown_key)))
    for example in re.findall(r"like `(.+?)`", answer.instructions):
        assert not answer.is_right(example)
