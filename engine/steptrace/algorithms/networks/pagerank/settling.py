"""The fixed point, and what the last ranks show."""

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.networks._ranking import Scores, ranked, scores_said, worth_a_line
from steptrace.algorithms.networks._wording import MOST_LINES, braces, called
from steptrace.algorithms.networks.pagerank.steps import flowing, rule, updates
from steptrace.algorithms.networks.pagerank.web import Web
from steptrace.maths.calculation import calc, statement
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import ratio
from steptrace.maths.terms import Term, relation, unknown
from steptrace.maths.words import agree, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_FOLLOWED = 12
"""How many iterations are set beside the fixed point."""


class Solve(Step):
    kind = "solve-fixed-point"
    scores: Context[Scores]
    web: Context[Web]

    def _course(self) -> list[Scores]:
        course = [self.web.start]
        while len(course) <= _FOLLOWED:
            course.append(self.web.update(course[-1]))
        return course

    def title(self) -> str:
        return "Solve for the ranks that no longer change"

    def text(self) -> str:
        web = self.web
        swinging, empty = False, [node for node, rank in self.scores.items() if not rank]
        fate = "drains away to" if all(web.start[node] for node in empty) else "ends at"
        if web.damping == 1 and web.size <= MOST_LINES:
            *earlier, last = self._course()
            swinging = last != earlier[-1] and last in earlier
        return sentences(
            "Instead of iterating for ever, ask for ranks that an iteration gives back unchanged. That is"
            f" {plural(web.size, 'linear equation')}, one for each node, and the ranks must add up to {web.whole}.",
            web.damping != 1
            and (
                "The jumps make the solution unique, and every iteration cuts the distance to it to at most"
                f" {web.damping} of what it was."
            ),
            swinging
            and (
                "Without jumps the iterations here go round in a cycle and never settle: the solution is their average."
            ),
            web.damping == 1
            and len(web.closed) > 1
            and (
                "With no jumps and several traps there are many solutions. This one leaves each trap with what flows"
                " into it from the start."
            ),
            web.damping == 1
            and bool(empty)
            and f"The rank of {called(empty)} {fate} 0, which is what damping is there to prevent.",
        )

    def working(self) -> Working:
        web = self.web

        def rank(node: str) -> Term:
            return unknown(Name("r({})", node))

        if web.size <= MOST_LINES and len(web.graph.edges) <= 100:
            stranded = total(map(rank, web.dead_ends))
            for node in web.graph.nodes:
                yield statement(("equation", node), Name("r({})", node), rule(web, node, rank, stranded, None))
            yield statement("total", "total", relation(total(map(rank, web.graph.nodes)), "=", web.whole))
        for node in worth_a_line(self.scores):
            yield calc(("rank", node), Name("r({})", node), self.scores[node])

    def frames(self) -> Frames:
        names, course = ranked(self.scores, 5), self.web.sketch(_FOLLOWED)
        times = range(_FOLLOWED + 1)
        drawn = [marks.curve(f"course:{n}", times, course[n], group=n) for n in names]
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
        return updates(self.web, self.scores, self.scores, "check", "rank", "", "")

    def frames(self) -> Frames:
        said = f"The steady flow along each link. Ranks: {scores_said(self.scores, worth_a_line(self.scores))}."
        yield flowing(self.web, self.scores, self.scores, said)


def remark(web: Web, scores: Scores) -> str:
    """What the ranking shows that a count of links would not."""
    top, counts = leaders(scores), {node: len(links) for node, links in web.into.items()}
    most, unlinked = leaders(counts), [node for node, count in counts.items() if not count]
    trap = next((trap for trap in web.traps if top[0] in trap), None)
    if len(top) == web.size:
        return ""
    weighted = web.graph.weighted
    share = "gives it much of its weight" if weighted else "has few others"
    return sentences(
        trap is not None
        and (
            f"The trap {braces(trap)} holds {total(scores[node] for node in trap) / web.whole:%} of all the rank, with"
            f" {ratio(len(trap), web.size):%} of the nodes."
        ),
        top[0] not in most
        and (
            f"{called(most[0], 'Node')} has more links coming in than {called(top[0])} ({counts[most[0]]} against"
            f" {counts[top[0]]}), but a link counts for more when its source ranks high and {share}."
        ),
        top[0] in most
        and len(most) > len(top)
        and f"A count of links would not separate {called(most)}: it matters where the links come"
        f" from{', and what they weigh' * weighted}.",
        bool(unlinked)
        and web.damping != 1
        and (
            f"Nothing links to {called(unlinked)}, and so {agree(len(unlinked), 'it gets', 'they get')} only what is"
            " shared among all."
        ),
    )
