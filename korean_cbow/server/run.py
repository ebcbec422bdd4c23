"""Opening the port and serving until stopped."""

import logging
import os
import signal
import socket
from asyncio import CancelledError
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any

from korean_cbow.errors import InputError, import_extra
from korean_cbow.model.explain import explain
from korean_cbow.model.model import Model, plain_budget

if TYPE_CHECKING:
    from korean_cbow.server.app import Classifier

HOST = "127.0.0.1"
PORT = 8000
_SHUTDOWN_SECONDS = 5
_IDLE_SECONDS = 75  # Longer than most clients keep a connection, so that they close it first.


def serve(
    model: "Classifier",
    host: str = HOST,
    port: int = PORT,
    ready: Callable[[str, bool], None] = lambda url, is_private: None,
) -> None:
    """Serve until interrupted. `ready` gets the URL, and whether only this machine reaches it."""
    require_extra()
    from korean_cbow.server.app import create_app

    os.environ.setdefault("KOREAN_CBOW_TOKEN_CACHE_MB", "0")  # It would keep texts on disk.
    _warm_up(getattr(model, "model_", model))
    run_app(partial(create_app, model), host, port, ready)


def require_extra() -> None:
    for name in ("uvicorn", "fastapi", "psutil"):
        import_extra(name, "serve")


def run_app(
    create: Callable[[list[str] | None], Any],
    host: str,
    port: int,
    ready: Callable[[str, bool], None],
) -> None:
    """Serve what `create` makes for the host names that it may answer to."""
    import uvicorn

    from korean_cbow.server.base import LOOPBACK_NAMES

    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        address, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        is_private = ip_address(address).is_loopback
        # Another site can point its own name at 127.0.0.1, and its page could then read answers.
        app = create([*LOOPBACK_NAMES, name] if is_private else None)
        config = uvicorn.Config(
            app,
            access_log=False,  # A query string can hold a file name or a text.
            log_level="error",
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_not_cancellation)
        with suppress(ValueError):  # Only the main thread may ask.
            # Stop as for Ctrl+C, so that a tagger's worker processes are shut down too.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        ready(f"http://{name}:{port}", is_private)
        uvicorn.Server(config).run([listener])


def _is_not_cancellation(record: logging.LogRecord) -> bool:
    """uvicorn cancels a request that outlasts the shutdown, and then logs that as a crash."""
    return not (record.exc_info and record.exc_info[0] is CancelledError)


def _warm_up(model: "Classifier") -> None:
    """Load the kernels, the tagger and the indexes, so that the first request waits for none."""
    texts = ["정말 재미있는 영화"]
    plain_budget.left = 0  # Or a later request would wait for the compiler.
    if isinstance(model, Model):
        texts += [phrase for found in model.phrases[:2] for phrase, _ in found[:1]]
        for text in texts:
            explain(model, text)
    model.classify(texts, 0.0)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError("The port must be from 0 to 65535, not {port}.", port=port)
    if not host:  # The system would take that to mean every address.
        raise InputError("The host is blank. Give an address, such as {host}.", host=HOST)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise InputError(
            "Cannot listen on {address}: {why}. Choose another {option.port} if it is in use, "
            "or another {option.host} if that is not an address of this machine.",
            address=f"{host}:{port}",
            why=error,
        ) from error
    # Connections inherit this; without it each answer waits 40 ms between headers and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
