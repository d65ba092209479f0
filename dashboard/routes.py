"""What the pages ask of the server beside being drawn: actions, progress and downloads."""

from io import BytesIO

from flask import Flask, abort, jsonify, request, send_file
from werkzeug import Response
from werkzeug.exceptions import RequestEntityTooLarge

from bibclust.dashboard import pages, uploads
from bibclust.dashboard.actions import Jobs, explain
from bibclust.dashboard.pages import export, paper_map
from bibclust.dashboard.view import View
from bibclust.dashboard.workspace import Workspace, safe_name
from bibclust.errors import BibclustError
from bibclust.export.tables import table_bytes


def add_routes(server: Flask, workspace: Workspace) -> None:
    jobs = Jobs(workspace)
    server.config.update(MAX_CONTENT_LENGTH=uploads.LIMIT, MAX_FORM_PARTS=uploads.MOST_FILES + 100)

    @server.post("/do/<name>")
    def act(name: str) -> Response:
        return jsonify(jobs.report(jobs.start(pages.ACTIONS.get(name) or abort(404), request)))

    @server.get("/progress")
    def progress() -> Response:
        return jsonify(jobs.report(request.args.get("ticket")))

    @server.get("/caption")
    def caption() -> Response:
        return jsonify(paper_map.caption(View.of(workspace, request.full_path)))

    @server.get("/download/<name>.<extension>")
    def download(name: str, extension: str) -> Response:
        """A page's table. Drawing the page again finds it, with the page's filter and order."""
        view = View.of(workspace, request.args.get("page", "/"))
        pages.find(view).draw(view)
        rows = (view.downloads.get(name) or abort(404))()
        return _attachment(table_bytes(rows, extension), f"{name}.{extension}")

    @server.get("/file")
    def exported() -> Response:
        try:
            with workspace.watched():
                return _attachment(*export.file(View.of(workspace, request.full_path)))
        except Exception as error:
            raise BibclustError(explain(error)) from error

    @server.errorhandler(BibclustError)
    def refuse(error: BibclustError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400

    @server.errorhandler(RequestEntityTooLarge)
    def refuse_size(_: Exception) -> tuple[Response, int]:
        limits = f"{uploads.LIMIT_TEXT} and {uploads.MOST_FILES:,} files"
        return jsonify(error=f"One upload may hold {limits}. Add the rest afterwards."), 413


def _attachment(content: bytes, name: str) -> Response:
    return send_file(BytesIO(content), as_attachment=True, download_name=safe_name(name))
