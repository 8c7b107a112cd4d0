"""``ienet reduce``."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

import ienet
from ienet.cli.options import existing_path
from ienet.cli.output import note, print_table, printable, progress_bar
from ienet.cli.report import counted, print_findings

if TYPE_CHECKING:
    from ienet.scoring import Reduction

MOST_NAMES_SHOWN = 8


@click.command("reduce")
@click.argument("path", type=existing_path)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="A .json or .jsonl file to write.")
@click.option(
    "--form", default="canonical", metavar="FORM", help="canonical (the default), paper, none, or a plugin's."
)
@click.option("--protect", multiple=True, metavar="ELEMENT", help="Never merge or remove this element. Repeatable.")
def command(path: str, output: str, form: str, protect: tuple[str, ...]) -> None:
    """Write models in a reduced form, and say what each rule did.

    Several structures in PATH go to one array, or to JSON Lines if the file's name ends in .jsonl.
    """
    from ienet import registry
    from ienet.errors import unknown
    from ienet.files import load_with_report

    chosen = registry.form(form)
    _refuse_to_overwrite(path, output)
    with progress_bar() as progress:
        structures, report = load_with_report(path, progress=progress)
    print_findings(report)
    if structures:
        names = [{element.name for element in structure.model.elements} for structure in structures]
        if absent := [name for name in protect if not any(name in own for own in names)]:
            raise unknown("element", absent[0], set().union(*names))
        reductions = [
            ienet.reduce(structure, form=chosen, protect=own.intersection(protect))
            for structure, own in zip(structures, names, strict=True)
        ]
        _write(reductions, output)
        if len(reductions) == 1:
            _print_one(reductions[0])
        else:
            _print_many(reductions)
        _note_undecided(reductions)
        note(f"Wrote {counted(len(reductions), 'structure')} to {printable(output)}.")
    if report.refused:
        raise click.exceptions.Exit(1)


def _refuse_to_overwrite(path: str, output: str) -> None:
    from ienet.files.sources import File, find

    if os.path.exists(output) and any(
        isinstance(file, File) and os.path.exists(file.path) and os.path.samefile(file.path, output)
        for file in find(path)
    ):
        raise click.BadParameter("this file is being read, and reducing loses detail; choose another", param_hint="-o")


def _write(reductions: Sequence["Reduction"], output: str) -> None:
    import orjson

    from ienet.atomic import replacing

    with progress_bar() as progress:
        as_lines = output.lower().endswith((".jsonl", ".ndjson"))
        layout = orjson.OPT_INDENT_2 if len(reductions) == 1 and not as_lines else None
        texts = []
        for reduction in reductions:
            texts.append(orjson.dumps(reduction.document, option=layout))
            progress("Writing", len(texts), len(reductions))
    with replacing(output) as file:
        file.write(b"\n".join(texts) if as_lines or len(texts) == 1 else b"[\n" + b",\n".join(texts) + b"\n]")
        file.write(b"\n")


def _print_one(reduction: "Reduction") -> None:
    before, after = reduction.structure.model, reduction.model
    click.echo(
        f"{printable(reduction.structure.id)}: "
        f"{counted(len(before.elements), 'element')} and {counted(len(before.relationships), 'relationship')}"
        + (
            f" became {len(after.elements):,} and {len(after.relationships):,}."
            if after.moves
            else "; nothing to reduce."
        )
    )
    if after.moves:
        rows = ((move.rule, move.kind, move.target or "(removed)", _listed(move.sources)) for move in after.moves)
        print_table(("rule", "kind", "result", "from"), rows)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMES_SHOWN
    return ", ".join(names) if more <= 1 else f"{', '.join(names[:MOST_NAMES_SHOWN])} and {more:,} more"


def _print_many(reductions: Sequence["Reduction"]) -> None:
    def row(reduction: "Reduction") -> tuple[str, int, int, str]:
        changes = Counter(move.rule for move in reduction.moves)
        done = ", ".join(f"{rule} {count}" for rule, count in changes.items())
        return reduction.structure.id, len(reduction.structure.model.elements), len(reduction.model.elements), done

    print_table(("id", "elements", "reduced", "changes by rule"), map(row, reductions))


def _note_undecided(reductions: Sequence["Reduction"]) -> None:
    for rule, count in Counter(rule for reduction in reductions for rule in sorted(reduction.model.undecided)).items():
        note(
            f"The rule {rule} needs more than is described in {counted(count, 'structure')}, such as joint coordinates."
        )
