"""Five exercises of two numeric parts, written alike for quizgen and for R/exams."""

import shutil
import subprocess
from pathlib import Path
from string import Template

import classes
from measuring import Cost, measure

_OURS = Template(r"""# Counting faults

```python draw
n = rng.integer(6, 40)
p = rng.integer(5, 45) / 100
```

Each of $$n = <<n>>$$ items is faulty with probability $$p = <<p>>$$. Let $$X$$ count the faults.

## chance
Find $$P(X = $k)$$.

- number: `binomial(n, $k) * p^$k * (1 - p)^(n - $k)`

> $$\binom{<<n>>}{$k} p^{$k} (1 - p)^{<<n>> - $k}$$.

## mean
Find $$E(X)$$.

- number: `n * p`

> $$np = <<n>> \cdot <<p>>$$.
""")
_THEIRS = Template(r"""```{r, echo=FALSE, results="hide"}
n <- sample(6:40, 1)
p <- sample(5:45, 1) / 100
keys <- c(dbinom($k, n, p), n * p)
```

Question
========
Each of $$n = `r n`$$ items is faulty with probability $$p = `r p`$$. Let $$X$$ count the faults.

Answerlist
----------
* Find $$P(X = $k)$$.
* Find $$E(X)$$.

Solution
========

Answerlist
----------
* $$\binom{`r n`}{$k} p^{$k} (1 - p)^{`r n` - $k} = `r fmt(keys[1], 4)`$$.
* $$np = `r n` \cdot `r p` = `r keys[2]`$$.

Meta-information
================
exname: faults$k
extype: cloze
exclozetype: num|num
exsolution: `r paste(fmt(keys, 4), collapse = "|")`
extol: 0.0001
""")
_CALL = """library(exams); options(tinytex.install_packages = FALSE)
invisible(exams2pdf(sprintf("faults%d.Rmd", 1:5), n = {}, edir = getwd(), dir = "out",
                    template = c("exam", "solution")))"""


def is_installed() -> bool:
    probe = ["Rscript", "-e", "library(exams)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(probe, capture_output=True).returncode
    )


def our_course(root: Path, students: int) -> Path:
    classes.make_course(root, students, [])
    (folder := root / "problem_bank/own").mkdir(parents=True, exist_ok=True)
    with (root / classes.QUIZ).open("a") as quiz:
        for k in range(1, 6):
            (folder / f"faults{k}.md").write_text(_OURS.substitute(k=k))
            quiz.write(f'[[problem]]\nid = "own/faults{k}"\n')
    return root


def seconds_a_student(folder: Path, students: int) -> float:
    """CPU time for a paper and its solution. R's start is not charged to it."""
    folder.mkdir()
    for k in range(1, 6):
        (folder / f"faults{k}.Rmd").write_text(_THEIRS.substitute(k=k))

    def cost(count: int) -> Cost:
        return measure(["Rscript", "-e", _CALL.format(count)], folder)

    return (cost(students + 1).cpu - cost(1).cpu) / students
