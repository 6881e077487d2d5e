"""What every request passes before any route sees it, and signing in and out."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.middleware.base import RequestResponseEndpoint

from thoth_pipeline.web.access import Access, same_secret
from thoth_pipeline.web.rendering import Text, failure, render

KEY_HEADER = "X-Thoth-Key"
SIGN_IN = "/sign-in"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

router = APIRouter()


async def guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = _refusal(request) or await call_next(request)
    response.headers.update(HEADERS)
    response.headers["Cache-Control"] = "no-cache" if _is_static(request) else "no-store"
    return response


def _refusal(request: Request) -> Response | None:
    access: Access = request.app.state.access
    host, changes = request.headers.get("host", ""), request.method not in ("GET", "HEAD")
    if not access.answers_to(_hostname(host)):
        return PlainTextResponse("Unknown host. To use this name, set web.url in thoth.yaml.", 400)
    if changes and request.headers.get("origin", "") not in (f"http://{host}", access.url):
        return failure(request, 403, "This request did not come from the review page.")
    if _is_static(request) or request.scope["path"] == SIGN_IN:
        return None
    signed_in = access.signed_in(request.cookies.get(_cookie_name(request), ""))
    if not signed_in and not changes:
        return sign_in_page(request, 401)
    if not (signed_in and (not changes or _has_key(request, signed_in.key))):
        return failure(request, 401, "You are signed out, so nothing was saved.")
    request.state.who = signed_in.who
    return None


def _has_key(request: Request, key: str) -> bool:
    return same_secret(request.headers.get(KEY_HEADER, ""), key)


def _is_static(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/static/")


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _cookie_name(request: Request) -> str:
    """By port, so that two projects served on one machine do not sign each other out."""
    return f"thoth-{request.scope['server'][1]}"


def sign_in_page(request: Request, status: int = 200) -> Response:
    return render(request, "sign_in.html", status, named=request.app.state.access.token is None)


@router.get(SIGN_IN)
def show_sign_in(request: Request) -> Response:
    return sign_in_page(request)


@router.post(SIGN_IN)
def sign_in(request: Request, credential: Text, name: Text = "") -> Response:
    access: Access = request.app.state.access
    signed_in = access.sign_in(name, credential, request.client.host if request.client else "")
    response = JSONResponse({"key": signed_in.key})
    secure = request.headers["origin"].startswith("https:")
    response.set_cookie(_cookie_name(request), signed_in.cookie, httponly=True, secure=secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    request.app.state.access.sign_out(request.cookies[_cookie_name(request)])
    response = JSONResponse({"location": SIGN_IN})
    response.delete_cookie(_cookie_name(request))
    return response
