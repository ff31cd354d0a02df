"""Cutting back a grown tree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import Field

from steptrace.algorithms.trees._drawing import Scene
from steptrace.algorithms.trees._levels import GrowthSettings
from steptrace.algorithms.trees._tree import Node, Tree
from steptrace.errors import InputError, quoted
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.fields import NonNegative, default, read_number
from steptrace.inputs.labels import find, label_of
from steptrace.inputs.table import Table, TableData
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import V, total
from steptrace.maths.names import symbol
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import plural, rows, spoken
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Context, Frames, Step, Working


class TreeSettings(GrowthSettings):
    prune: Literal["none", "reduced-error", "cost-complexity"] = Field("none", description="How to cut the tree back.")
    validation: Table | None = Field(
        None, description="For reduced-error pruning: held-out rows, with the same columns."
    )
    alpha: NonNegative = default(0, "For cost-complexity pruning: the price of a leaf, in error rate.")


class Pruning(Step):
    """One node weighed against the leaf that could replace it."""

    node: int
    pruned: bool
    subtree: Context[Node]
    tree: Context[Tree]
    """As it is before this step."""
    scene: Context[Scene]

    @cached_property
    def after(self) -> Tree:
        return replace(self.tree, cut=self.tree.cut | {self.subtree}) if self.pruned else self.tree

    def title(self) -> str:
        return f"{'Prune' if self.pruned else 'Keep'} the test at {self.subtree.place.called}"

    def frames(self) -> Frames:
        said = (
            f"The node at {self.subtree.place.called}"
            f" {'becomes a leaf, and all below it fades' if self.pruned else 'stays'}."
        )
        yield self.scene.finished(self.after, said, current=[self.subtree.place])


class CheckOnValidation(Pruning):
    kind = "prune-by-validation"
    as_subtree: Number
    as_leaf: Number
    reached: int

    def text(self) -> str:
        answer = spoken(self.subtree.place.answers[0])
        if not self.reached:
            return (
                f"No held-out row comes here, so nothing speaks for this test, and a leaf that says {answer} is"
                " simpler."
            )
        subtree, leaf = apart(self.as_subtree, self.as_leaf)
        unit = "errors" if self.tree.criterion.classes else "squared errors"
        verdict = (
            "The test earns its keep."
            if not self.pruned
            else "They show no gain from the test, and the leaf is simpler: cut it."
            if self.as_leaf == self.as_subtree
            else "The leaf does better, so the test was only fitting the training rows: cut it."
        )
        return (
            f"On the held-out {rows(self.reached)} here, the {unit} come to {subtree} with the subtree, and to {leaf}"
            f" with a leaf that says {answer}. {verdict}"
        )

    def working(self) -> Working:
        if self.reached:
            yield calc(
                (f"node-{self.node}", "subtree-error"), "error of the subtree", term(self.as_subtree) / self.reached
            )
            yield calc((f"node-{self.node}", "leaf-error"), "error of a leaf", term(self.as_leaf) / self.reached)


def link_strength(as_leaf: V, as_subtree: V, leaves: V) -> V:
    return (as_leaf - as_subtree) / (leaves - 1)


class WeakestLink(Pruning):
    kind = "prune-weakest-link"
    strength: Number
    as_leaf: Context[Number]
    as_subtree: Context[Number]
    leaves: Context[int]
    alpha: Context[Number]

    def text(self) -> str:
        strength, alpha = apart(self.strength, self.alpha)
        price = f"{symbol('alpha', 'α')} = {alpha}"
        verdict = (
            f"That is no more than the price of a leaf, {price}, so cut it."
            if self.pruned
            else f"That is above the price of a leaf, {price}, so it stays, and so does every stronger test."
        )
        return (
            "The weakest test is the one that saves the least training error for the leaves that it adds. Here it has"
            f" {plural(self.leaves, 'leaf', 'leaves')} in place of one, and saves {strength} for each extra leaf."
            f" {verdict}"
        )

    def working(self) -> Working:
        size = term(self.tree.criterion.size(self.tree.root.place.tally))
        working = link_strength(
            named("R(leaf)", self.as_leaf / size),
            named("R(subtree)", self.as_subtree / size),
            named("leaves", self.leaves),
        )
        yield calc((f"node-{self.node}", "strength"), "g", working, self.strength, formula=True)


class MorePruning(Step):
    kind = "more-pruning"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Weigh {self.skipped.size} more tests"

    def text(self) -> str:
        before, after = len(self.skipped.first.tree.leaves()), len(self.skipped.last.after.leaves())
        return f"Each is weighed in the same way. Over these, the number of leaves goes from {before} to {after}."


class _Held(NamedTuple):
    row: Row
    target: Number | str


def _held_out(table: TableData, data: Dataset, numeric: bool) -> list[_Held]:
    places = []
    for column in (*data.features, data.target):
        if (name := find(column.name, table.columns)) is None:
            raise InputError(f"validation has no column {quoted(column.name)}", "validation", "columns")
        places.append(table.columns.index(name))
    held = []
    for index, cells in enumerate(table.rows):
        *values, target = (cells[place] for place in places)
        try:
            label = read_number(target) if numeric else find(label_of(target), data.classes) or label_of(target)
            held.append(_Held(data.read_row(values, "it", partial=True), label))
        except ValueError as error:
            raise InputError(f"row {index + 1} of validation: {error}", "validation", "rows", index) from None
    return held


def _miss(answer: Number | str, target: Number | str) -> Number:
    if isinstance(answer, Number) and isinstance(target, Number):
        return (answer - target) ** 2
    return ZERO if answer == target else ONE


def _reduced_error(tree: Tree, held: Sequence[_Held], scene: Scene) -> Steps[Tree]:
    misses: dict[Node, list[Number]] = {node: [] for node in tree.nodes()}
    errors = dict.fromkeys(misses, ZERO)
    for row, target in held:
        for node in (path := tree.path(row)):
            misses[node].append(_miss(node.place.answers[0], target))
        errors[path[-1]] += misses[path[-1]][-1]
    for node in sorted((node for node in misses if node.children), key=lambda node: -node.place.depth):
        as_subtree, as_leaf = total([errors[each] for each in (node, *node.children)]), total(misses[node])
        step = CheckOnValidation(
            node.place.number, as_leaf <= as_subtree, node, tree, scene, as_subtree, as_leaf, len(misses[node])
        )
        yield step
        tree, errors[node] = step.after, min(as_subtree, as_leaf)
    return tree


def _cost_complexity(tree: Tree, alpha: Number, scene: Scene) -> Steps[Tree]:
    size = tree.criterion.size(tree.root.place.tally)
    nodes = {node.place: node for node in tree.nodes()}
    as_leaf = {node: tree.criterion.errors(place.tally) for place, node in nodes.items()}
    errors, leaves = dict(as_leaf), dict.fromkeys(as_leaf, 1)
    strengths: dict[Node, Number] = {}

    def weigh(node: Node) -> None:
        errors[node], leaves[node] = (
            total([errors[child] for child in node.children]),
            sum(leaves[child] for child in node.children),
        )
        strengths[node] = link_strength(as_leaf[node] / size, errors[node] / size, ZERO + leaves[node])

    for node in reversed(nodes.values()):
        if node.children:
            weigh(node)
    while strengths:
        node = _weakest(strengths)
        step = WeakestLink(
            node.place.number,
            strengths[node] <= alpha,
            node,
            tree,
            scene,
            strengths[node],
            as_leaf[node],
            errors[node],
            leaves[node],
            alpha,
        )
        yield step
        if not step.pruned:
            break
        for gone in tree.nodes(node):
            strengths.pop(gone, None)
        tree, errors[node], leaves[node] = step.after, as_leaf[node], 1
        while node.place.parent:
            weigh(node := nodes[node.place.parent])
    return tree


def _weakest(strengths: Mapping[Node, Number]) -> Node:
    reach = min([strength.f for strength in strengths.values()]) * (1 + 1e-9)
    return min(
        (node for node, each in strengths.items() if each.f <= reach),
        key=lambda node: (strengths[node], node.place.number),
    )


def prune(tree: Tree, settings: TreeSettings, scene: Scene) -> Steps[Tree]:
    if settings.prune == "reduced-error":
        if settings.validation is None:
            raise InputError("validation is missing: reduced-error pruning needs held-out rows", "validation")
        held = _held_out(settings.validation, tree.data, settings.regresses)
        return (yield from fold(_reduced_error(tree, held, scene), MorePruning, first=5))
    if settings.validation is not None:
        raise InputError('validation is used only with "prune": "reduced-error"', "validation")
    if settings.prune == "cost-complexity":
        return (yield from fold(_cost_complexity(tree, settings.alpha, scene), MorePruning, first=5))
    if settings.alpha:
        raise InputError('alpha is used only with "prune": "cost-complexity"', "alpha")
    return tree
