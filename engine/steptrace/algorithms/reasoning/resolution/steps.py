"""The steps of a refutation, or of a search that finds none."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from steptrace.algorithms.reasoning._logic.syntax import Tree, atom_of, opposite, substitute
from steptrace.algorithms.reasoning._logic.world_views import namesakes, where, world_frames
from steptrace.algorithms.reasoning._logic.worlds import World
from steptrace.algorithms.reasoning._logic.writing import bound, braces, brief, line, wrapped
from steptrace.algorithms.reasoning.resolution.search import Line
from steptrace.maths.names import Name, sub
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.picture import Json
from steptrace.trace.views.table import Table, row

_MOST_ROWS, _MOST_NODES = 40, 28


def _funnel(nodes: list[Json], edges: list[Json]) -> None:
    """A tree with its root at the bottom."""
    tree_layout(nodes, [{**each, "source": each["target"], "target": each["source"]} for each in edges])
    for each in nodes:
        each["y"] = -each["y"]


@dataclass(eq=False)
class Board:
    """The given clauses and the lines that are shown, numbered in one run."""

    given: list[Line]
    shown: list[Line]
    refuted: bool

    @cached_property
    def numbers(self) -> dict[Line, int]:
        return {each: place for place, each in enumerate(dict.fromkeys([*self.given, *self.shown]), 1)}

    def name(self, of: Line) -> str:
        return f"C{sub(self.numbers[of])}"

    def clause(self, of: Line) -> str:
        return brief(of.formula) if of.literals else "□"

    @cached_property
    def first_use(self) -> dict[Line, Line]:
        return {parent: each for each in reversed(self.shown) for parent in each.parents}

    def source(self, parent: Line, child: Line) -> str:
        """The node that an arrow starts from. A clause is drawn anew for each use, so that no arrows cross."""
        return self.name(parent) + f"-for-{self.name(child)}" * (self.first_use[parent] is not child)

    def _node(self, id: str, of: Line, since: int) -> Json:
        label = wrapped(of.formula, f"{self.name(of)}:") if of.literals else f"{self.name(of)}: □"
        group = "derived" if of.parents else "negated goal" if of.from_goal else "given"
        return node(id, label, "box", group=group, since=since)

    @cached_property
    def diagram(self) -> Diagram | None:
        if not self.refuted or len(self.shown) > _MOST_NODES:
            return None
        nodes = [self._node(self.name(each), each, self.numbers[each] * bool(each.parents)) for each in self.shown]
        edges = []
        for each in self.shown:
            for parent in dict.fromkeys(each.parents):
                start, end, since = self.source(parent, each), self.name(each), self.numbers[each]
                edges.append(edge(f"{start}-{end}", start, end, directed=True, since=since))
                if start != self.name(parent):
                    nodes.append(self._node(start, parent, since))
        said = "The refutation: arrows lead from clauses to their resolvents, down to the empty clause."
        return Diagram(
            "refutation", "The refutation", said, nodes, edges, _funnel, ["given", "negated goal", "derived"]
        )


class ListClauses(Step):
    kind = "list-clauses"
    count: int
    dropped: int
    board: Context[Board]

    def title(self) -> str:
        return "List the clauses"

    def text(self) -> str:
        given = self.board.given
        own = [self.board.name(each) for each in given if each.from_goal]
        return sentences(
            "Everything is claimed at once, so each part between two ∧ signs can stand alone. That gives"
            f" {plural(self.count, 'clause')}.",
            bool(own) and f"{listed(own)} {agree(len(own), 'comes', 'come')} from the negated goal.",
            self.dropped > 0
            and f"Leave out {self.dropped:,} more, since a clause adds nothing if it is a repeat or always true.",
            len(given) > self.count
            and f"Resolution does not know what = means, so {len(given) - self.count} further clauses say that it is"
            f" reflexive, symmetric and transitive, and that equals may replace equals.",
        )

    def frames(self) -> Frames:
        board = self.board
        rows = [row(board.name(each), [board.name(each), board.clause(each), each.source]) for each in board.given]
        note = f"The first and last of {len(rows):,} clauses." * (len(rows) > _MOST_ROWS)
        said = f"The {plural(len(rows), 'clause')} that the search starts from."
        shown = rows[: _MOST_ROWS - 5] + rows[_MOST_ROWS - 5 :][-5:]
        yield Table("clauses", "Clauses", said, ["name", "clause", "from"], shown, note=note).frame(said)


class Resolve(Step):
    kind = "resolve"
    number: int
    parents: list[int]
    new: Context[Line]
    board: Context[Board]

    def title(self) -> str:
        names = [self.board.name(each) for each in self.new.parents]
        return (
            f"Resolve {names[0]} with {names[1]} on {brief(atom_of(self.new.pivots[0]), 40)}"
            if names[1:]
            else f"Factor {names[0]}"
        )

    def text(self) -> str:
        new, (a, b) = self.new, map(brief, self.new.pivots)
        names = [self.board.name(each) for each in new.parents]
        if len(names) == 1:
            return (
                f"Under {braces(new.unifier)}, {a} and {b} are the same literal, so they merge. A clause holds for"
                f" every value of its variables, so this special case holds too: {self.board.clause(new)}."
            )
        merged = len(new.literals) < sum(len(each.literals) for each in new.parents) - 2
        return sentences(
            bool(new.renamed)
            and f"The two clauses' variables are unrelated, so first rename"
            f" {listed(f'{old} to {value.name}' for old, value in new.renamed.items())} in {names[1]}.",
            f"{names[0]} has {a}, and {names[1]} has {b}.",
            (
                f"Under {braces(new.unifier)} they are opposites. They cannot both be true,"
                if new.unifier
                else "They cannot both be true,"
            ),
            (
                f"so what is left of the two clauses must hold: {self.board.clause(new)}."
                if new.literals
                else "and neither clause has anything else to offer. That leaves the empty clause, □."
            ),
            merged and "A literal that comes twice is written once.",
        )

    def working(self) -> Working:
        new = self.new
        for place, parent in enumerate(new.parents, 1):
            shown = substitute(parent.formula, new.renamed) if place == 2 else parent.formula
            yield line(("parent", self.number, place), Name(self.board.name(parent)), shown)
        if new.unifier:
            yield line(("unifier", self.number), "θ", *bound(new.unifier))
        label = Name(f"{'resolvent' if len(new.parents) > 1 else 'factor'} {self.board.name(new)}")
        yield line(("clause", self.number), label, new.formula if new.literals else "□")

    def frames(self) -> Frames:
        board = self.board
        if board.diagram:
            parents = list(dict.fromkeys(self.new.parents))
            arrows = [board.source(parent, self.new) for parent in parents]
            said = f"From {listed(map(board.name, parents))} comes {board.name(self.new)}: {board.clause(self.new)}."
            yield board.diagram.frame(said, stage=self.number, current=[board.name(self.new)], chosen=arrows)


class Refuted(Step):
    kind = "contradiction"
    goal: Context[Tree]
    board: Context[Board]

    def title(self) -> str:
        return "Conclude that the goal follows"

    def text(self) -> str:
        board = self.board
        used = set(board.shown)
        spare = [board.name(each) for each in board.given if each not in used and each.source != "equality"]
        return sentences(
            "The empty clause has no literal that could make it true. So the premises and the negated goal cannot all"
            f" hold, and {brief(self.goal)} is entailed.",
            not board.shown[-1].from_goal
            and "But the negated goal was never used: the premises contradict each other, and would entail any goal"
            " at all.",
            bool(spare) and f"The proof did not need {listed(spare, last='or')}.",
        )

    def frames(self) -> Frames:
        if diagram := self.board.diagram:
            yield diagram.frame(
                "The whole refutation, ending in the empty clause.",
                stage=len(self.board.numbers),
                chosen=[self.board.name(self.board.shown[-1])],
            )


class EndSearch(Step):
    kind = "end-search"
    saturated: bool
    new_clauses: int
    entailed: bool | None
    board: Context[Board]

    def _trap(self) -> str | None:
        """Two clauses that tempt a student to cancel two pairs at once."""
        for a, b in combinations(self.board.given[:_MOST_ROWS], 2):
            pairs = [atom_of(each) for each in a.literals if each.ground and opposite(each) in b.set]
            if len(pairs) > 1:
                return (
                    f"{self.board.name(a)} and {self.board.name(b)} clash on both {brief(pairs[0])} and"
                    f" {brief(pairs[1])}, but only one pair may cancel, and the other then makes the resolvent always"
                    " true."
                )
        return None

    def title(self) -> str:
        return "Run out of new clauses" if self.saturated else "Stop the search"

    def text(self) -> str:
        if self.saturated:
            return sentences(
                "No pair of clauses gives anything new: either nothing cancels, or the resolvent is always true, or it"
                " says no more than a clause that is listed already.",
                self._trap(),
                "Resolution reaches the empty clause whenever there is a contradiction. It has not, so there is none,"
                " and the goal is not entailed.",
            )
        stopped = (
            f"The search stops at its limit after {plural(self.new_clauses, 'new clause')}, without the empty clause."
            " That alone settles nothing, because a longer search might find it."
        )
        if self.entailed is None:
            return f"{stopped} No small counterexample turned up either, so the question stays open."
        if self.entailed:
            return (
                f"{stopped} But a complete search of the truth assignments finds none that satisfies every clause. So"
                " the goal is entailed, and a refutation exists, though it was not found."
            )
        return f"{stopped} A counterexample does settle it."


class Countermodel(Step):
    kind = "show-counterexample"
    world: Context[World]

    def title(self) -> str:
        return "Give a counterexample"

    def text(self) -> str:
        world = self.world
        objects = f" of {plural(world.size, 'object')}" * bool(
            any(world.arities.values()) or world.functions or world.size > 1
        )
        return sentences(
            f"Take a world{objects}{where(world)}.",
            namesakes(world),
            "No premise fails in this world, but the goal does, so no refutation can exist. That is not to say that the"
            " goal is false in every world.",
        )

    def frames(self) -> Frames:
        return world_frames(self.world)
