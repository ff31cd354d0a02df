"""Part of a trace, as a trace."""

from steptrace.trace.records import StepRecord, TraceRecord, every_step


def narrowed(trace: TraceRecord, steps: list[StepRecord]) -> TraceRecord:
    """The trace with only these steps, and no view or `uses` that belongs to the others."""
    kept = every_step(steps)
    lines = {calculation["id"] for step in kept for calculation in step["calculations"]}
    views = {frame["view"] for step in kept for frame in step["frames"]}

    def pruned(step: StepRecord) -> StepRecord:
        calculations = [each.copy() for each in step["calculations"]]
        for each in calculations:
            each["uses"] = [used for used in each["uses"] if used in lines]
        return {**step, "calculations": calculations, "steps": list(map(pruned, step["steps"]))}

    shown = {name: view for name, view in trace["views"].items() if name in views}
    return {**trace, "steps": list(map(pruned, steps)), "views": shown}
