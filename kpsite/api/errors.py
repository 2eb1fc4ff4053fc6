"""The one shape of every error."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from common.errors import InputError
from corpus.access import LoginNeeded
from groups.knowledge import NotReady
from groups.views.experts import TooManySearches

CODES = {
    400: "bad_input",
    401: "not_signed_in",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "too_many_requests",
}
NO_TOKEN = "Send a valid token in the header “Authorization: Bearer TOKEN”."
# With no message here, the exception's own is shown.
REFUSALS: dict[type[Exception], tuple[int, str]] = {
    InputError: (400, ""),
    AuthenticationError: (401, NO_TOKEN),
    LoginNeeded: (401, NO_TOKEN),
    PermissionDenied: (403, ""),
    Http404: (404, "There is no such thing, or you may not see it."),
    NotReady: (409, ""),
    RequestDataTooBig: (413, "The request is too large. Send long texts as files."),
    TooManySearches: (429, ""),
}


class FieldProblem(Schema):
    field: str
    message: str


class Problem(Schema):
    code: str
    message: str
    fields: list[FieldProblem]


class Error(Schema):
    error: Problem


def error_response(status: int, message: str, fields: Sequence[dict] = ()) -> HttpResponse:
    problem = {"code": CODES.get(status, "server_error"), "message": message, "fields": fields}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"error": problem}, status=status, headers=headers)


def _refusal(status: int, message: str) -> Callable[[HttpRequest, Any], HttpResponse]:
    return lambda request, error: error_response(status, message or str(error))


def _http_error(request: HttpRequest, error: Any) -> HttpResponse:
    """Ninja wraps whatever goes wrong while it reads a body."""
    if refusal := REFUSALS.get(type(error.__cause__)):
        return _refusal(*refusal)(request, error.__cause__)
    return error_response(error.status_code, str(error))


def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    fields = [{"field": _name_of(each["loc"]), "message": each["msg"]} for each in error.errors]
    return error_response(422, "{field}: {message}".format(**fields[0]), fields)


def _name_of(location: Sequence[str | int]) -> str:
    """Ninja's locations begin with the part of the request and, in a body, the argument's name."""
    return ".".join(map(str, location[2:] or location[-1:]))


def handle_errors(api: NinjaAPI) -> None:
    for kind, refusal in REFUSALS.items():
        api.add_exception_handler(kind, _refusal(*refusal))
    api.add_exception_handler(HttpError, _http_error)
    api.add_exception_handler(ValidationError, _invalid)


def cleaned(form: BaseForm) -> dict[str, Any]:
    """Lets a call be checked by the form that checks its page."""
    if form.is_valid():
        return form.cleaned_data
    raise ValidationError(
        [{"loc": [name], "msg": text} for name, texts in form.errors.items() for text in texts]
    )


class ErrorShapeMiddleware:
    """For the errors that never reach an operation, such as an unknown address or method."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        failed = response.status_code >= 400 and not isinstance(response, JsonResponse)
        if failed and request.path_info.startswith("/api/"):
            status = HTTPStatus(response.status_code)
            response.content = error_response(status, f"{status.description}.").content
            response["Content-Type"] = "application/json"
        return response
