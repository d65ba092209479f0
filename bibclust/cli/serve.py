"""`bibclust serve` and `bibclust demo`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

import bibclust
from bibclust.cli.terminal import progress_bars, say

Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help="By default 8050, or a free port if that is taken."),
]
Host = Annotated[
    str,
    typer.Option(help="The address to listen on. Any but this computer's own needs a token."),
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]
Library = Annotated[
    Path | None,
    typer.Option(
        "--projects",
        metavar="FOLDER",
        help='Where projects made in the browser go. By default "bibclust projects" in your home.',
    ),
]


def serve(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PROJECT]", help="Without one, start at the import page."),
    ] = None,
    port: Port = None,
    host: Host = "127.0.0.1",
    no_browser: NoBrowser = False,
    library: Library = None,
) -> None:
    """Open the dashboard in your browser."""
    _serve(bibclust.load(path) if path else None, port, host, no_browser, library)


def demo(
    port: Port = None,
    host: Host = "127.0.0.1",
    no_browser: NoBrowser = False,
    library: Library = None,
) -> None:
    """Analyse a bundled collection of papers on bibliometrics, and open the dashboard on it."""
    from bibclust.dashboard.workspace import demo_project

    with progress_bars():
        project = demo_project()
    _serve(project, port, host, no_browser, library)


def _serve(
    project: "bibclust.Project | None",
    port: int | None,
    host: str,
    no_browser: bool,
    library: Path | None,
) -> None:
    from bibclust.dashboard.server import Server
    from bibclust.dashboard.workspace import Workspace, default_library

    workspace = Workspace(project, (library or default_library()).resolve())
    server = Server.of(workspace, host, port)
    say(f"The dashboard is at {server.url}", bold=True)
    say(f"Projects that you make there are saved in {workspace.library}. Press Ctrl+C to stop.")
    if not no_browser:  # in a thread, since some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    server.run()
