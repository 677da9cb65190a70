"""The query operation of the W3C SPARQL 1.1 Protocol."""

from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lmkb.formats.tables.writing import escaped
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.results import NO_UPDATES, BadQuery, QueryFailed, RdfResult
from lmkb.sparql.writers import GRAPH_WRITERS, TABLE_WRITERS, as_csv, with_names

_MAX_BODY_BYTES = 4 * 2**20
_FORM = "application/x-www-form-urlencoded"
_DIRECT = "application/sparql-query"


async def respond(request: Request, engine: QueryEngine) -> Response:
    """Answer a request's query in the format that it accepts."""
    query = await _query_of(request)
    try:
        result = await run_in_threadpool(engine.query, query)
    except BadQuery as error:
        raise HTTPException(400, str(error)) from None
    except QueryFailed as error:
        raise HTTPException(500, str(error)) from None
    if "download" in request.query_params:
        if request.query_params["download"] == "names":
            result = await run_in_threadpool(with_names, result, engine.vocabulary)
        response = await run_in_threadpool(_as_file, result)
    else:
        accept = request.headers.get("accept") or "*/*"
        response = await run_in_threadpool(_negotiated, result, accept)
    if result.truncated:
        response.headers["Lmkb-Truncated"] = str(len(result.rows))
    return response


async def _query_of(request: Request) -> str:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        fields = parse_qs(request.url.query, errors="strict")
        if request.method == "POST":
            text = (await _body(request)).decode()
            if kind == _FORM:
                for key, values in parse_qs(text, errors="strict").items():
                    fields.setdefault(key, []).extend(values)
            elif kind in (_DIRECT, "application/sparql-update"):
                fields.setdefault(kind.rpartition("-")[2], []).append(text)
            else:
                raise HTTPException(415, f"Send the query as {_FORM} or {_DIRECT}.")
    except UnicodeDecodeError:
        raise HTTPException(400, "The query is not UTF-8: encode it so.") from None
    if "update" in fields:
        raise HTTPException(403, NO_UPDATES)
    if fields.keys() & {"default-graph-uri", "named-graph-uri"}:
        raise HTTPException(400, "A run is one default graph: name no graph in the request.")
    if len(queries := fields.get("query", [])) != 1:
        raise HTTPException(400, "Give exactly one query, as the parameter 'query'.")
    return queries[0]


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MAX_BODY_BYTES:
            raise HTTPException(413, f"The request is over {_MAX_BODY_BYTES >> 20} MB: shorten it.")
    return bytes(body)


def _negotiated(result: RdfResult, accept: str) -> Response:
    writers = GRAPH_WRITERS if result.form == "graph" else TABLE_WRITERS
    media_type = max(writers, key=lambda offer: _preference(accept, offer))
    if not _preference(accept, media_type)[0]:
        raise HTTPException(406, f"This result comes as {', '.join(writers)}: accept one of them.")
    return Response(writers[media_type](result), headers={"Vary": "Accept"}, media_type=media_type)


def _as_file(result: RdfResult) -> Response:
    """What the editor's download links give. Unlike the standard's CSV, it is for a spreadsheet."""
    if result.form == "graph":
        name, media_type, text = "result.ttl", "text/turtle", GRAPH_WRITERS["text/turtle"](result)
    else:
        name, media_type, text = "result.csv", "text/csv", "\ufeff" + as_csv(result, escaped)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, headers=headers, media_type=media_type)


def _preference(accept: str, offer: str) -> tuple[float, int]:
    """The weight that an Accept header gives a media type, and how exactly it names it."""
    weights = {}
    for item in accept.lower().replace(" ", "").split(","):
        pattern, *parameters = item.split(";")
        try:
            weights[pattern] = next((float(p[2:]) for p in parameters if p.startswith("q=")), 1.0)
        except ValueError:
            continue
    for vagueness, pattern in enumerate((offer, f"{offer.partition('/')[0]}/*", "*/*")):
        if pattern in weights:
            return weights[pattern], -vagueness
    return 0.0, 0
