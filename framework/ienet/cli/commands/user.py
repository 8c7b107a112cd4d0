"""``ienet user``."""

import sys

import click

import ienet
from ienet.cli.options import json_option
from ienet.cli.output import note, print_json, print_table, printable

ROLE = click.Choice(["reader", "editor", "admin"], case_sensitive=False)


@click.group("user")
def command() -> None:
    """Manage the accounts of the web interface.

    A reader may look; an editor may also import, edit and build; an admin may do everything. Passwords are asked for,
    or read from standard input if that is not a terminal.
    """


@command.command()
@click.argument("email")
@click.option("--role", type=ROLE, default="reader", show_default=True, help="What the account may do.")
@click.option("--first-name", default="", metavar="NAME", help="The holder's first name.")
@click.option("--second-name", default="", metavar="NAME", help="The holder's second name.")
def add(email: str, role: str, first_name: str, second_name: str) -> None:
    """Make an account."""
    with ienet.connect() as db:
        user = db.users.add(email, _new_password(), role=role, first_name=first_name, second_name=second_name)
    click.echo(printable(f"Added {user.email} as {user.role}."))


@command.command("list")
@json_option
def list_users(as_json: bool) -> None:
    """List the accounts."""
    with ienet.connect() as db:
        users = db.users.list()
    if as_json:
        print_json([user.to_json() for user in users])
    elif users:
        states = [
            "disabled" if not user.enabled else "needs a new password" if user.needs_new_password else "enabled"
            for user in users
        ]
        rows = [(user.email, user.name, user.role, state) for user, state in zip(users, states, strict=True)]
        print_table(("email", "name", "role", "state"), rows)
    else:
        note("There are no accounts. Make one with `ienet user add EMAIL`.")


@command.command()
@click.argument("email")
def disable(email: str) -> None:
    """Forbid an account to sign in. Accounts are never deleted."""
    with ienet.connect() as db:
        click.echo(printable(f"Disabled {db.users.set_enabled(email, False).email}."))


@command.command()
@click.argument("email")
def enable(email: str) -> None:
    """Let a disabled account sign in again."""
    with ienet.connect() as db:
        click.echo(printable(f"Enabled {db.users.set_enabled(email, True).email}."))


@command.command()
@click.argument("email")
def password(email: str) -> None:
    """Give an account a new password."""
    with ienet.connect() as db:
        click.echo(printable(f"Changed the password of {db.users.set_password(email, _new_password()).email}."))


@command.command()
@click.argument("email")
@click.argument("role", type=ROLE)
def role(email: str, role: str) -> None:
    """Change what an account may do."""
    with ienet.connect() as db:
        click.echo(printable(f"{db.users.set_role(email, role).email} is now {role}."))


def _new_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
