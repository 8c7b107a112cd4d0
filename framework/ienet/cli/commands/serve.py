"""``ienet serve``."""

import click

import ienet


@click.command()
@click.option("--host", default="127.0.0.1", metavar="H", help="Listen here. Anything but loopback needs accounts.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8050, or else any free port.")
@click.option("--open", "open_browser", is_flag=True, help="Open the pages in a browser.")
@click.option("--allow-host", "allowed_hosts", multiple=True, metavar="NAME", help="Another name for this server.")
@click.option("--behind-proxy", is_flag=True, help="An HTTPS proxy on this machine passes the requests on.")
def command(
    host: str, port: int | None, open_browser: bool, allowed_hosts: tuple[str, ...], behind_proxy: bool
) -> None:
    """Run the web interface until Ctrl-C.

    It prints a link with a secret token, which opens everything. To share it with a team, make accounts with
    `ienet user add` and listen on another --host.
    """
    from ienet.web import serve

    with ienet.connect() as db:
        serve(db, host, port, open_browser, allowed_hosts=allowed_hosts, behind_proxy=behind_proxy)
