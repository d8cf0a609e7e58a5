from pathlib import Path

import click

from webapp.launch.database import site_database


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save the whole installation's data in FILE. The site may be running."""
    with site_database():
        from webapp.administration.backups.saving import save_backup

        save_backup(file)
    click.echo(f"Saved in {file}. It holds the secret key: keep it private.", err=True)
