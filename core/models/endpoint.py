"""Samples from a chat model behind an OpenAI-compatible URL. The only importer of `openai`."""

import json
import logging
import re
import zlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

lazy import httpx2
lazy import openai

from core.errors import InputError, ModelError
from core.models.address import Address
from core.models.completion import Completion
from core.models.store import remembered

log = logging.getLogger(__name__)

_CONCURRENT_REQUESTS = 5
_CONNECT_SECONDS = 5
_TEMPERATURE = 0.7
_ANSWER_TOKENS = 256
_THINKING_TOKENS = 8192
_QUOTED_CHARACTERS = 200
_SWAPS = {"max_tokens": "max_completion_tokens"}


class _Request(NamedTuple):
    prompt: str
    seed: int
    temperature: float


class NoAnswerError(ModelError):
    """The server works, but the model refused or said nothing."""


class Endpoint:
    """Nothing is sent, and `openai` is not imported, until a sample is missing from the cache."""

    def __init__(self, url: str, model: str, *, timeout: float = 60, retries: int = 3) -> None:
        self._address = Address.parse(url)
        self.host, self.model = self._address.host, model.strip()
        if not self.model:
            raise InputError("The endpoint needs the name of a model.")
        self._timeout, self._retries = timeout, retries
        self._parameters: tuple[str, ...] = ("seed", "temperature", "max_tokens")

    def sample(self, prompts: Sequence[str], count: int, seed: int) -> list[list[str]]:
        """Up to `count` replies to each prompt. Fails at the first prompt that gets none."""
        seeds = [zlib.crc32(f"{seed}/{number}".encode()) // 2 for number in range(count)]
        temperature = _TEMPERATURE if count > 1 else 0
        pool = ThreadPoolExecutor(_CONCURRENT_REQUESTS)
        try:
            pending = {}
            for prompt in dict.fromkeys(prompts):
                requests = [_Request(prompt, own_seed, temperature) for own_seed in seeds]
                pending[prompt] = {each: pool.submit(self._reply, each) for each in requests}
            replies = {prompt: self._gather(samples) for prompt, samples in pending.items()}
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return [replies[prompt] for prompt in prompts]

    def _gather(self, samples: dict[_Request, Future[str]]) -> list[str]:
        replies, failures = [], {}
        for request, future in samples.items():
            try:
                replies.append(future.result())
            except ModelError as error:
                failures[request] = error
        if not any(replies):
            raise next(iter(failures.values()), self._no_answer("gave an empty reply"))
        for request, failure in failures.items():
            log.warning("One of %d samples is left out of the vote. %s", len(samples), failure)
            # The same vote must come out next time. A server's fault may pass, so it is not kept.
            if isinstance(failure, NoAnswerError):
                remembered(self._cache_name, [json.dumps(request)], lambda _: [b""])
        return [reply for reply in replies if reply]

    @property
    def _cache_name(self) -> str:
        return f"{self.model} at {self._address.url}"

    def _reply(self, request: _Request) -> str:
        """Each reply is stored as it arrives, so a killed run loses only those under way."""
        (reply,) = remembered(
            self._cache_name, [json.dumps(request)], lambda _: [self._ask(request).encode()]
        )
        return reply.decode()

    def _ask(self, request: _Request) -> str:
        completion = self._complete(request, _ANSWER_TOKENS)
        if completion.is_empty and completion.ran_out:
            completion = self._complete(request, _THINKING_TOKENS)
        if completion.is_refusal:
            raise self._no_answer("refused to answer")
        if completion.is_empty:
            raise self._no_answer(
                "used all its tokens on thinking" if completion.ran_out else "gave an empty reply"
            )
        return self._address.hide(completion.text)

    def _no_answer(self, what: str) -> ModelError:
        return NoAnswerError(
            f"{self.model} at {self.host} {what}. Reword the text, or choose another model."
        )

    def _complete(self, request: _Request, max_tokens: int) -> Completion:
        try:
            body = self._post(request, max_tokens)
        except openai.APIError as error:
            # The cause is left off: a traceback would print the server's words, and so the key.
            raise ModelError(self._explain(error)) from None
        try:
            return Completion(body)
        except ValueError:
            raise ModelError(
                f"{self.host} answered with a web page or other data, not a chat completion. "
                "Check the URL, which usually ends in /v1."
            ) from None

    def _post(self, request: _Request, max_tokens: int) -> bytes:
        """Drops or swaps each parameter that the server rejects, and keeps to what worked."""
        question = {"model": self.model, "messages": [{"role": "user", "content": request.prompt}]}
        values = {
            "seed": request.seed,
            "temperature": request.temperature,
            "max_tokens": max_tokens,
            "max_completion_tokens": max_tokens,
        }
        names = self._parameters
        while True:
            body = question | {name: values[name] for name in names}
            try:
                response = self._client.post("/chat/completions", body=body, cast_to=bytes)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not (rejected := _rejected(error, names)):
                    raise
                names = tuple(name for name in names if name != rejected)
                names += (_SWAPS[rejected],) if rejected in _SWAPS else ()
            else:
                self._parameters = names
                return response

    @cached_property
    def _client(self) -> openai.OpenAI:
        http_client = openai.DefaultHttpxClient(
            # A redirect, or a proxy before a local server, would take the text to another host.
            follow_redirects=False,
            trust_env=not self._address.is_loopback,
            event_hooks={"request": [self._set_headers]},
        )
        return openai.OpenAI(
            base_url=self._address.url,
            api_key="set with the headers",
            timeout=openai.Timeout(self._timeout, connect=_CONNECT_SECONDS),
            max_retries=self._retries,
            http_client=http_client,
        )

    def _set_headers(self, request: httpx2.Request) -> None:
        """`openai` fills headers from OPENAI_* variables whatever the URL, so all are replaced."""
        if not self._address.is_openai:
            request.headers.clear()
            request.headers.update(
                {
                    "Host": self.host,
                    "User-Agent": "subtext",
                    "Accept": "application/json",
                    "Content-Type": "application/json",
                    "Content-Length": str(len(request.content)),
                }
            )
        request.headers.pop("Authorization", None)
        if self._address.authorization:
            request.headers["Authorization"] = self._address.authorization

    def _explain(self, error: openai.APIError) -> str:
        host = self.host
        if isinstance(error, openai.APITimeoutError):
            return f"{host} did not answer in time. Try again, or raise --endpoint-timeout."
        if not isinstance(error, openai.APIStatusError):
            return f"Cannot reach {host}. Check the URL, and that the server is running."
        status, said = error.status_code, self._quote(error)
        if status == 401 and self._address.authorization:
            return f"{host} rejected the key. Check SUBTEXT_API_KEY, or the password in the URL."
        if status == 401:
            return f"{host} needs a key. Set SUBTEXT_API_KEY."
        if status == 429:
            return f"{host} is over its rate limit or quota{said}. Wait, then run again."
        if status in (400, 404) and re.search(
            r"model.*(?:not.(?:exist|found)|unknown)", said, re.I
        ):
            return f'{host} has no model "{self.model}". Check --endpoint-model.'
        if status == 404:
            return f"{host} found nothing{said}. Check the model, and that the URL ends in /v1."
        if status < 400:
            return f"{host} redirects elsewhere, which is not followed. Give the final URL."
        return f"{host} answered with error {status}{said}."

    def _quote(self, error: openai.APIError) -> str:
        """The server's own reason, in brackets, unless it is a web page."""
        reason = error.body or ""
        if isinstance(reason, dict):
            reason = reason.get("message") or reason.get("detail") or reason
        hidden = self._address.hide_fragments(str(reason))
        said = "".join(filter(str.isprintable, hidden)).rstrip(".")
        if not said or said.startswith("<"):
            return ""
        return f" ({said[:_QUOTED_CHARACTERS]}{'…' * (len(said) > _QUOTED_CHARACTERS)})"


def _rejected(error: openai.APIError, names: Sequence[str]) -> str | None:
    if error.param in names:
        return error.param
    return next((word for word in re.findall(r"\w+", str(error.body)) if word in names), None)
