"""The address that the launch prints and opens, which makes a browser the owner's.

It carries a token that is valid until the server stops. The server trades the token for a cookie
with the lasting secret, and redirects before any page loads. So no script, link or Referer header
ever holds the token or the secret.
"""

import secrets
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from explorer.host.owner import Secret, is_same

PARAMETER = "token"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow


class Invitation:
    def __init__(self, secret: Secret) -> None:
        self.secret = secret
        self.printed = secrets.token_hex(24)
        # This token goes on a browser's command line, which other users can read. It works once.
        self.opened = secrets.token_hex(24)

    def redeem(self, token: str) -> bool:
        if is_same(token, self.opened):
            self.opened = secrets.token_hex(24)
            return True
        return is_same(token, self.printed)

    def answer(self, request: Request) -> Response:
        """A redirect to the same page without the token. A valid token also sets the cookie."""
        # A relative address also works behind a proxy, and cannot lead to another host.
        page = quote(request.scope["path"].rpartition("/")[2])
        query = request.url.remove_query_params(PARAMETER).query
        target = f"./{page}?{query}" if query else f"./{page}"
        response = RedirectResponse(target, 303, {"Cache-Control": "no-store"})
        if self.redeem(request.query_params[PARAMETER]):
            response.set_cookie(
                self.secret.cookie,
                self.secret.value,
                max_age=COOKIE_SECONDS if self.secret.lasting else None,
                secure=request.scope["scheme"] == "https",
                httponly=True,
                samesite="lax",
            )
        return response

    def middleware(self, app: ASGIApp) -> ASGIApp:
        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] == "http" and PARAMETER in Request(scope).query_params:
                await self.answer(Request(scope))(scope, receive, send)
            else:
                await app(scope, receive, send)

        return serve
