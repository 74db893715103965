"""Where an endpoint is and how to sign in to it, kept apart so that only the first is shown."""

import base64
import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, unquote, urlsplit

from core.errors import InputError

_HIDDEN = "[hidden]"
_TELLING_CHARACTERS = 8
_OPENAI_HOST = re.compile(r"(?:[a-z]+\.)?api\.openai\.com(?::443)?")
_LOOPBACK_HOST = re.compile(r"(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?")


@dataclass(frozen=True)
class Address:
    url: str
    """Without the user and password."""
    host: str
    is_openai: bool
    authorization: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """A user and password in the URL take the key's place: both travel in one header."""
        parts = _split(url)
        host = parts.netloc.rpartition("@")[2].lower()
        is_openai = parts.scheme == "https" and bool(_OPENAI_HOST.fullmatch(host))
        key = _key("SUBTEXT_API_KEY") or (_key("OPENAI_API_KEY") if is_openai else "")
        authorization, secrets = key and f"Bearer {key}", [key]
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            token = base64.b64encode(f"{user}:{password}".encode()).decode()
            authorization, secrets = f"Basic {token}", [token, password, user, key]
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        longest_first = tuple(sorted(filter(None, secrets), key=len, reverse=True))
        return cls(f"{parts.scheme}://{host}{path}", host, is_openai, authorization, longest_first)

    @property
    def is_loopback(self) -> bool:
        return bool(_LOOPBACK_HOST.fullmatch(self.host))

    def hide(self, text: str) -> str:
        """A short secret is hidden only as a whole word, or the key "x" would spoil every reply."""
        for secret in self.secrets:
            pattern = re.escape(secret)
            if len(secret) < _TELLING_CHARACTERS:
                pattern = rf"(?<!\w){pattern}(?!\w)"
            text = re.sub(pattern, _HIDDEN, text)
        return text

    def hide_fragments(self, text: str) -> str:
        """For error messages, in which servers echo a key shortened or partly starred out."""
        fragments = ["***"]
        for secret in self.secrets:
            if len(secret) >= _TELLING_CHARACTERS:
                fragments += [secret[:_TELLING_CHARACTERS], secret[-_TELLING_CHARACTERS:]]
        return " ".join(
            _HIDDEN if any(fragment in word for fragment in fragments) else word
            for word in self.hide(text).split()
        )


def _split(url: str) -> SplitResult:
    """No message repeats the URL, which may hold a password."""
    unusable = InputError("The endpoint must be a URL such as http://localhost:11434/v1.")
    try:
        parts = urlsplit(url.strip())
        reachable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise unusable from None
    # An unescaped "/" in a password would pass the user off as the host.
    if not reachable or "@" in parts.path or not re.fullmatch(r"[!-~]+", url.strip()):
        raise unusable
    # The HTTP library logs whole URLs, so a key in the query could not be kept out of a log.
    if parts.query or parts.fragment:
        raise InputError('The endpoint URL cannot have a "?" or "#". Put a key in SUBTEXT_API_KEY.')
    return parts


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{variable} holds a space or a character that no key has. Set it again.")
    return key
