"""`sensift users`. These commands need no login, so they can create the first account."""

import sys
from typing import Annotated

import typer

from sensift.cli.terminal import JsonOption, print_message, print_records, print_table

commands = typer.Typer()
users = typer.Typer(help="Manage accounts. Once one exists, everybody must log in.", no_args_is_help=True)
commands.add_typer(users, name="users")

ROLE_HELP = "reader, editor or administrator."


def _read_password() -> str:
    """Read the password from a prompt or stdin. An argument would show in `ps` and the shell history."""
    if sys.stdin.isatty():
        password: str = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        return password
    return sys.stdin.readline().rstrip("\r\n")


@users.command("add")
def add_account(
    name: str,
    role: Annotated[
        str | None, typer.Option(help=f"{ROLE_HELP} The first user is an administrator, later ones editors.")
    ] = None,
) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    from sensift.accounts.users import add_user
    from sensift.store.database import open_store

    user = add_user(open_store(), name, _read_password(), role)
    print_message(f"Added {user.name} as {user.role}.")


@users.command("list")
def print_accounts(as_json: JsonOption = False) -> None:
    """List the accounts."""
    from sensift.store.accounts import list_users
    from sensift.store.database import open_store

    accounts = list_users(open_store())
    if as_json:
        print_records(user._asdict() for user in accounts)
    else:
        print_table(("name", "role"), accounts)


@users.command("role")
def set_role(name: str, role: Annotated[str, typer.Argument(help=ROLE_HELP)]) -> None:
    """Give a user another role."""
    from sensift.accounts.users import change_user
    from sensift.store.database import open_store

    change_user(open_store(), name, role=role)
    print_message(f"{name} is now {role}.")


@users.command("password")
def set_password(name: str) -> None:
    """Set a new password, and end the user's sessions."""
    from sensift.accounts.users import change_user
    from sensift.store.database import open_store

    change_user(open_store(), name, password=_read_password())
    print_message(f"{name} has a new password.")


@users.command("token")
def create_token(
    name: str, label: Annotated[str, typer.Option(help="What the token is for.")] = "script"
) -> None:
    """Print a new API token, which acts as the user."""
    from sensift.accounts.credentials import create_api_token
    from sensift.store.database import open_store

    print(create_api_token(open_store(), name, label))


@users.command("revoke")
def revoke_access(name: str) -> None:
    """End all of a user's sessions and tokens."""
    from sensift.accounts import credentials
    from sensift.store.database import open_store

    print_message(f"Sessions and tokens ended: {credentials.revoke_credentials(open_store(), name)}.")


@users.command("remove")
def remove_account(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation in a terminal.")] = False,
) -> None:
    """Remove an account. Its verdicts stay."""
    from sensift.accounts.users import normalize_username, remove_user
    from sensift.store.accounts import get_user, has_accounts
    from sensift.store.database import open_store

    store = open_store()
    user = get_user(store, normalize_username(name))
    if sys.stdin.isatty() and not yes:
        question = f"Remove the {user.role} {user.name}, with all sessions and tokens?"
        if not typer.confirm(question, err=True):
            print_message("Nothing was removed.")
            raise typer.Exit(1)
    remove_user(store, name)
    print_message(
        f"Removed {name}." + ("" if has_accounts(store) else " No account is left, so no login is asked for.")
    )
