"""Finished responses. They are compressed and hashed where the work is done, so a large one holds nobody up."""

import gzip
from hashlib import blake2b
from http import HTTPStatus
from typing import Any, NamedTuple, TypedDict

from pydantic_core import to_json

from steptrace.errors import Fault, InputError, MalformedError, UnknownNameError

PROBLEM_JSON = "application/problem+json"
_WORTH_COMPRESSING = 1000


class ProblemDocument(TypedDict):
    """A refusal, after RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    errors: list[Fault]
    """Each points into the body, or names a query parameter."""


class Reply(NamedTuple):
    body: bytes
    media_type: str = "application/json"
    status: int = 200
    etag: str = ""
    gzipped: bool = False

    def packed(self, tagged: bool, compress: bool) -> Reply:
        """The tag is weak, because it is the same with and without compression."""
        etag = f'W/"{blake2b(self.body, digest_size=16).hexdigest()}"' if tagged and self.status == 200 else ""
        if compress and len(self.body) >= _WORTH_COMPRESSING:
            return self._replace(body=gzip.compress(self.body, 3, mtime=0), etag=etag, gzipped=True)
        return self._replace(etag=etag)


def json_reply(value: Any) -> Reply:
    return Reply(to_json(value, inf_nan_mode="null"))


def problem(status: int, detail: str, errors: list[Fault] | None = None) -> Reply:
    document: ProblemDocument = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
        "errors": errors or [{"pointer": "", "message": detail}],
    }
    return Reply(to_json(document), PROBLEM_JSON, status)


def refusal(error: InputError) -> Reply:
    status = 400 if isinstance(error, MalformedError) else 404 if isinstance(error, UnknownNameError) else 422
    return problem(status, str(error), error.errors)


FAULT = problem(500, "steptrace has failed on this request. The fault is ours: please report it, with the input")
