"""``ienet explain``."""

from pathlib import Path
from typing import Any

import click

import ienet
from ienet.cli.inputs import load_algorithm
from ienet.cli.options import json_option, method_options
from ienet.cli.output import print_json, print_paragraph, print_table, printable, score_text
from ienet.errors import IenetError

MOST_LINES = 15
MOST_NAMES = 4


@click.command()
@click.argument("a")
@click.argument("b")
@method_options
@click.option(
    "--all", "show_all", is_flag=True, help=f"List every element, not only the first {MOST_LINES} shares or weights."
)
@json_option
def command(
    a: str, b: str, algorithm: str, form: str | None, parameters: dict[str, str], show_all: bool, as_json: bool
) -> None:
    """Say why two structures score as they do.

    A and B are files, or the ids of stored structures.
    """
    chosen = load_algorithm(algorithm, parameters)
    pair = ienet.explain(_structure(a), _structure(b), algorithm=chosen, form=form).to_json()
    if as_json:
        print_json(pair)
        return
    click.echo(f"A: {printable(pair['a'])}\nB: {printable(pair['b'])}")
    click.echo(
        f"Similarity by {pair['algorithm']}, form {pair['form']}: {score_text(pair['similarity'], pair.get('upper'))}"
    )
    if pair["left_out"]:
        click.echo(f"Left out, as the two models do not both describe it: {', '.join(pair['left_out'])}")
    if "ladder" in pair:
        click.echo()
        print_table(
            ["reading", "similarity"], [[step["name"], score_text(step["similarity"])] for step in pair["ladder"]]
        )
    most = None if show_all else MOST_LINES
    for side, nodes in pair.get("shares", {}).items():
        lines = [[_elements(node, show_all), node["label"], f"{node['share']:.4f}"] for node in nodes]
        _print_first([f"element of {side.upper()}", "label", "share"], lines, most)
    if "matches" in pair:
        _print_matches(pair, show_all)
    for remark in pair["notes"]:
        click.echo()
        print_paragraph(remark)


def _structure(name: str) -> "ienet.Structure | str":
    if Path(name).exists():
        return name
    if "/" not in name or name.lower().endswith((".json", ".jsonl", ".xlsx", ".ods")):
        raise IenetError(f"there is no file {name!r}, and a stored structure's id looks like population/name")
    with ienet.connect() as db:
        return db.get(name)


def _print_matches(pair: dict[str, Any], show_all: bool) -> None:
    matches = sorted(pair["matches"], key=lambda match: -match["weight"])
    if any(match["weight"] != 1 for match in matches):
        lines = [[_elements(m["a"], show_all), _elements(m["b"], show_all), f"{m['weight']:.3f}"] for m in matches]
        _print_first(["element of A", "element of B", "weight"], lines, None if show_all else MOST_LINES)
        return
    lines = [[_elements(match["a"], True), _elements(match["b"], True), match["a"]["label"]] for match in matches]
    _print_first(["element of A", "matches in B", "label"], lines, None)
    for side, nodes in pair["unmatched"].items():
        click.echo(f"\nLeft over in {side.upper()} ({len(nodes)}):")
        print_paragraph(", ".join(_elements(node, True) for node in nodes) or "nothing", indent=2)


def _elements(node: dict[str, Any], show_all: bool) -> str:
    """A node by the names of the source elements behind it."""
    names = node["elements"] or [node["name"]]
    if len(names) > MOST_NAMES and not show_all:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1} more"]
    return " + ".join(names)


def _print_first(headers: list[str], lines: list[list[str]], most: int | None) -> None:
    click.echo()
    print_table(headers, lines[:most])
    if most and len(lines) > most:
        click.echo(f"... and {len(lines) - most} more (--all lists them)")
