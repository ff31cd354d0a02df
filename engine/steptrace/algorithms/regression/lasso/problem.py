from pydantic import Field

from steptrace.algorithms.regression._problem import LinearProblem, Shape
from steptrace.errors import InputError
from steptrace.inputs.fields import NonNegative, Probability
from steptrace.inputs.table import Table
from steptrace.maths.functions import V
from steptrace.maths.number import ONE, ZERO, Number


class Settings(Shape):
    penalty: NonNegative | None = Field(
        None, alias="lambda", description="λ in SSE + λΣ|β| + λ₂Σβ². It is 1 unless alpha is given."
    )
    lambda2: NonNegative | None = Field(None, description="λ₂, by default 0. Above 0, the model is an elastic net.")
    alpha: NonNegative | None = Field(None, description="scikit-learn's alpha, in place of lambda and lambda2.")
    l1_ratio: Probability | None = Field(None, description="scikit-learn's l1_ratio, with alpha. By default, 1.")

    def lambdas(self, size: int) -> tuple[Number, Number]:
        """λ and λ₂, for a table of so many rows."""
        if self.alpha is None:
            if self.l1_ratio is not None:
                raise InputError(
                    "l1_ratio divides up alpha, but alpha is missing. With lambda, use lambda2", "l1_ratio"
                )
            return ONE if self.penalty is None else self.penalty, self.lambda2 or ZERO
        if self.penalty is not None or self.lambda2 is not None:
            raise InputError("alpha and lambda set the same penalty on different scales: give only one", "alpha")
        share = ONE if self.l1_ratio is None else self.l1_ratio
        return from_alpha(self.alpha, share, ZERO + size)


class Problem(Settings, LinearProblem):
    data: Table


def from_alpha(alpha: V, share: V, size: V) -> tuple[V, V]:
    return 2 * size * alpha * share, size * alpha * (1 - share)
