"""Running what a form asks for, in a thread of its own, so that it outlasts the request."""

import errno
import logging
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from flask import Flask, abort, jsonify, request
from werkzeug import Response
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge

from bibclust.dashboard.view import View
from bibclust.dashboard.workspace import Workspace, safe_name, unused_path
from bibclust.errors import BibclustError, InputError, ProjectError
from bibclust.project import Project

LIMIT = 2 * 10**9
LIMIT_TEXT = "2 GB"
_MOST_FILES = 5000
_PATIENCE = 0.4  # seconds that a request waits for an outcome


@dataclass(frozen=True)
class Submission:
    form: View
    """The form's values, read like those of an address."""
    lists: dict[str, list[str]]
    """The same, with every value of a field that occurs more than once."""
    files: dict[str, list[Path]]
    """Those of each drop zone, by its name."""

    @property
    def project(self) -> Project:
        return self.form.project

    @property
    def back(self) -> View:
        """The page that holds the form."""
        return View.of(self.form.workspace, self.form.text("back"))

    def ids(self, name: str) -> list[int]:
        """The values of the ticked boxes."""
        return [int(text) for text in self.lists.get(name, []) if text.isdecimal()]

    def uploaded(self) -> list[Path]:
        if not self.files.get("files"):
            raise InputError("Choose a file first.")
        return self.files["files"]


Action: TypeAlias = Callable[[Submission], str]
"""Does the work, and returns the address to show next."""

_ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """Lets forms be sent to the function."""
    _ACTIONS[action_name(function)] = function
    return function


def action_name(function: Action) -> str:
    return function.__name__.lstrip("_")


def explain(error: BaseException) -> str:
    """What to tell the user. A fault of the program's own goes to the terminal too."""
    is_refused = getattr(error.__cause__, "errno", None) in (errno.EACCES, errno.EROFS)
    if isinstance(error, ProjectError) and is_refused:
        return f"{error} To edit this project, save a copy under Import › Open a project."
    if isinstance(error, BibclustError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs, or use a smaller collection."
    logging.getLogger("bibclust").error("Unexpected error", exc_info=error)
    return "Something went wrong in bibclust. The terminal that runs it shows the details."


def add_routes(server: Flask, workspace: Workspace) -> None:
    jobs = _Jobs(workspace)
    server.config.update(MAX_CONTENT_LENGTH=LIMIT, MAX_FORM_PARTS=_MOST_FILES + 100)

    @server.post("/do/<name>")
    def act(name: str) -> Response:
        return jsonify(jobs.report(jobs.start(_ACTIONS.get(name) or abort(404))))

    @server.get("/progress")
    def progress() -> Response:
        return jsonify(jobs.report(request.args.get("ticket")))

    @server.errorhandler(RequestEntityTooLarge)
    def refuse_size(_: Exception) -> tuple[Response, int]:
        limits = f"{LIMIT_TEXT} and {_MOST_FILES:,} files"
        return jsonify(error=f"One upload may hold {limits}. Add the rest afterwards."), 413


def _keep(upload: FileStorage, folder: Path) -> Path:
    """Write the file into `folder`, whatever path its name holds."""
    path = unused_path(folder, "{n} {name}", safe_name(upload.filename or ""))
    upload.save(path)
    return path


class _Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # One at a time, so that none changes the project after another has checked its edition.
        self._turn = threading.Lock()
        self._outcomes: dict[str, Future[dict[str, str]]] = {}

    def start(self, action: Action) -> str:
        """Returns the job's ticket."""
        values = request.values.to_dict()
        form = View(self._workspace, "/", values, values.get("edition", ""))
        # A report names a file with its folder if an earlier one had the same name.
        folder = Path(
            tempfile.mkdtemp(prefix="bibclust-upload-"), time.strftime("%Y-%m-%d %H.%M.%S")
        )
        try:
            folder.mkdir()
            files = {
                name: [_keep(upload, folder) for upload in sent if upload.filename]
                for name, sent in request.files.lists()
            }
        except OSError:
            shutil.rmtree(folder.parent, ignore_errors=True)
            raise
        ticket = secrets.token_hex(8)
        submission = Submission(form, request.form.to_dict(False), files)
        outcome = self._outcomes[ticket] = Future()
        threading.Thread(
            target=lambda: outcome.set_result(self._run(action, submission, folder)), daemon=True
        ).start()
        return ticket

    def report(self, ticket: str | None) -> dict[str, object]:
        """The work under way, and once a job is over, where to `go` or its `error`."""
        outcome = self._outcomes.get(ticket or "")
        if outcome is not None and wait([outcome], _PATIENCE).done:
            return dict(outcome.result())
        if ticket and outcome is None:
            return {"error": "bibclust was restarted before this was done. Try again."}
        stage, done = self._workspace.stage()
        return {"ticket": ticket, "stage": stage, "done": done}

    def _run(self, action: Action, submission: Submission, folder: Path) -> dict[str, str]:
        try:
            with self._turn, self._workspace.watched():
                return {"go": action(submission)}
        except BaseException as error:  # a panic in polars is no Exception, and must end the job
            return {"error": explain(error).replace(f"{folder}{os.sep}", "")}
        finally:
            shutil.rmtree(folder.parent, ignore_errors=True)
