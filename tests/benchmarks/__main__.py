"""The benchmark: `python -m tests.benchmarks [PART...]`. It prints Markdown tables. Run it on an idle machine."""

import warnings
from importlib import import_module

import click
from threadpoolctl import threadpool_limits

from steptrace.trace import registry
from tests.benchmarks import peers, sweep


def player():
    from tests.browser import benchmark

    print("\n## The player\n")
    benchmark.main()


PARTS = {
    "goals": (peers.panels, peers.scikit_learn, sweep.start_up),
    "peers": (peers.exact_working, peers.optimumai),
    "outputs": (sweep.outputs,),
    "player": (player,),
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "algorithms", *registry.families()]), metavar="[PART]...")
def main(parts):
    """A part is goals, peers, outputs, player, algorithms, or one algorithm's id. By default, all."""
    warnings.simplefilter("ignore")
    import_module("sklearn.cluster")  # Threads can be limited only in libraries that are loaded.
    with threadpool_limits(1):
        for name, measures in PARTS.items():
            for measure in measures if name in parts or not parts else ():
                measure()
        if ids := [id for id in registry.families() if not parts or {id, "algorithms"} & set(parts)]:
            sweep.algorithms(ids)


main()
