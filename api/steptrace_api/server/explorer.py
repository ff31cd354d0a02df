"""Interactive API docs: Swagger UI, served from here so that it needs no other host."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from litestar import Response, get
from litestar.exceptions import NotFoundException

from steptrace_api.server.replies import Reply
from steptrace_api.server.routes import AnyRequest, accepts_gzip, response_of

_FILES = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}
_PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The steptrace API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="docs"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script>
  SwaggerUIBundle({
    url: "openapi.json", dom_id: "#docs", deepLinking: true, filter: true, validatorUrl: null,
    tryItOutEnabled: true, defaultModelsExpandDepth: -1,
  });
</script>
</html>
"""


@cache
def _file(name: str, compress: bool) -> Reply:
    content = Path(str(distribution("swagger-ui-py").locate_file(f"swagger_ui/static/{name}"))).read_bytes()
    return Reply(content, _FILES[name]).packed(tagged=True, compress=compress)


@get("/docs")
async def page(request: AnyRequest) -> Response[bytes]:
    return response_of(request, Reply(_PAGE, "text/html"))


@get("/docs/{name:str}")
async def file(request: AnyRequest) -> Response[bytes]:
    name = request.path_params["name"]
    if name not in _FILES:
        raise NotFoundException
    return response_of(request, _file(name, accepts_gzip(request)))


ROUTES = [page, file]
