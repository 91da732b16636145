"""The key in the private link, and the cookie that a browser gets for it. Neither outlasts the server."""

import hmac
import secrets
from collections.abc import Callable


class Keys:
    def __init__(self) -> None:
        self.key = secrets.token_urlsafe()
        self.on_renewal: Callable[[], None] = lambda: None
        self._seal = secrets.token_bytes()

    def spend(self, key: str) -> bool:
        """A key works once, since a click on a link can leave it in the browser's public command line."""
        if not _same(key, self.key):
            return False
        self.key = secrets.token_urlsafe()
        self.on_renewal()
        return True

    def cookie(self, account: int | None) -> str:
        """Browsers send a cookie to every port of a host, so it holds for one account's connections."""
        return hmac.new(self._seal, str(account).encode(), "sha256").hexdigest()

    def honours(self, cookie: str, account: int | None) -> bool:
        return _same(cookie, self.cookie(account))


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
