import contextlib
from collections.abc import Iterator

import click

from webapp import home


@contextlib.contextmanager
def site_database() -> Iterator[None]:
    """For a command: the site's models can be imported inside it, and a database that is not there is a sentence."""
    import django
    from django.db import DatabaseError, connection

    home.use_site_settings()
    django.setup()
    try:
        yield
    except DatabaseError as error:
        reason = str(error).partition("\n")[0]
        raise click.ClickException(f"The database cannot be opened; check GID_DATABASE_URL: {reason}") from None
    finally:
        connection.close()
