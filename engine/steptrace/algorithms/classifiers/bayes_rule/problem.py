from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from pydantic import Field

from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Label, Probability
from steptrace.inputs.labels import find, require
from steptrace.inputs.problem import Problem as Base
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, product, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record

_MOST = 50


Observations = Annotated[tuple[Probability, ...], Field(min_length=1, max_length=_MOST)]


class Problem(Base):
    priors: dict[Label, Probability] = Field(
        min_length=1, max_length=_MOST, description="P(H) for each hypothesis. One may be left out, to take the rest."
    )
    likelihoods: dict[Label, Probability | Observations] = Field(
        max_length=_MOST,
        description=(
            "P(E | H) for each hypothesis, or a list for several independent observations, whose product is 0 or at"
            " least 1e-300."
        ),
    )

    @cached_property
    def beliefs(self) -> dict[str, Number]:
        """Every prior. A hypothesis that only the likelihoods name has what the others leave."""
        others, rest = (
            [name for name in self.likelihoods if not find(name, self.priors)],
            1 - total(self.priors.values()),
        )
        if len(others) == 1 and len(self.likelihoods) == len(self.priors) + 1 and rest > 0:
            return {**self.priors, others[0]: rest}
        if len(self.priors) < 2:
            raise InputError(
                "priors needs at least 2 hypotheses, or else 1 whose prior is below 1 and 2 in likelihoods", "priors"
            )
        return self.priors

    @cached_property
    def chances(self) -> dict[str, Vector]:
        """Each hypothesis's likelihoods, in the order of the priors."""
        known = list(self.beliefs)
        given = {
            require(name, known, "hypothesis", "likelihoods", name): each if isinstance(each, tuple) else (each,)
            for name, each in self.likelihoods.items()
        }
        if len(given) < len(self.likelihoods):
            raise InputError("likelihoods gives one hypothesis twice", "likelihoods")
        for name in known:
            if name not in given:
                raise InputError(f"likelihoods has nothing for {quoted(name)}", "likelihoods")
            if len(given[name]) != len(given[known[0]]):
                raise InputError(
                    f"each hypothesis needs a likelihood for every observation, but {quoted(name)} has"
                    f" {len(given[name])} and {quoted(known[0])} has {len(given[known[0]])}",
                    "likelihoods",
                    name,
                )
        return {name: given[name] for name in known}


class Result(Record):
    scores: dict[str, Number]
    evidence: Number
    posteriors: dict[str, Number] | None
    prediction: str | None
    tied: tuple[str, ...]


@formula
def joint(prior: V, likelihoods: Sequence[V]) -> V:
    return product([prior, *likelihoods])
