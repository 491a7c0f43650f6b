"""Verifies a PostgreSQL server's TLS certificate."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from urllib.parse import parse_qsl

from bot.storage.engines.database import StorageError


@cache  # loading the system's certificates blocks the event loop
def system_trust(dsn: str) -> ssl.SSLContext | None:
    """Return an SSL context that trusts the system's certificates, if the URL has sslrootcert=system.

    asyncpg would take "system" for a file name. As in libpq, it implies sslmode=verify-full.
    """
    query = dict(parse_qsl(dsn.partition("?")[2]))
    if query.get("sslrootcert") != "system" or query.get("sslmode") in ("disable", "allow", "prefer"):
        return None
    context = ssl.create_default_context()
    if "sslcert" in query:
        context.load_cert_chain(query["sslcert"], query.get("sslkey"), query.get("sslpassword", ""))
    if "sslcrl" in query:
        context.load_verify_locations(query["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    return context


@contextmanager
def explaining_distrust() -> Iterator[None]:
    """Turn a failed certificate check into a StorageError that says how to fix it."""
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise StorageError(
            f"its certificate is not trusted ({error.verify_message.rstrip('.')}). Use the host name that it was "
            "issued to, and set sslrootcert in the URL to the certificate file of whoever hosts the database"
        ) from None
