from pathlib import Path

import click

from webapp.launch.database import site_database


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the installation's data with the backup in FILE. The site may be running."""
    with site_database():
        from webapp.administration.backups.restoring import restore_backup

        replaced = restore_backup(file)
    click.echo(f"Restored from {file}." + (f" What it replaced is saved in {replaced}." if replaced else ""), err=True)
