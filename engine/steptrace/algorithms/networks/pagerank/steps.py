"""The steps of PageRank."""

from collections.abc import Callable

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._common import MOST_LINES, Scores, braces, notes, ranked, scores_said, worth_a_line
from steptrace.algorithms.networks.pagerank.web import Web, passed, spread, updated
from steptrace.inputs.graph import Edge
from steptrace.maths.calculation import calc, statement
from steptrace.maths.functions import abridged, total
from steptrace.maths.names import Name, sub, symbol
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import Term, named, relation, term, unknown
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


def _flowing(web: Web, ranks: Scores, under: Scores, said: str) -> Frame:
    """Each link is as thick as the rank that it carries. An undirected edge shows what goes both ways."""
    picture, edges = web.picture, {edge.id: edge for edge in web.graph.edges}
    flows: dict[Edge, list[Number]] = {}
    for node in picture.shown:
        for edge, out in web.into[node]:
            flow = passed(ranks[edge.source], edge.weight, out)
            flows.setdefault(edges[edge.id], []).append(flow.as_decimal(not flow.exact))
    most = max((total(flow).f for flow in flows.values()), default=0) or 1
    labelled = len(flows) <= 20
    changes = {
        edge: {"weight": round(total(flow).f / most, 2), "label": " ⇄ ".join(map(str, flow)) * labelled}
        for edge, flow in flows.items()
    }
    top = leaders(under)
    return picture.frame(said, notes=notes(under, picture), edges=changes, current=top * (len(top) < web.size))


def _rule(web: Web, node: str, rank: Callable[[str], Term], stranded: Term, ranks: Scores | None) -> Term:
    """The update of one node. Given the `ranks`, a long sum is abridged."""
    links = web.into[node]
    parts = [passed(rank(edge.source), edge.weight, out) for edge, out in (links[:MOST_LINES] if ranks else links)]
    if ranks and len(links) > MOST_LINES:
        whole = total(passed(ranks[edge.source], edge.weight, out) for edge, out in links)
        parts = [abridged(parts, whole, len(links) - MOST_LINES)]
    if web.dead_ends:
        parts.append(spread(stranded, web.size))
    arriving = total(parts) if parts else term(0)
    return arriving if web.damping == 1 else updated(term(web.damping), web.size, arriving)


def _updates(web: Web, old: Scores, new: Scores, key: str, before: str | None, was: str, now: str) -> Working:
    """`before` is the key of the step that found the old ranks, and `was` and `now` are subscripts."""
    lined = worth_a_line(old) if before else []

    def rank(node: str) -> Term:
        return named(Name(f"r{was}({{}})", node), old[node], (before, node) if before and node in lined else None)

    if dead := web.dead_ends:
        held = abridged([rank(node) for node in dead[:MOST_LINES]], web.stranded(old), len(dead[MOST_LINES:]))
        yield calc(f"{key}-stranded", "stranded", held, web.stranded(old), formula=True)
    stranded = named("stranded", web.stranded(old), f"{key}-stranded")
    for node in worth_a_line(new):
        yield calc((key, node), Name(f"r{now}({{}})", node), _rule(web, node, rank, stranded, old), new[node])


class ReadLinks(Step):
    kind = "read-links"
    dead_ends: tuple[str, ...]
    web: Context[Web]

    def title(self) -> str:
        return "See where each node's rank can go"

    def text(self) -> str:
        web, dead = self.web, self.dead_ends
        how = "in proportion to their weights" if web.graph.weighted else "equally"
        counts = [f"{node} has {out}" for node, out in web.out.items() if out]
        return sentences(
            "Picture a surfer who keeps following links at random: a node's rank is the share of time spent there. So"
            f" a node divides its rank {how} among the links that leave it.",
            bool(counts) and f"{'In total weight' if web.graph.weighted else 'Of those links'}, {listed(counts, 8)}.",
            bool(dead)
            and f"{listed(dead)} {agree(len(dead), 'is a dead end', 'are dead ends')}, with no way out. Rank would leak away there, so it is shared among all the nodes instead.",
            bool(web.traps)
            and f"{listed(map(braces, web.traps), 3)} {agree(len(web.traps), 'is a spider trap', 'are spider traps')}: no link leads out, so rank that gets in {'stays for good' if web.damping == 1 else 'leaves only by a random jump'}.",
        )

    def frames(self) -> Frames:
        web = self.web
        under = {node: f"{out} out" if out else "dead end" for node, out in web.out.items()}
        trapped = [node for trap in web.traps for node in trap]
        said = f"The links that leave each node. {scores_said(under)}."
        yield web.picture.frame(said, notes=notes(under, web.picture), current=[*self.dead_ends, *trapped])


class Start(Step):
    kind = "start-evenly"
    rank: Number
    web: Context[Web]

    def title(self) -> str:
        return "Start every node level"

    def text(self) -> str:
        damping, d = self.web.damping, symbol("damping", "d")
        return sentences(
            f"Nothing is known yet, so each node gets {self.rank}.",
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
        yield calc("start", "r₀", term(1) / self.web.size, self.rank)
        if (damping := self.web.damping) != 1:
            jump = (1 - named(symbol("damping", "d"), damping)) / named("n", self.web.size)
            yield calc("floor", "floor", jump, formula=True)

    def frames(self) -> Frames:
        picture = self.web.picture
        yield picture.frame(f"Every node holds {self.rank}.", notes=notes(self.web.start(), picture))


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
        up, top = leaders(change)[0], leaders(new)
        how = "adds up what its links bring" + ", and its part of the rank stranded at dead ends" * bool(web.dead_ends)
        giver = max(web.into[up], key=lambda k: passed(old[k.edge.source], k.edge.weight, k.out), default=None)
        return sentences(
            self.iteration == 1
            and f"Each node {how}. {f'It keeps {web.damping} of that, and adds the floor. ' * (web.damping != 1)}All the nodes use the old ranks, so the total stays 1.",
            old == new and "Nothing changes, so these ranks are the fixed point.",
            old != new
            and f"{up} gains most, from {old[up]} to {new[up]}"
            + (
                ", and its largest supply comes from"
                f" {'its own loop' if giver.edge.source == up else giver.edge.source}."
                if giver
                else "."
            ),
            self.iteration > 1
            and top != leaders(old)
            and f"The lead passes from {listed(leaders(old))} to {listed(top)}.",
            old != new and f"The changes add up to {total(map(abs, change.values())):~} in size.",
            self.iteration == 1 and web.size > MOST_LINES and f"The working shows the {MOST_LINES} highest ranks.",
        )

    def working(self) -> Working:
        count = self.iteration
        before = f"iteration-{count - 1}" if 1 < count <= 3 else None
        return _updates(self.web, self.old, self.new, f"iteration-{count}", before, sub(count - 1), sub(count))

    def frames(self) -> Frames:
        said = (
            f"Each link carries its share of the old rank. New ranks: {scores_said(self.new, worth_a_line(self.new))}."
        )
        yield _flowing(self.web, self.old, self.new, said)


class Solve(Step):
    kind = "solve-fixed-point"
    scores: Context[Scores]
    web: Context[Web]

    def _course(self) -> list[Scores]:
        course = [self.web.start()]
        while len(course) <= 12:
            course.append(self.web.update(course[-1]))
        return course

    def title(self) -> str:
        return "Solve for the ranks that no longer change"

    def text(self) -> str:
        web = self.web
        swinging = False
        if web.damping == 1 and web.size <= MOST_LINES:
            *earlier, last = self._course()
            swinging = last != earlier[-1] and last in earlier
        return sentences(
            "Instead of iterating for ever, ask for ranks that an iteration gives back unchanged. That is"
            f" {plural(web.size, 'linear equation')}, one for each node, and the ranks must add up to 1.",
            web.damping != 1
            and f"The jumps make the solution unique, and every iteration cuts the distance to it to at most {web.damping} of what it was.",
            swinging
            and "Without jumps the iterations here go round in a cycle and never settle: the solution is their average.",
            web.damping == 1
            and len(web.closed) > 1
            and "With no jumps and several traps there are many solutions. This one leaves each trap with what flows into it from the even start.",
            web.damping == 1
            and not all(self.scores.values())
            and f"The rank of {listed(node for node, rank in self.scores.items() if not rank)} drains away to 0, which is what damping is there to prevent.",
        )

    def working(self) -> Working:
        web = self.web

        def rank(node: str) -> Term:
            return unknown(Name("r({})", node))

        if web.size <= MOST_LINES and len(web.graph.edges) <= 100:
            stranded = total(map(rank, web.dead_ends))
            for node in web.graph.nodes:
                yield statement(("equation", node), Name("r({})", node), _rule(web, node, rank, stranded, None))
            yield statement("total", "total", relation(total(map(rank, web.graph.nodes)), "=", 1))
        for node in worth_a_line(self.scores):
            yield calc(("rank", node), Name("r({})", node), self.scores[node])

    def frames(self) -> Frames:
        names, course = ranked(self.scores)[:5], self._course()
        times = range(len(course))
        drawn = [marks.curve(f"course:{n}", times, [round(r[n].f, 5) for r in course], group=n) for n in names]
        drawn += [
            marks.line(f"limit:{n}", (0, self.scores[n]), (times[-1], self.scores[n]), group=n, dashed=True)
            for n in names
        ]
        said = f"The ranks over {times[-1]} iterations, with the fixed point dashed. {scores_said(self.scores, names)}."
        axes = Axis("iteration", 0, times[-1], whole=True), Axis("rank", low=0)
        yield Plot("course", "Iterations and fixed point", said, *axes, drawn, names).frame(said)


class Check(Step):
    kind = "check-fixed-point"
    scores: Context[Scores]
    web: Context[Web]

    def title(self) -> str:
        return "Check by iterating once more"

    def text(self) -> str:
        return (
            "Put the solution through the update. Every rank comes back as it went in: what flows into each node now"
            " just replaces what flows out."
        )

    def working(self) -> Working:
        return _updates(self.web, self.scores, self.scores, "check", "rank", "", "")

    def frames(self) -> Frames:
        said = f"The steady flow along each link. Ranks: {scores_said(self.scores, worth_a_line(self.scores))}."
        yield _flowing(self.web, self.scores, self.scores, said)


def remark(web: Web, scores: Scores) -> str:
    """What the ranking shows that a count of links would not."""
    top, counts = leaders(scores), {node: len(links) for node, links in web.into.items()}
    most, unlinked = leaders(counts), [node for node, count in counts.items() if not count]
    trap = next((trap for trap in web.traps if top[0] in trap), None)
    if len(top) == web.size:
        return ""
    return sentences(
        trap is not None
        and f"The trap {braces(trap)} holds {total(scores[node] for node in trap):%} of all the rank, with {ratio(len(trap), web.size):%} of the nodes.",
        top[0] not in most
        and f"{most[0]} has more links coming in than {top[0]} ({counts[most[0]]} against {counts[top[0]]}), but a link counts for more when its source ranks high and has few others.",
        top[0] in most
        and len(most) > len(top)
        and f"A count of links would not separate {listed(most)}: it matters where the links come from.",
        bool(unlinked)
        and web.damping != 1
        and f"Nothing links to {listed(unlinked)}, and so {agree(len(unlinked), 'it gets', 'they get')} only what is shared among all.",
    )
