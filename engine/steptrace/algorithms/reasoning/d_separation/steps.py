from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Self

from steptrace.algorithms.common.graphs import GraphPicture, Items
from steptrace.algorithms.reasoning.d_separation.paths import Path, blocked_at, kind_at
from steptrace.algorithms.reasoning.d_separation.problem import Problem
from steptrace.inputs.graph import Edge
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import MOST_ROWS, Table, row


def triples(path: Path) -> Iterator[tuple[str, str, str]]:
    return zip(path, path[1:], path[2:], strict=False)


class Scene:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.x, self.y = listed(problem.xs, 4), listed(problem.ys, 4)
        self.given = f"given {listed(problem.observed)}" if problem.observed else "with nothing given"

    def edges(self, path: Path) -> list[Edge]:
        return [self.problem.links[a][b] for a, b in pairwise(path)]

    def written(self, path: Path) -> str:
        hops = [
            f" {'→' if edge.target == name else '←'} {name}"
            for edge, name in zip(self.edges(path), path[1:], strict=True)
        ]
        return path[0] + "".join(hops if len(hops) <= 9 else [*hops[:4], " …", *hops[-3:]])

    @cached_property
    def _groups(self) -> dict[str, str]:
        problem = self.problem
        return (
            dict.fromkeys(problem.xs, "x") | dict.fromkeys(problem.ys, "y") | dict.fromkeys(problem.observed, "given")
        )

    @cached_property
    def _picture(self) -> GraphPicture:
        return GraphPicture(self.problem.graph, self._groups, classes=("x", "y", "given"), shape="downward")

    def frame(
        self,
        said: str,
        current: Items = (),
        chosen: Items = (),
        rejected: Items = (),
        notes: dict[str, str] | None = None,
    ) -> Frame:
        return self._picture.frame(
            said, current=current, chosen=chosen, rejected=rejected, notes=notes, groups=self._groups
        )


class FindPaths(Step):
    kind = "find-paths"
    count: int | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Find every path"

    def text(self) -> str:
        scene = self.scene
        found = {
            None: "There are too many to list, so only some are shown.",
            0: "There is none at all.",
            1: "There is just one.",
        }
        return sentences(
            f"Learning {scene.x} can tell us about {scene.y} only along a path between them, and a path may follow an"
            " arrow or go against it.",
            found.get(self.count, f"There are {self.count}."),
            self.count != 0 and f"One node is enough to block a path, so check the nodes along each, {scene.given}.",
        )

    def frames(self) -> Frames:
        yield self.scene.frame(f"The graph, with {self.scene.x} and {self.scene.y} marked, {self.scene.given}.")


class CheckPath(Step):
    kind = "check-path"
    blocked_by: tuple[str, ...]
    open: bool
    path: Context[Path]
    scene: Context[Scene]

    def notable(self) -> bool:
        return self.open

    def title(self) -> str:
        return f"Check {self.scene.written(self.path)}"

    def _node(self, triple: tuple[str, str, str]) -> str:
        problem, (before, name, after) = self.scene.problem, triple
        kind, seen = kind_at(problem, *triple), name in problem.observed
        said = f"{self.scene.written(triple)} is a {kind}"
        if kind == "chain":
            return (
                f"{said}, and {name} is given: once it is known, {before} adds nothing about {after} this way, so it"
                " blocks."
                if seen
                else f"{said}, and {name} is not given, so influence passes through it."
            )
        if kind == "fork":
            return (
                f"{said}, and the common cause {name} is given, which accounts for all that the two share through it,"
                " so it blocks."
                if seen
                else f"{said}, and the common cause {name} is not given, so each effect is evidence about the other."
            )
        if seen:
            return (
                f"{said}, and {name} is given. That opens it: once an effect is known, one cause can explain the other"
                " away."
            )
        if name in problem.revealed:
            return (
                f"{said}. {name} is not given, but its descendant {problem.revealed[name]} is, and that is evidence"
                f" about {name}, which opens it."
            )
        return (
            f"{said}, and neither {name} nor any descendant of it is given. Causes are not linked by an effect that"
            " nobody has seen, so it blocks."
        )

    def text(self) -> str:
        if len(self.path) == 2:
            return "This is a direct edge. There is no node between its ends to block it, so the path is open."
        inner = list(triples(self.path))
        telling = sorted(
            inner, key=lambda t: (t[1] not in self.blocked_by, kind_at(self.scene.problem, *t) != "collider")
        )[:5]
        return sentences(
            *(self._node(each) for each in inner if each in telling),
            len(inner) > 5 and "The other nodes are checked in the same way.",
            (
                "Nothing blocks this path, so it is open."
                if self.open
                else f"So the path is blocked, at {listed(self.blocked_by)}."
            ),
        )

    def frames(self) -> Frames:
        problem, edges = self.scene.problem, self.scene.edges(self.path)
        notes = {
            t[1]: f"{kind_at(problem, *t)}: {'blocks' if blocked_at(problem, *t) else 'open'}"
            for t in triples(self.path)
        }
        said = f"The path {self.scene.written(self.path)} is {'open' if self.open else 'blocked'}."
        yield self.scene.frame(said, () if self.open else edges, edges if self.open else (), self.blocked_by, notes)


class MorePaths(Step):
    kind = "more-paths"
    count: int

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(skipped.size)

    def title(self) -> str:
        return f"Check {self.count} more paths"

    def text(self) -> str:
        return "Each is checked node by node, by the same three rules."


class Decide(Step):
    kind = "decide"
    independent: bool
    witness: Context[Path | None]
    reached: Context[list[str]]
    checks: Context[list[CheckPath]]
    complete: Context[bool]
    scene: Context[Scene]

    def title(self) -> str:
        return "Decide"

    def text(self) -> str:
        scene, count = self.scene, len(self.checks)
        if self.witness:
            return (
                f"One open path is enough, and {scene.written(self.witness)} is open. So {scene.x}"
                f" {agree(len(scene.problem.xs), 'is', 'are')} not d-separated from {scene.y}, {scene.given}. The graph"
                " does not promise independence, although particular tables could still give it."
            )
        if not self.complete:
            why = (
                f"To cover every path at once, spread out from {scene.x} wherever these rules let us pass. That reaches"
                f" {plural(len(self.reached), 'node')}, and never {scene.y}."
            )
        else:
            why = {0: "No path joins them.", 1: "The only path is blocked."}.get(count, "Every path is blocked.")
        return (
            f"{why} So {scene.x} {agree(len(scene.problem.xs), 'is', 'are')} d-separated from {scene.y}, {scene.given}:"
            " they are independent whatever numbers the tables hold."
        )

    def frames(self) -> Frames:
        scene = self.scene
        if self.witness:
            yield scene.frame(f"{scene.written(self.witness)} is open.", chosen=scene.edges(self.witness))
        else:
            blockers = list(dict.fromkeys(name for check in self.checks for name in check.blocked_by))
            yield scene.frame(f"No path is open. Nodes that block: {listed(blockers)}.", rejected=blockers)
        if len(self.checks) > 1:
            shown = self.checks[:MOST_ROWS]
            rows = [
                row(str(n), [scene.written(c.path), "open" if c.open else f"blocked at {listed(c.blocked_by, 3)}"])
                for n, c in enumerate(shown)
            ]
            said = f"The paths and their verdicts. Open: {sum(check.open for check in shown)} of {len(shown)}."
            table = Table(
                "paths",
                "Paths",
                said,
                ["path", "verdict"],
                rows,
                note="The shortest that were found." * (len(self.checks) > MOST_ROWS),
            )
            yield table.frame(said, chosen=[str(n) for n, check in enumerate(shown) if check.open])
