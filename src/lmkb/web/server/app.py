"""The explorer as a web application: each page, as HTML and as JSON, and the SPARQL endpoint."""

import dataclasses
import json
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from lmkb.core.errors import InputError, LmkbError, NotFound, suggestion
from lmkb.core.names import storable
from lmkb.web.pages import STATIC, compile_templates, render
from lmkb.web.server import protocol
from lmkb.web.server.links import OVERVIEW, ServerLinks
from lmkb.web.server.routes import VIEWS, PageRequest
from lmkb.web.server.runs import ServedRun
from lmkb.web.views.reader import View


class _Endpoints:
    """What answers the requests for pages and for SPARQL."""

    def __init__(self, runs: list[ServedRun]) -> None:
        self._runs = runs
        self._by_name = {run.name: run for run in runs}

    async def sparql(self, request: Request) -> Response:
        """Answer a query, or send a browser that has none to the editor."""
        run = self._run(request)
        from_browser = request.method == "GET" and "text/html" in request.headers.get("accept", "")
        if from_browser and not request.query_params:
            return RedirectResponse(self._links(run).page("query"))
        return await protocol.respond(request, run.engine)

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
    text = json.dumps(view, default=dataclasses.asdict, ensure_ascii=False)
    return Response(text.encode("utf-8", "backslashreplace"), status, media_type="application/json")


def _explain(request: Request, error: Exception) -> Response:
    """For what goes wrong before there is a run to make a page from."""
    status = 404 if isinstance(error, NotFound) else 503
    if request.url.path.endswith(".json"):
        return _json({"error": str(error)}, status)
    return PlainTextResponse(storable(f"{error}\n"), status)


def build_app(runs: list[ServedRun]) -> Starlette:
    """The application. Each run lies under /runs/NAME/, and the first also at the root."""
    compile_templates()
    endpoints = _Endpoints(runs)
    routes = [
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/runs/{run}/sparql", endpoints.sparql, methods=["GET", "POST"]),
        Route("/runs/{run}", endpoints.page),
        Route("/runs/{run}/{page:path}", endpoints.page),
        Route("/sparql", endpoints.sparql, methods=["GET", "POST"]),
        Route("/{page:path}", endpoints.page),
    ]
    return Starlette(routes=routes, exception_handlers={LmkbError: _explain})
