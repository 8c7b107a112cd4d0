"""``ienet import``."""

import click

import ienet
from ienet.cli.commands.network import note_stale_networks
from ienet.cli.options import existing_path, json_option
from ienet.cli.output import progress_bar
from ienet.cli.report import print_report


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=existing_path)
@click.option("--population", metavar="P", help="Put every document in this population.")
@click.option("--reference", is_flag=True, help="Store reference forms, which need no geometry or material.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and store nothing.")
@json_option
def command(paths: tuple[str, ...], population: str | None, reference: bool, dry_run: bool, as_json: bool) -> None:
    """Check documents and store the good ones.

    A PATH is JSON, JSON Lines, a workbook, or a folder, zip or tar archive of them. Nothing is overwritten, and
    importing the same documents again changes nothing. Networks are brought up to date.
    """
    with ienet.connect() as db, progress_bar() as progress:
        report = db.import_files(*paths, population=population, reference=reference, dry_run=dry_run, progress=progress)
        note_stale_networks(db)
    accepted = f"{report.added:,} {'would be imported' if dry_run else 'imported'}"
    if report.unchanged:
        accepted += f", {report.unchanged:,} already stored"
    print_report(report, as_json=as_json, accepted=accepted)
