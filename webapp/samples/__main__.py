import click
from aiohttp import web

from webapp.samples.app import make_app


@click.command()
@click.argument("port", type=click.IntRange(1, 65535))
def serve(port: int) -> None:
    """Serve the sample sites at http://NAME.localhost:PORT/."""
    try:
        web.run_app(make_app(), host="127.0.0.1", port=port, print=None, access_log=None, shutdown_timeout=1)
    except OSError as error:
        raise click.ClickException(f"The sample sites cannot use port {port}: {error.strerror}.") from error


serve()
