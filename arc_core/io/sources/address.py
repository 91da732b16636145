"""Where a database is. No message here quotes an address: a mistyped one may hold a password anywhere."""

from __future__ import annotations

import os
import re
from pathlib import Path, PurePath
from urllib.parse import quote, unquote, unquote_to_bytes

from arc_core.errors import InputError

_FORMS = "postgresql://user@host:5432/database or sqlite:///file"
_LIKE_AN_ADDRESS = r"""(?i)^[\s"']*[a-z][\w+:]+:[/\\]|\b(password|pwd)\s*="""  # as a Path, :// is :/
_SERVER = r"(\[[\w:.%]+\]|[\w.%-]*)(:\d{1,5})?"
_PLACE = rf"{_SERVER}(,{_SERVER})*(/[^/?#&;:=]*)?"
_SECRETS = ("password", "sslpassword")
_PARAMETERS = re.compile(
    "host|hostaddr|port|user|dbname|service|passfile|options|application_name|connect_timeout|keepalives"
    "|sslmode|sslrootcert|sslcert|sslkey|sslcrl|channel_binding|gssencmode|krbsrvname|target_session_attrs"
)


class Address(str):
    """A database's URL without its passwords, so that it can be shown and saved like any text."""

    _secrets: dict[str, bytes]

    @classmethod
    def of(cls, url: object, password: str = "") -> Address:
        """The address that was typed. A `password` replaces the one in it."""
        scheme, _, rest = str(url).strip().partition("://")
        if isinstance(url, Address):
            public, secrets = str(url), url._secrets
        elif re.fullmatch(r"(?i)postgres(ql)?(\+\w+)?", scheme):
            public, secrets = _postgres(rest)
        elif scheme == "sqlite" and re.match(r"/[^?]+$", rest):
            public, secrets = f"sqlite:///{_file(rest[1:])}", {}
        else:
            raise InputError(f"This is not the address of a database that can be read. Write {_FORMS}.")
        address = cls(public)
        address._secrets = secrets | ({"password": password.encode()} if password else {})
        if any(b"\0" in secret for secret in address._secrets.values()):
            raise InputError("A password cannot hold a zero byte. Write a % in it as %25.")
        return address

    @property
    def file(self) -> Path | None:
        """That of an SQLite database."""
        return Path(self.removeprefix("sqlite:///")) if self.startswith("sqlite:") else None

    @property
    def name(self) -> str:
        """The database's own."""
        named = re.match(r"postgresql://[^/?]*/([^?]+)", self)
        return self.file.stem if self.file else unquote(named[1]) if named else "database"

    def with_secrets(self) -> str:
        """For the driver alone."""
        secrets = "&".join(f"{name}={quote(value, safe='')}" for name, value in self._secrets.items())
        return f"{self}{'&' if '?' in self else '?'}{secrets}" if secrets else str(self)


def is_address(source: object) -> bool:
    """Whether this was meant as one, however badly it is written."""
    return isinstance(source, str | PurePath) and bool(re.search(_LIKE_AN_ADDRESS, str(source)))


def refuse_address(path: object) -> None:
    """For the places that take a file, and would quote its path."""
    if is_address(path):
        raise InputError(
            f"An address was given where a file belongs. To read a database, give {_FORMS} and a query."
        )


def _postgres(rest: str) -> tuple[str, dict[str, bytes]]:
    """People seldom escape a password, so it reaches up to the last @ before the parameters."""
    start, *tail = re.split(r"\?(?=[\w%]+=)", rest, maxsplit=1)
    login, _, place = start.rpartition("@")
    user, _, password = login.partition(":")
    pairs = [pair.partition("=") for part in tail for pair in part.split("&")]
    secrets = {"password": password} | {
        unquote(key): value for key, _, value in pairs if unquote(key) in _SECRETS
    }
    public = [(unquote(key), value) for key, _, value in pairs if unquote(key) not in _SECRETS]
    shown = " ".join([user, place, *(value for _, value in public)])
    if (
        not re.fullmatch(_PLACE, place)
        or re.search("[:/?;]", unquote(user))
        or re.search(r"(?i)(password|pwd)\s*=|://|:\S*@", unquote(shown))
        or not all(_PARAMETERS.fullmatch(key) and "@" not in value for key, value in public)
    ):
        raise InputError(
            "The address cannot be understood. Write postgresql://user@host:5432/database, with only the "
            "usual parameters such as ?sslmode=require, and give the password apart: in its own field, in "
            "PGPASSWORD or in ~/.pgpass."
        )
    login = f"{quote(unquote(user), safe='')}@" if user else ""
    parameters = "&".join(f"{key}={quote(unquote(value))}" for key, value in public)
    url = f"postgresql://{login}{place}?{parameters}".removesuffix("?")
    return url, {name: unquote_to_bytes(value) for name, value in secrets.items() if value}


def _file(text: str) -> Path:
    """Three slashes lead a relative path and four an absolute one, but the fourth is often left out."""
    if Path(text).is_absolute():
        return Path(text)
    ways = [Path.home() / text[2:] if text.startswith("~/") else Path(text).absolute(), Path("/", text)]
    return next((path for path in ways if os.path.exists(path)), ways[0])  # noqa: PTH110  (it never raises)
