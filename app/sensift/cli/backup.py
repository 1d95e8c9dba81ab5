"""`sensift backup` and `sensift restore`."""

from pathlib import Path
from typing import Annotated

import typer

from sensift.cli.terminal import print_message, show_progress

commands = typer.Typer()


@commands.command("backup")
def back_up_store(
    file: Annotated[
        Path, typer.Argument(help="The file to write; compressed if it ends in .gz, .xz, .bz2 or .zst.")
    ],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Write the whole store to one file. The server may keep running."""
    from sensift.store.backup import create_backup
    from sensift.store.database import open_store

    store = open_store()
    with show_progress() as progress:
        create_backup(store, file, replace, progress)
    print_message(f"Backed up {store} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@commands.command("restore")
def restore_store(
    file: Annotated[Path, typer.Argument(help="A backup of an SQLite or a Postgres store.")],
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Restore even if the store has data that the backup lacks; also restore its accounts.",
        ),
    ] = False,
    keep_accounts: Annotated[
        bool, typer.Option("--keep-accounts", help="Keep the store's accounts even with --replace.")
    ] = False,
) -> None:
    """Replace the store's contents with a backup. The server may keep running."""
    from sensift.store import backup
    from sensift.store.accounts import has_accounts, list_users
    from sensift.store.database import open_store

    store = open_store()
    had_accounts = has_accounts(store)
    with show_progress() as progress:
        safety_backup_path = backup.restore_backup(
            store, file, replace, progress, keep_accounts=keep_accounts
        )
    print_message(
        f"Restored {file} to {store}."
        + (f" What the store held before is in {safety_backup_path}." if safety_backup_path else "")
    )
    if had_accounts and (keep_accounts or not replace):
        print_message("The store's accounts, passwords and tokens are unchanged.")
    elif users := list_users(store):
        print_message(f"The accounts are now: {', '.join(f'{user.name} ({user.role})' for user in users)}.")
