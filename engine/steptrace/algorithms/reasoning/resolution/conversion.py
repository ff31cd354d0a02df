"""The steps that turn the premises and the denied goal into clauses."""

from collections.abc import Iterator, Sequence

from steptrace.algorithms.reasoning._logic.clauses import Rewrite, Rule
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    FALSE,
    IFF,
    NOT,
    OR,
    SOME,
    TRUE,
    XOR,
    Tree,
    walk,
)
from steptrace.algorithms.reasoning._logic.writing import brief, line
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Step, Working

MOST_LINES = 25
_WORDS: dict[Rule, tuple[str, str]] = {
    "biconditionals": ("Remove {}", "A clause can hold only ∨ and ¬."),
    "implications": ("Remove →", "α → β fails only when α is true and β is false, so it says the same as ¬α ∨ β."),
    "negations": (
        "Move ¬ inwards",
        "In a clause, ¬ stands only before an atom.",
    ),
    "constants": (
        "Remove true and false",
        "True settles a disjunction and drops out of a conjunction. False does the opposite.",
    ),
    "standardise": (
        "Give each quantifier its own variable",
        "The quantifiers are about to go, and two that share a name would then be taken for one.",
    ),
    "skolemise": ("Skolemise", "∃ says that some object exists, so give that object a name that nothing else uses."),
    "universals": ("Drop ∀", "Every variable that is left is universal, so the quantifiers can go without saying."),
    "distribute": (
        "Distribute ∨ over ∧",
        (
            "A clause holds no ∧, and each of its literals once. Where ∧ is inside ∨, bring it out: α ∨ (β ∧ γ) is (α ∨"
            " β) ∧ (α ∨ γ)."
        ),
    ),
}
_LAWS = {
    NOT: "Two negations cancel.",
    AND: "By De Morgan's law, ¬(α ∧ β) is ¬α ∨ ¬β.",
    OR: "“Neither” means “both not”: ¬(α ∨ β) is ¬α ∧ ¬β.",
    ALL: "“Not all” means “some not”: ¬∀x α is ∃x ¬α.",
    SOME: "“There is none” means “all not”: ¬∃x α is ∀x ¬α.",
    TRUE.op: "Not true is false.",
    FALSE.op: "Not false is true.",
}


def _negated(of: Tree, negated: bool = False) -> Iterator[str]:
    """The signs that a negation meets on its way in."""
    if negated:
        yield of.op
    for part in () if of.op == ATOM else of.parts:
        yield from _negated(part, negated != (of.op == NOT))


class DenyGoal(Step):
    kind = "negate-goal"
    sentences: Context[dict[str, Tree]]
    goal: Context[Tree]

    def title(self) -> str:
        return "Suppose that the goal is false"

    def text(self) -> str:
        if len(self.sentences) == 1:
            return (
                "Resolution proves by contradiction. With no premises, start from the negation of the goal alone: if"
                " that can never be true, the goal always is."
            )
        return (
            f"Resolution proves by contradiction. Add the negation of {brief(self.goal)} to the premises: if they"
            " cannot all be true together, the goal must hold wherever the premises do."
        )

    def working(self) -> Working:
        *premises, denial = self.sentences.items()
        for label, sentence in [*premises[:MOST_LINES], denial]:
            yield line(("given", *label.split()), label, sentence)


class Convert(Step):
    kind = "convert-to-cnf"
    rules: list[Rule]

    def title(self) -> str:
        return "Convert to conjunctive normal form"

    def text(self) -> str:
        return sentences(
            "Resolution works on clauses, which are disjunctions of atoms and negated atoms.",
            (
                f"Getting there takes {plural(len(self.rules), 'rule')} here."
                if self.rules
                else "Every sentence is made of clauses already, so there is nothing to rewrite."
            ),
        )


class ApplyRule(Step):
    kind = "rewrite"
    rule: Rule
    rewrites: Context[dict[str, Rewrite]]

    def title(self) -> str:
        ops = {part.op for part in walk(*[each.before for each in self.rewrites.values()])}
        return _WORDS[self.rule][0].format(listed(op for op in (IFF, XOR) if op in ops))

    def _remarks(self, rewrites: Sequence[Rewrite]) -> list[str | bool]:
        parts = list(walk(*[each.before for each in rewrites]))
        if self.rule == "biconditionals":
            ops = {part.op for part in parts}
            return [IFF in ops and "α ↔ β is (α → β) ∧ (β → α).", XOR in ops and "α ⊕ β is (α ∨ β) ∧ ¬(α ∧ β)."]
        if self.rule == "negations":
            met = {op for each in rewrites for op in _negated(each.before)}
            return [law for op, law in _LAWS.items() if op in met]
        if self.rule != "skolemise":
            return []
        witnesses = [pair for each in rewrites for pair in each.witnesses]
        return [
            f"Here {listed([f'{name} becomes {brief(term, 40)}' for name, term in witnesses])}.",
            any(term.parts for _, term in witnesses)
            and f"Under {ALL} the object may differ from case to case, so it is a function of those variables: a"
            f" constant would claim that one object serves for all.",
            (
                "The new sentence need not be equivalent to the old, but can be satisfied exactly when the old one can,"
                " which is all that a refutation needs."
            ),
        ]

    def text(self) -> str:
        count = len(self.rewrites)
        changed = f"This changes {listed(label.replace('negated', 'the negated') for label in self.rewrites)}."
        return sentences(
            _WORDS[self.rule][1],
            *self._remarks(list(self.rewrites.values())),
            changed,
            count > MOST_LINES and f"The first {MOST_LINES} are shown.",
        )

    def working(self) -> Working:
        for label, rewrite in list(self.rewrites.items())[:MOST_LINES]:
            yield line((self.rule, *label.split()), label, rewrite.after)
