"""Shows a model's own steps inside the trace of the algorithm that trains it."""

from steptrace.maths.words import rows_word
from steptrace.trace.flow import Close, Event, OpenFold, Skipped
from steptrace.trace.step import Context, Frames, Step, Working


class Reduce(Step):
    kind = "reduce"

    def title(self) -> str:
        return "Reduce the features by PCA"

    def text(self) -> str:
        return f"Find the components from the training {rows_word()}. The model sees only these new features."


class ModelStep(Step):
    """A step of the model's own algorithm, whose kind is `step`."""

    kind = "model-step"
    step: str
    inner: Context[Step]

    def title(self) -> str:
        return self.inner.title()

    def text(self) -> str:
        return self.inner.text()

    def working(self) -> Working:
        return self.inner.working()

    def frames(self) -> Frames:
        return self.inner.frames()

    def notable(self) -> bool:
        return self.inner.notable()


def _wrapped(step: Step) -> ModelStep:
    return ModelStep(step.kind, step)


def retold(event: Event) -> Event:
    if isinstance(event, OpenFold):
        summary = event.summary
        return event._replace(summary=lambda run: _wrapped(summary(Skipped(run.size, run.first.inner, run.last.inner))))
    if isinstance(event, Close):
        return Close(event.heading and _wrapped(event.heading))
    return _wrapped(event) if isinstance(event, Step) else event
