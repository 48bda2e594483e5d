"""The figures of an evaluation, in all and by kind of case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from saytree.evaluation import Outcome
from saytree_behavior_lib.names import fold


@dataclass(frozen=True, slots=True)
class Score:
    cases: int
    grades: Counter[str]
    executable: int
    """Of the cases that can be carried out, those that gave a tree which ran."""
    feasible: int
    median_s: float
    p95_s: float
    model_calls: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        feasible = [outcome for outcome in outcomes if not outcome.case.must_decline]
        median_s, p95_s = np.percentile([outcome.result.plan_s for outcome in outcomes], [50, 95])
        grades: Counter[str] = Counter(outcome.grade for outcome in outcomes if outcome.grade)
        executable = sum(outcome.result.status == "succeeded" for outcome in feasible)
        calls = sum(outcome.result.model_calls for outcome in outcomes)
        return cls(len(outcomes), grades, executable, len(feasible), float(median_s), float(p95_s), calls)

    def __str__(self) -> str:
        timing = f"median plan {self.median_s:.2f} s, 95% within {self.p95_s:.2f} s, {self.model_calls} model calls"
        grades = self.grades
        if not grades:
            return f"{self.cases} cases; {timing}"
        return (
            f"{grades['right']}/{grades.total()} right, {grades['wrong']} wrong actions, "
            f"{grades['declined']} needless declines, {grades['failed']} failed; {timing}"
        )


def report(outcomes: Sequence[Outcome]) -> list[str]:
    """A line for each kind, if there are several, and then the whole. A server's outage is not the model's fault."""
    answered = [outcome for outcome in outcomes if outcome.grade != "unanswered"]
    lines = _lines(answered) if answered else []
    if missing := len(outcomes) - len(answered):
        lines.append(f"{missing} of {len(outcomes)} cases are not scored, since the model's server did not answer")
    return lines


def _lines(outcomes: Sequence[Outcome]) -> list[str]:
    kinds: dict[str, list[Outcome]] = {}
    spellings: dict[str, str] = {}
    for outcome in outcomes:
        kind = outcome.case.kind.strip() or "(no kind)"
        kinds.setdefault(spellings.setdefault(fold(kind), kind), []).append(outcome)
    width = max(map(len, kinds))
    by_kind = [f"{kind:{width}}  {Score.of(cases)}" for kind, cases in kinds.items()] if len(kinds) > 1 else []
    return [*by_kind, str(Score.of(outcomes))]
