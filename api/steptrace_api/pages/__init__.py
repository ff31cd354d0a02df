"""The playground, the page for iframes, and the player. They are fixed files, which call the API by relative URLs."""

from functools import cache
from importlib.resources import files

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_MEDIA_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_ASSETS = frozenset(asset.name for asset in (files(__name__) / "assets").iterdir())


@cache
def _read(package: str, *path: str) -> bytes:
    return files(package).joinpath(*path).read_bytes()


def _file(package: str, *path: str, policy: str = _POLICY) -> Response[bytes]:
    headers = {"Content-Security-Policy": policy, "Cache-Control": "max-age=300"}
    return Response(_read(package, *path), media_type=_MEDIA_TYPES[path[-1].rpartition(".")[2]], headers=headers)


@get("/", include_in_schema=False)
async def playground() -> Response[bytes]:
    return _file(__name__, "playground.html", policy=f"{_POLICY}; frame-ancestors 'none'")


@get("/embed/{id:str}", include_in_schema=False)
async def embed() -> Response[bytes]:
    """Any site may frame it. Its script reads the id and the query, and shows a refusal in the panel."""
    return _file(__name__, "embed.html")


@get("/player.js", include_in_schema=False)
async def player() -> Response[bytes]:
    return _file("steptrace.render", "player.js")


@get("/assets/{name:str}", include_in_schema=False)
async def asset(name: FromPath[str]) -> Response[bytes]:
    if name not in _ASSETS:
        raise NotFoundException("There is no such file.")
    return _file(__name__, "assets", name)


ROUTES = [playground, embed, player, asset]
