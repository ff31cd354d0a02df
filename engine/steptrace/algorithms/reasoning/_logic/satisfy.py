"""A small satisfiability solver that learns a clause from each conflict."""

from collections import defaultdict

from steptrace.algorithms.reasoning._logic.syntax import Budget


class Solver:
    """Variables are 1, 2, 3 and so on, and −v is “not v”. Guesses are false first, so that models come out sparse."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.activity: dict[int, float] = {}
        self.watching: dict[int, list[list[int]]] = defaultdict(list)
        self.units: list[int] = []
        self.level: dict[int, int] = {}
        """For each literal that is now true, how many guesses it rests on."""
        self.trail: list[tuple[int, list[int]]] = []
        self.guesses = self.done = 0
        self.bump = 1.0

    def variable(self) -> int:
        self.activity[len(self.activity) + 1] = 0.0
        return len(self.activity)

    def add(self, clause: list[int]) -> None:
        self.budget.spend(len(clause))
        if len(clause) == 1:
            self.units += clause
        else:
            self.watching[clause[0]].append(clause)
            self.watching[clause[1]].append(clause)

    def _set(self, literal: int, reason: list[int]) -> None:
        self.level[literal] = self.guesses
        self.trail.append((literal, reason))

    def _propagate(self) -> list[int] | None:
        """Sets every literal that is forced. Returns a clause that has become false, if one has."""
        true = self.level
        while self.done < len(self.trail):
            lost = -self.trail[self.done][0]
            self.done += 1
            clauses, self.watching[lost] = self.watching[lost], []
            self.budget.spend(1 + len(clauses))
            for place, clause in enumerate(clauses):
                if clause[0] == lost:
                    clause[0], clause[1] = clause[1], lost
                if clause[0] not in true:
                    spare = next((index for index in range(2, len(clause)) if -clause[index] not in true), 1)
                    clause[1], clause[spare] = clause[spare], lost
                    if spare == 1:
                        if -clause[0] in true:
                            self.watching[lost] += clauses[place:]
                            return clause
                        self._set(clause[0], clause)
                self.watching[clause[1]].append(clause)
        return None

    def _learn(self, conflict: list[int]) -> None:
        """Resolves the conflict back to one literal of the latest guess, and undoes the guesses that it can spare."""
        blamed = {-literal for literal in conflict}
        for literal, reason in reversed(self.trail):
            if literal in blamed:
                self.budget.spend(1 + len(blamed) // 4)
                self.activity[abs(literal)] += self.bump
                if sum(self.level[each] == self.guesses for each in blamed) == 1:
                    break
                blamed |= {-each for each in reason if each != literal}
                blamed.remove(literal)
        self.bump = min(self.bump * 1.05, 1e200)
        learnt = [-literal for literal in sorted(blamed, key=lambda each: -self.level[each])]
        for literal in learnt:
            self.activity[abs(literal)] += self.bump
        self.guesses = self.level[-learnt[1]] if len(learnt) > 1 else 0
        while self.trail and self.level[self.trail[-1][0]] > self.guesses:
            del self.level[self.trail.pop()[0]]
        self.done = len(self.trail)
        self.add(learnt)
        self._set(learnt[0], learnt)

    def solve(self) -> set[int] | None:
        """The true literals of a model, if there is one."""
        for unit in self.units:
            if -unit in self.level:
                return None
            if unit not in self.level:
                self._set(unit, [])
        while True:
            if conflict := self._propagate():
                if not self.guesses:
                    return None
                self._learn(conflict)
            elif len(self.trail) == len(self.activity):
                return set(self.level)
            else:
                self.budget.spend(1 + len(self.activity) // 8)
                unset = [each for each in self.activity if each not in self.level and -each not in self.level]
                self.guesses += 1
                self._set(-max(unset, key=self.activity.__getitem__), [])
