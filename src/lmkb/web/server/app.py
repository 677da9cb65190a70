"""The explorer as a web application: each page, as HTML and as JSON, SPARQL, and editing."""

import dataclasses
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from lmkb.core.errors import InputError, LmkbError, NotFound, suggestion
from lmkb.core.names import storable
from lmkb.web.pages import STATIC, compile_templates, render
from lmkb.web.server import protocol
from lmkb.web.server.editing import Jobs, RunEditor, RunInUse
from lmkb.web.server.links import OVERVIEW, ServerLinks
from lmkb.web.server.routes import VIEWS, PageRequest
from lmkb.web.server.runs import ServedRun
from lmkb.web.server.security import is_from_our_page
from lmkb.web.views.reader import View

_MOST_BYTES_OF_AN_EDIT = 2**20


class _Endpoints:
    """What answers the requests for pages, for SPARQL and for changes."""

    def __init__(self, runs: list[ServedRun], jobs: Jobs | None) -> None:
        self._runs = runs
        self._by_name = {run.name: run for run in runs}
        self._editors = {x.name: RunEditor(x, x.sheet, jobs) for x in runs if jobs and x.sheet}

    async def sparql(self, request: Request) -> Response:
        """Answer a query, or send a browser that has none to the editor."""
        run = self._run(request)
        from_browser = request.method == "GET" and "text/html" in request.headers.get("accept", "")
        if from_browser and not request.query_params:
            return RedirectResponse(self._links(run).page("query"))
        return await protocol.respond(request, run.engine)

    async def edit(self, request: Request) -> Response:
        """Make the change that one of the explorer's own pages asks for."""
        editor, action = self._editors.get(self._run(request).name), request.path_params["action"]
        if not editor:
            return _refusal(403, "This explorer only reads: start it again with --edit.")
        if not is_from_our_page(request.headers):
            return _refusal(403, "Only the explorer's own pages may change a run: use those.")
        if action not in editor.actions:
            return _refusal(404, f"There is no such change; {suggestion(action, editor.actions)}")
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _MOST_BYTES_OF_AN_EDIT:
            return _refusal(413, "A change may have up to 1 MB: give more to lmkb correct.")
        try:
            fields = dict(json.loads(await request.body()))
        except (ValueError, TypeError, RecursionError):
            return _refusal(400, "A change must be a JSON object: load the page again.")
        try:
            return _json(await run_in_threadpool(editor.do, action, fields), 200)
        except LmkbError as error:
            return _refusal(409 if isinstance(error, RunInUse) else 400, str(error))

    def page(self, request: Request) -> Response:
        """A view as HTML, or as JSON where the path ends in `.json`."""
        run, path = self._run(request), request.path_params.get("page") or OVERVIEW
        route = path.removesuffix(".json")
        with run.open() as reader:
            try:
                if route not in VIEWS:
                    raise NotFound("There is no page at this address: start from the overview.")
                view = VIEWS[route](PageRequest(reader, run, self._runs, request.query_params))
                status = 200
            except (InputError, NotFound) as error:
                view, status = {"error": str(error)}, 404 if isinstance(error, NotFound) else 400
            if path.endswith(".json"):
                return _json(view, status)
            links, query = self._links(run), request.url.query
            html = render(
                route if status == 200 else "error",
                view,
                reader,
                links,
                run_urls={each.name: self._links(each).page for each in self._runs},
                json_url=links.page(f"{route}.json") + (f"?{query}" if query else ""),
                wanted=request.query_params.get("name"),
                editable=run.sheet is not None,
                has_sheet=bool(run.sheet and run.sheet.exists()),
                in_use=run.sheet and reader.why_in_use(),
            )
            return HTMLResponse(storable(html), status)  # A raw reply may hold what UTF-8 cannot.

    def _run(self, request: Request) -> ServedRun:
        name = request.path_params.get("run", self._runs[0].name)
        if name not in self._by_name:
            raise NotFound(f"No run named {name!r} is served; {suggestion(name, self._by_name)}")
        return self._by_name[name]

    def _links(self, run: ServedRun) -> ServerLinks:
        return ServerLinks(f"/runs/{quote(run.name, safe='')}" if len(self._runs) > 1 else "")


def _json(view: View, status: int) -> Response:
    text = json.dumps(view, default=_plain, ensure_ascii=False)
    return Response(text.encode("utf-8", "backslashreplace"), status, media_type="application/json")


def _plain(value: Any) -> object:
    return str(value) if isinstance(value, Path) else dataclasses.asdict(value)


def _refusal(status: int, reason: str) -> Response:
    return _json({"error": reason}, status)


def _explain(request: Request, error: Exception) -> Response:
    """For what goes wrong before there is a run to make a page from."""
    status = 404 if isinstance(error, NotFound) else 503
    if request.url.path.endswith(".json"):
        return _json({"error": str(error)}, status)
    return PlainTextResponse(storable(f"{error}\n"), status)


def build_app(runs: list[ServedRun], jobs: Jobs | None) -> Starlette:
    """The application. Each run lies under /runs/NAME/, and the first also at the root."""
    compile_templates()
    endpoints = _Endpoints(runs, jobs)
    routes = [
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/runs/{run}/sparql", endpoints.sparql, methods=["GET", "POST"]),
        Route("/runs/{run}/edit/{action}", endpoints.edit, methods=["POST"]),
        Route("/runs/{run}", endpoints.page),
        Route("/runs/{run}/{page:path}", endpoints.page),
        Route("/sparql", endpoints.sparql, methods=["GET", "POST"]),
        Route("/edit/{action}", endpoints.edit, methods=["POST"]),
        Route("/{page:path}", endpoints.page),
    ]
    return Starlette(routes=routes, exception_handlers={LmkbError: _explain})
