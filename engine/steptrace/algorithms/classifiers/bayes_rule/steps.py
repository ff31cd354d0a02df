from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.classifiers.bayes_rule.problem import Problem, joint
from steptrace.algorithms.common.normalise import normalised
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import product, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import labels, listed, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import diagram, layouts, table
from steptrace.trace.views.picture import Frame

_DRAWN = 4


@dataclass(frozen=True, eq=False)
class Scene:
    problem: Problem
    scores: dict[str, Number]

    @cached_property
    def overall(self) -> dict[str, Number]:
        """P(E | H), for all the observations together."""
        return {name: product(each) for name, each in self.problem.chances.items()}

    @property
    def observations(self) -> int:
        return len(next(iter(self.problem.chances.values())))

    @cached_property
    def picture(self) -> diagram.Diagram | table.Table:
        priors, said = self.problem.beliefs, "Each hypothesis with its prior, its likelihood and their product."
        if len(priors) > _DRAWN:
            lines = [
                table.row(f"seen:{i}", [name, prior, self.overall[name], self.scores[name]])
                for i, (name, prior) in enumerate(priors.items())
            ]
            return table.Table("tree", "The branches", said, ["H", "P(H)", "P(E | H)", "P(H and E)"], lines)
        nodes, edges = [diagram.node("root", "start")], []
        for i, (name, prior) in enumerate(priors.items()):
            chance = self.overall[name]
            nodes += [
                diagram.node(f"if:{i}", name, "box", group=name),
                diagram.node(f"seen:{i}", "E", since=1),
                diagram.node(f"unseen:{i}", "not E", since=1),
            ]
            edges += [
                diagram.edge(f"prior:{i}", "root", f"if:{i}", str(prior)),
                diagram.edge(f"to-seen:{i}", f"if:{i}", f"seen:{i}", str(chance), since=1),
                diagram.edge(f"to-unseen:{i}", f"if:{i}", f"unseen:{i}", str(1 - chance), since=1),
            ]
        return diagram.Diagram(
            "tree",
            "The probability tree",
            "A tree that branches by hypothesis, and then by whether the evidence is seen.",
            nodes,
            edges,
            layouts.tree,
            list(priors),
        )

    def paths(self, said: str, pruned: bool) -> Frame:
        places = range(len(self.scores))
        if isinstance(self.picture, table.Table):
            return self.picture.frame(said, current=[table.column(3)])
        return self.picture.frame(
            said,
            stage=1,
            chosen=[f"{part}:{i}" for i in places for part in ("seen", "to-seen")],
            muted=[f"{part}:{i}" for i in places for part in ("unseen", "to-unseen") if pruned],
            set={f"seen:{i}": {"note": str(score)} for i, score in enumerate(self.scores.values())},
        )


class StartFromPriors(Step):
    kind = "start-from-priors"
    scene: Context[Scene]

    def title(self) -> str:
        return "Start from the priors"

    def text(self) -> str:
        priors = self.scene.problem.beliefs
        top = leaders(priors)
        return sentences(
            "Exactly one hypothesis is true, and the priors say how likely each is before the evidence E is seen. They"
            " are the first branches of the tree.",
            (
                "All start level, so the evidence alone will decide."
                if len(top) == len(priors)
                else f"The lead is with {labels(top)}, at {priors[top[0]]:%}."
            ),
        )

    def working(self) -> Working:
        for name, prior in self.scene.problem.beliefs.items():
            yield calc(("prior", name), Name("P({})", name), prior, prior)

    def frames(self) -> Frames:
        yield self.scene.picture.frame("A branch for each hypothesis, with its prior.")


class MultiplyAlong(Step):
    kind = "multiply-along"
    scores: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Multiply along each path to the evidence"

    def text(self) -> str:
        count, dead = self.scene.observations, [name for name, score in self.scores.items() if not score]
        return sentences(
            "For a hypothesis to be the explanation, it must be true and then produce the evidence. So its score is its"
            " prior times its likelihood P(E | H).",
            count > 1
            and (
                f"The {count} observations are taken to be independent once the hypothesis is known, so their"
                " likelihoods multiply."
            ),
            bool(dead) and f"A factor of 0 rules out {labels(dead)}, whatever else is seen.",
        )

    def working(self) -> Working:
        problem = self.scene.problem
        for name, score in self.scores.items():
            yield calc(
                ("score", name),
                Name("P({}, E)", name),
                joint(named("prior", problem.beliefs[name], ("prior", name)), terms(problem.chances[name])),
                score,
            )

    def frames(self) -> Frames:
        yield self.scene.paths(
            f"The paths that end in the evidence have probabilities {listed(self.scores.values())}.", False
        )


class AddEvidence(Step):
    kind = "add-evidence"
    evidence: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Add up the ways to see the evidence"

    def text(self) -> str:
        outcome = (
            f"All in all it turns up {self.evidence:%} of the time."
            if self.evidence
            else "Here no hypothesis can produce it, so what was seen contradicts the model."
        )
        return (
            "The evidence has been seen, so only the paths that end in it are still possible. Their sum is its total"
            f" probability. {outcome}"
        )

    def working(self) -> Working:
        yield calc(
            "evidence",
            "P(E)",
            total([named("score", score, ("score", name)) for name, score in self.scene.scores.items()]),
            self.evidence,
        )

    def frames(self) -> Frames:
        yield self.scene.paths(
            f"Only the paths that end in the evidence are left. They add up to {self.evidence}.", True
        )


class CompareBeliefs(Step):
    kind = "compare-beliefs"
    posteriors: dict[str, Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "See what the evidence changed"

    def text(self) -> str:
        priors, overall, after = self.scene.problem.beliefs, self.scene.overall, self.posteriors
        top, fitting = leaders(after), leaders(overall)
        if len(fitting) == len(priors):
            return "The evidence is equally likely under every hypothesis, so it changes nothing."
        name = max(fitting, key=priors.__getitem__)
        if not any(priors[each] for each in fitting):
            return f"The evidence fits {labels(fitting)} best, but no evidence can lift a prior of 0."
        old, new = f"{priors[name]:%}", f"{after[name]:%}"
        old, new = apart(priors[name], after[name]) if old == new else (old, new)
        whom = "it" if len(fitting) == 1 else spoken(name)
        effect = f"leaves {whom} at {after[name]:%}" if old == new else f"takes {whom} from {old} to {new}"
        return sentences(
            f"The evidence fits {labels(fitting)} best, and {effect}.",
            (
                f"Yet {spoken(top[0])} is still more probable, because of its higher prior. Reading P(E | H) as P(H |"
                " E), and so forgetting the base rate, is the classic slip."
                if set(top).isdisjoint(fitting)
                else len(top) == 1 and top[0] not in leaders(priors) and "That is enough to overturn the priors."
            ),
            len(top) == 1
            and after[top[0]] < 1
            and f"Picking {spoken(top[0])} is wrong {1 - after[top[0]]:%} of the time.",
        )

    def frames(self) -> Frames:
        problem, count = self.scene.problem, self.scene.observations
        beliefs, heads = [problem.beliefs], ["before"]
        for seen in range(1, min(count, table.MOST_COLUMNS - 2)):
            beliefs.append(
                normalised(
                    {name: joint(prior, problem.chances[name][:seen]) for name, prior in problem.beliefs.items()}
                ).posteriors
                or self.posteriors
            )
            heads.append(f"after {seen}")
        lines = [
            table.row(str(i), [name, *(f"{each[name]:%}" for each in (*beliefs, self.posteriors))])
            for i, name in enumerate(problem.beliefs)
        ]
        said = "The probability of each hypothesis, before the evidence and after it."
        yield table.Table(
            "beliefs", "Before and after", said, ["", *heads, "after" + f" {count}" * (count > 1)], lines
        ).frame(said, chosen=[str(list(problem.beliefs).index(name)) for name in leaders(self.posteriors)])
