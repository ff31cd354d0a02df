"""The links, the start and the iterations."""

from collections.abc import Callable
from itertools import chain

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._ranking import Scores, notes, scores_said, worth_a_line
from steptrace.algorithms.networks._wording import MOST_LINES, braces, called
from steptrace.algorithms.networks.pagerank.web import Web, floor, passed, spread, updated
from steptrace.inputs.graph import Edge
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import abridged, total
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import ZERO, Number, inexact, ratio
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.table import MOST_COLUMNS, Table, row


def flowing(web: Web, ranks: Scores, under: Scores, said: str) -> Frame:
    """Each link is as thick as the rank that it carries. An undirected edge shows what goes both ways."""
    picture, edges = web.picture, {edge.id: edge for edge in web.graph.edges}
    flows: dict[Edge, list[Number]] = {}
    for node in picture.shown:
        for edge, out in web.into[node]:
            flow = passed(ranks[edge.source], edge.weight, out)
            flows.setdefault(edges[edge.id], []).append(flow.as_decimal(not flow.exact))
    most = max((total(flow).f for flow in flows.values()), default=0) or 1
    labelled = len(flows) <= 20
    # Short fractions are easy to compare. If one is long, all give way to decimals.
    short = all(0 < x.d <= 100 for x in chain(under.values(), *flows.values()))
    written = "{}".format if short else "{:~}".format
    changes = {
        edge: {"weight": round(total(flow).f / most, 2), "label": " ⇄ ".join(map(written, flow)) * labelled}
        for edge, flow in flows.items()
    }
    top = leaders(under)
    return picture.frame(
        said,
        notes={node: written(under[node]) for node in picture.shown},
        edges=changes,
        current=top * (len(top) < web.size),
    )


def rule(web: Web, node: str, rank: Callable[[str], Term], stranded: Term, ranks: Scores | None) -> Term:
    """The update of one node. Given the `ranks`, a long sum is abridged."""
    links = web.into[node]
    parts = [passed(rank(edge.source), edge.weight, out) for edge, out in (links[:MOST_LINES] if ranks else links)]
    if ranks and len(links) > MOST_LINES:
        whole = total(passed(ranks[edge.source], edge.weight, out) for edge, out in links)
        parts = [abridged(parts, whole, len(links) - MOST_LINES)]
    if web.dead_ends:
        parts.append(spread(stranded, web.size))
    arriving = total(parts) if parts else term(0)
    return arriving if web.damping == 1 else updated(term(web.damping), web.size // web.whole, arriving)


def updates(web: Web, old: Scores, new: Scores, key: str, before: str | None, was: str, now: str) -> Working:
    """`before` is the key of the step that found the old ranks, and `was` and `now` are subscripts."""
    lined = worth_a_line(old) if before else []

    def rank(node: str) -> Term:
        return named(Name(f"r{was}({{}})", node), old[node], (before, node) if before and node in lined else None)

    if dead := web.dead_ends:
        held = abridged([rank(node) for node in dead[:MOST_LINES]], web.stranded(old), len(dead[MOST_LINES:]))
        yield calc(f"{key}-stranded", "stranded", held, web.stranded(old), formula=True)
    stranded = named("stranded", web.stranded(old), f"{key}-stranded")
    for node in worth_a_line(new):
        yield calc((key, node), Name(f"r{now}({{}})", node), rule(web, node, rank, stranded, old), new[node])


def _matrix(web: Web) -> Frame:
    rows = []
    for node, links in web.into.items():
        shares = dict.fromkeys(web.graph.nodes, ZERO) | dict.fromkeys(web.dead_ends, ratio(1, web.size))
        for edge, out in links:
            shares[edge.source] += edge.weight / out
        rows.append(row(node, [node, *shares.values()], [None, *map(float, shares.values())]))
    said = "The share of each column's rank that goes to each row. Every column adds up to 1."
    return Table("matrix", "The transition matrix", said, ["to \\ from", *web.graph.nodes], rows).frame(said)


class ReadLinks(Step):
    kind = "read-links"
    dead_ends: tuple[str, ...]
    web: Context[Web]

    def title(self) -> str:
        return "See where each node's rank can go"

    def text(self) -> str:
        web, dead = self.web, self.dead_ends
        how = "in proportion to their weights" if web.graph.weighted else "equally"
        counts = [f"{called(node)} has {out}" for node, out in web.out.items() if out]
        return sentences(
            "Picture a surfer who keeps following links at random: a node's rank is the share of time spent there. So"
            f" a node divides its rank {how} among the links that leave it.",
            bool(counts) and f"{'In total weight' if web.graph.weighted else 'Of those links'}, {listed(counts, 8)}.",
            bool(dead)
            and (
                f"{called(dead, 'Node')} {agree(len(dead), 'is a dead end', 'are dead ends')}, with no way out. Rank"
                " would leak away there, so it is shared among all the nodes instead."
            ),
            bool(web.traps)
            and (
                f"{listed(map(braces, web.traps), 3)} {agree(len(web.traps), 'is a spider trap', 'are spider traps')}:"
                " no link leads out, so rank that gets in"
                f" {'stays for good' if web.damping == 1 else 'leaves only by a random jump'}."
            ),
        )

    def frames(self) -> Frames:
        web = self.web
        under = {node: f"{out} out" if out else "dead end" for node, out in web.out.items()}
        trapped = [node for trap in web.traps for node in trap]
        said = f"The links that leave each node. {scores_said(under)}."
        yield web.picture.frame(said, notes=notes(under, web.picture), current=[*self.dead_ends, *trapped])
        if web.size < MOST_COLUMNS:
            yield _matrix(web)


class Start(Step):
    kind = "start-evenly"
    rank: Number
    """The mean."""
    web: Context[Web]

    def _level(self) -> bool:
        return all(each == self.rank for each in self.web.start.values())

    def title(self) -> str:
        return "Start every node level" if self._level() else "Start from the given ranks"

    def text(self) -> str:
        damping, d = self.web.damping, symbol("damping", "d")
        return sentences(
            (
                f"Nothing is known yet, so each node gets {self.rank}."
                if self._level()
                else f"The ranks start at {scores_said(self.web.start)}."
            ),
            (
                f"With {d} = 1 the surfer never jumps, so a node's new rank is just what its links bring it."
                if damping == 1
                else (
                    f"The surfer follows a link with chance {d} = {damping}, and otherwise jumps to a random node. The"
                    " jumps give every node a floor, whoever links to it."
                )
            ),
        )

    def working(self) -> Working:
        web = self.web
        if self._level():
            yield calc("start", "r₀", term(1) / web.size if web.whole == 1 else self.rank, self.rank)
        if web.damping != 1:
            yield calc("floor", "floor", floor(term(web.damping), web.size // web.whole))

    def frames(self) -> Frames:
        web = self.web
        yield web.picture.frame(f"The first ranks. {scores_said(web.start)}.", notes=notes(web.start, web.picture))


class Iterate(Step):
    kind = "pass-rank"
    iteration: int
    old: Context[Scores]
    new: Context[Scores]
    web: Context[Web]

    def title(self) -> str:
        return f"Iteration {self.iteration}: pass the rank along"

    def text(self) -> str:
        old, new, web = self.old, self.new, self.web
        change = {node: new[node] - old[node] for node in new}
        (up, *level), top = leaders(change), leaders(new)
        how = "adds up what its links bring" + ", and its part of the rank stranded at dead ends" * bool(web.dead_ends)
        before, after = f"{old[up]:~}", f"{new[up]:~}"
        if before == after:
            before, after = apart(inexact(old[up].f), inexact(new[up].f))
        supplies: Scores = {}
        for edge, out in web.into[up]:
            supplies[edge.source] = supplies.get(edge.source, ZERO) + passed(old[edge.source], edge.weight, out)
        givers = leaders(supplies) if web.damping and any(supplies.values()) else ()
        return sentences(
            self.iteration == 1
            and (
                f"Each node {how}. {f'It keeps {web.damping} of that, and adds the floor. ' * (web.damping != 1)}All"
                f" the nodes use the old ranks, so the total stays {web.whole}."
            ),
            old == new and "Nothing changes, so these ranks are the fixed point.",
            old != new
            and f"{called(up, 'Node')} gains most, from {before} to {after}"
            + f", and {called(level)} {agree(len(level), 'gains', 'gain')} as much" * bool(level)
            + ".",
            old != new
            and bool(givers)
            and f"{'Along links, the' if web.dead_ends else 'The'} largest supply to {called(up)} comes from"
            f" {'its own loop' if givers == (up,) else called(givers)}{', equally' * (len(givers) > 1)}.",
            self.iteration > 1
            and top != leaders(old)
            and f"Now {called(top)} {agree(len(top), 'leads alone', 'share the lead')}.",
            old != new and f"The changes add up to {total(map(abs, change.values())):~} in size.",
            self.iteration == 1 and web.size > MOST_LINES and f"The working shows the {MOST_LINES} highest ranks.",
        )

    def working(self) -> Working:
        count = self.iteration
        before = f"iteration-{count - 1}" if 1 < count <= 3 else None
        return updates(self.web, self.old, self.new, f"iteration-{count}", before, sub(count - 1), sub(count))

    def frames(self) -> Frames:
        said = (
            f"Each link carries its share of the old rank. New ranks: {scores_said(self.new, worth_a_line(self.new))}."
        )
        yield flowing(self.web, self.old, self.new, said)
