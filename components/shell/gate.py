"""What every request passes: the cookies that tell browsers apart, and the check on downloads."""

from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from components import internals
from components.session import owners
from components.session.memory import visits
from components.shell import sign_in
from mining.cli.hosting import OWNER

# Should a user's text ever slip through as markup, the browser still fetches nothing from elsewhere.
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
)
_COOKIE_SECONDS = 400 * 86400  # The most that browsers allow. Each visit starts it again.
# Signing in leads back to the first page, so a shared study's link waits in a cookie meanwhile.
_LINK_COOKIE, _LINK_SECONDS = "basketlens_link", 900


def gate(app: ASGIApp) -> ASGIApp:
    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        request = Request(scope)
        holders = internals.sessions_offered(scope["path"])

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY
                headers["Referrer-Policy"] = "same-origin"
                if holders is not None:
                    headers["Cache-Control"] = "no-store"
                elif "text/html" in request.headers.get("accept", ""):
                    if (link := request.cookies.get(_LINK_COOKIE)) and _ends_sign_in(request, headers):
                        headers["Location"] = str(URL(headers["Location"]).include_query_params(share=link))
                    for cookie in _cookies(request, headers):
                        headers.append("Set-Cookie", cookie)
            await send(message)

        answer = app
        if holders is not None and not any(_is_visit_of(request, session) for session in holders):
            answer = PlainTextResponse("File not found", 404)
        elif _brings_token(request):
            answer = _let_in(request)
        await answer(scope, receive, send_with_headers)

    return respond


def _is_visit_of(request: Request, session: str) -> bool:
    visit = visits.get(session)
    return bool(
        visit and visit.browser == owners.secret_in(request.cookies) and internals.is_connected(session)
    )


def _brings_token(request: Request) -> bool:
    given = request.query_params.get("token")
    return bool(given and not sign_in.is_required() and owners.is_token(given))


def _let_in(request: Request) -> Response:
    """The browser becomes the owner's, with what was done in it so far. The token leaves the address."""
    if browser := owners.of_browser(request.cookies):
        owners.library().hand_over(browser, OWNER)
    address = request.url.remove_query_params("token")
    return RedirectResponse(f"/{address.path.lstrip('/')}{'?' if address.query else ''}{address.query}", 303)


def _ends_sign_in(request: Request, answer: Headers) -> bool:
    return request.url.path.endswith("/oauth2callback") and "Location" in answer


def _cookies(request: Request, answer: Headers) -> list[str]:
    wanted = [
        (owners.BROWSER_COOKIE, owners.secret_in(request.cookies) or owners.new_secret(), _COOKIE_SECONDS)
    ]
    if _brings_token(request) or owners.is_token(request.cookies.get(owners.token_cookie(), "")):
        wanted.append((owners.token_cookie(), owners.token() or "", _COOKIE_SECONDS))
    if _ends_sign_in(request, answer):
        wanted.append((_LINK_COOKIE, "", 0))
    elif (link := request.query_params.get("share")) and sign_in.is_required():
        wanted.append((_LINK_COOKIE, link, _LINK_SECONDS))
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response, path = Response(), internals.base_path().rstrip("/") or "/"
    for name, value, seconds in wanted:
        response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True)
    return response.headers.getlist("set-cookie")
