from collections.abc import Sequence
from itertools import islice
from typing import Literal

from pydantic import Field

from steptrace.algorithms.clustering._choosing import Clusters, by_name
from steptrace.algorithms.clustering._cloud import cluster_names
from steptrace.algorithms.clustering._measuring import MOST_ROWS, TABLED, Measured, MeasureDistances, space_of
from steptrace.algorithms.clustering._points import at_most_rows
from steptrace.algorithms.clustering._space import Space
from steptrace.algorithms.clustering.hierarchical.dendrogram import Scene
from steptrace.algorithms.clustering.hierarchical.diana import splinter
from steptrace.algorithms.clustering.hierarchical.linkage import SQUARED, Forest, Join, Linkage, LinkageName
from steptrace.algorithms.clustering.hierarchical.splitting import Split
from steptrace.algorithms.clustering.hierarchical.steps import Cut, Merge, MoreLevels
from steptrace.errors import InputError
from steptrace.inputs.fields import NonNegative, Size
from steptrace.maths.number import Number
from steptrace.maths.words import rows_word
from steptrace.trace.flow import Steps, fold
from steptrace.trace.step import Record

MOST_DIVIDED = 1500
MOST_LISTED = 50_000_000
"""Bytes in the lists of every merge's members."""


class Problem(Measured):
    linkage: LinkageName = Field("single", description="The distance between two clusters, when merging.")
    direction: Literal["agglomerative", "divisive"] = Field(
        "agglomerative",
        description=(
            f"Merge from the bottom up, or split from the top down by DIANA, which takes at most {MOST_DIVIDED:,} rows."
        ),
    )
    k: Size | None = Field(None, description="Cut the tree into this many clusters.")
    cut: NonNegative | None = Field(None, description="Cut the tree at this height. Merges at exactly it are kept.")


class Merged(Record):
    members: tuple[str, ...]
    height: Number


class Result(Record):
    merges: tuple[Merged, ...]
    clusters: Clusters


def hierarchical(problem: Problem) -> Steps[Result]:
    names, divisive = problem.rows.names, problem.direction == "divisive"
    if problem.k is not None and problem.cut is not None:
        raise InputError("give k or cut, not both", "cut")
    at_most_rows(problem.k or 1, len(names), "k")
    if not divisive and problem.linkage in SQUARED and problem.metric != "euclidean":
        raise InputError(
            f"{problem.linkage} linkage works with means, and so needs the euclidean metric, not {problem.metric}",
            "metric",
        )
    space = yield from space_of(problem, MOST_DIVIDED if divisive else MOST_ROWS)
    linkage = Linkage(space, "complete" if divisive else problem.linkage)
    scene = Scene(space, space.cloud(cluster_names(TABLED)), divisive)
    start = (
        f"All the {rows_word()} start in one cluster, and distances alone decide how it splits."
        if divisive
        else f"Each {rows_word(1)} starts as a cluster of its own, and distances alone decide which merge."
    )
    yield MeasureDistances(start, space, scene.cloud)
    first, last = (TABLED, 0) if len(names) <= TABLED else (4, 0) if divisive else (2, 4)
    joins = yield from fold(
        divide(space, scene) if divisive else agglomerate(linkage, scene), MoreLevels.of, first, last
    )
    _check_listing(names, joins)
    scene.joins += joins
    groups = cut_tree(joins, len(names), problem.k, None if problem.cut is None else linkage.key_of(problem.cut))
    yield Cut(problem.k, problem.cut, tuple(map(len, groups)), groups, tuple(joins), scene)
    merges = tuple([Merged(tuple([names[row] for row in join.rows]), join.height) for join in joins])
    return Result(merges, by_name(names, groups))


def _check_listing(names: Sequence[str], joins: Sequence[Join]) -> None:
    sizes = [len(name.encode()) + 3 for name in names]
    if (
        len(sizes) * sum(sizes) > MOST_LISTED
        and (size := sum(sum(map(sizes.__getitem__, join.left + join.right)) for join in joins)) > MOST_LISTED
    ):
        raise InputError(
            f"listing the members of every merge would take {size:,} bytes, past the limit of {MOST_LISTED:,}. Give the"
            " rows shorter names",
            "data",
        )


def agglomerate(linkage: Linkage, scene: Scene) -> Steps[list[Join]]:
    forest, joins = Forest(linkage), list[Join]()
    while len(clusters := forest.clusters) > 1:
        pair, *level = islice(forest.closest(), 2)
        a, b = clusters[pair[0]], clusters[pair[1]]
        rival = (clusters[level[0][0]], clusters[level[0][1]]) if level else None
        joins.append(Join(a.rows, b.rows, linkage.height(a, b), linkage.key(a, b)))
        before = tuple(clusters.values()) if len(clusters) <= TABLED else ()
        forest.merge(*pair)
        inverted = len(joins) > 1 and joins[-1].key < joins[-2].key
        yield Merge(len(joins), joins[-1].height, inverted, (a, b), clusters[pair[0]], rival, before, linkage, scene)
    return joins


def _widest(space: Space, rows: tuple[int, ...], bound: Number) -> tuple[int, int]:
    """No pair is further apart than `bound`, so where distances tie, the first row may settle it."""
    ends = space.extreme(rows[:1], rows, -1)
    return ends if space.key(*ends) == bound else space.extreme(rows, rows, -1)


def divide(space: Space, scene: Scene) -> Steps[list[Join]]:
    """Gives the forks lowest first, as merging would."""
    whole, joins = tuple(range(len(space))), list[Join]()
    widest = {whole: space.extreme(whole, whole, -1)} if len(whole) > 1 else {}
    while widest:
        rows = max(widest, key=lambda rows: (space.key(*widest[rows]), -rows[0]))
        ends, split = widest.pop(rows), splinter(space, rows)
        left, right = sorted([tuple(sorted(split.leavers)), split.stayers])
        joins.append(Join(left, right, space.distance(*ends), space.key(*ends)))
        widest |= {part: _widest(space, part, joins[-1].key) for part in (left, right) if len(part) > 1}
        yield Split(len(joins), joins[-1].height, rows, ends, split, scene)
    return joins[::-1]


def cut_tree(joins: list[Join], size: int, k: int | None, limit: Number | None) -> list[tuple[int, ...]]:
    """A merge is kept only if those below it are."""
    groups: dict[int, tuple[int, ...]] = {row: (row,) for row in range(size)}
    for join in joins[: size - (k or 1)]:
        if (
            (limit is None or join.key <= limit)
            and groups.get(join.left[0]) == join.left
            and groups.get(join.right[0]) == join.right
        ):
            groups[join.left[0]] = join.rows
            del groups[join.right[0]]
    return list(groups.values())
