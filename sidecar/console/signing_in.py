"""Where a token is exchanged for a session, and where the session ends."""

import time
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse, Response

from sidecar.console.context import console_of
from sidecar.console.identity import COOKIE, SESSION_SECONDS
from sidecar.console.pages import render
from sidecar.kafka.cluster import BrokerError

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
async def sign_in_page(request: Request, to: str = "/") -> Response:
    # Behind a proxy, or where nobody signs in, no token would be taken.
    if not console_of(request).identities.uses_tokens:
        return RedirectResponse("/", 303)
    return render(request, "sign_in", to=to)


@router.post("/sign-in")
async def sign_in(request: Request, token: Annotated[str, Form()] = "", to: str = "/") -> Response:
    identities = console_of(request).identities
    if (name := identities.owner(token)) is None:
        return render(request, "sign_in", 401, to=to, refused=True)
    # Anything but a path on this host would make the page a redirector.
    response = RedirectResponse("/" + to.lstrip("/\\"), 303)
    response.set_cookie(
        COOKIE,
        identities.session(name, int(time.time()) + SESSION_SECONDS),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    console = console_of(request)
    if ending := console.identities.sign_out(request.cookies.get(COOKIE, ""), time.time()):
        try:
            await console.client.sign_out(ending)
        except BrokerError:
            # The cookie stays, or there would be nothing to try again with.
            return render(request, "sign_in", 503, to="/", still_signed_in=True)
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
