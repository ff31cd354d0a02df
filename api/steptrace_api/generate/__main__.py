import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from steptrace.trace import registry
from steptrace_api.generate.files import contract, drift, traces_of, typescript
from steptrace_api.generate.reference import FOLDER, index, page
from steptrace_api.generate.schemas import check_typed


@contextmanager
def _blaming(name: str, faults: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        faults.append(f"{name} cannot be generated: {type(error).__name__}: {error} ({place.filename}:{place.lineno})")


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is out of date.")
@click.option("--types/--no-types", default=True, help="Make the TypeScript types, which needs Node.js.")
@click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(__file__).parents[3],
    help="The folder that holds traces/, docs/ and openapi/. By default, the checkout.",
)
def main(ids: tuple[str, ...], check: bool, types: bool, root: Path) -> None:
    """Writes every example's trace, the reference pages and the OpenAPI files. IDS limits it to their own files."""
    files: dict[str, str] = {}
    faults: list[str] = []
    sound = []
    for id in ids or registry.families():
        with _blaming(id, faults):
            check_typed(id)
            files |= traces_of(id) | {f"{FOLDER}/{id}.md": page(id)}
            sound.append(id)
    # The files of an algorithm that failed are not stale, only unknown.
    folders = sound if ids or faults else ["*"]
    if not ids:
        with _blaming("openapi/", faults):
            files |= contract(sound) | {f"{FOLDER}/README.md": index(sound)}
            if types:
                files["openapi/steptrace.d.ts"] = typescript(files["openapi/openapi.json"])
    patterns = [pattern for each in folders for pattern in (f"traces/{each}/*.json", f"{FOLDER}/{each}.md")]
    present = [path.relative_to(root).as_posix() for pattern in patterns for path in root.glob(pattern)]
    stale = {name: "belongs to no example" for name in present if name not in files}
    changed = {name: how for name, text in files.items() if (how := drift(root, name, text))}
    if check:
        faults += [f"{name}: {how}" for name, how in (changed | stale).items()]
        if changed or stale:
            faults.append("Run `python -m steptrace_api.generate`, and review the change.")
    else:
        for name in changed:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(files[name], encoding="utf-8", newline="\n")
        for name in stale:
            (root / name).unlink()
        click.echo(f"{len(changed)} of {len(files)} files written, {len(stale)} removed.")
    if faults:
        raise click.ClickException("\n".join(faults))


if __name__ == "__main__":
    main()
