"""Who is calling. A key is a secret from which the public half, the only part on record, is derived."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from gv_stream.arena.clerk import revoked_key
from gv_stream.records.api import Refused
from gv_stream.records.problems import InputError
from gv_stream.records.signing import Signer
from gv_stream.web.office import Office, TheOffice

KEY_SCHEME = HTTPBearer(scheme_name="key", description="Your key, which starts with gv1_.", auto_error=False)
_signer_of = lru_cache(maxsize=1024)(Signer.from_secret)


class Caller(NamedTuple):
    signer: Signer
    participant: str | None  # None for the operator


class Provider(NamedTuple):
    signer: Signer
    name: str


def address_of(request: Request) -> tuple[str, str]:
    return "address", request.client.host if request.client else ""


async def identify(request: Request, office: Office, *, checked_later: bool = False) -> Caller:
    """`checked_later` trusts the last reading of the log: the clerk checks a delivery's key again."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise Refused.because("no_key", "the request", "has no key", "send Authorization: Bearer gv1_...")
    try:
        signer = _signer_of(secret[:100], "the key")
    except InputError as error:
        raise Refused("unknown_key", error.problems) from None
    public_key = signer.public_key
    holder = office.desk.clerk.book.holder(public_key)
    office.requests.spend(holder.participant if holder else address_of(request))
    if not (holder and checked_later):
        holder = await office.desk.ask(lambda book: book.holder(public_key))
    if holder:
        return Caller(signer, holder.participant)
    if public_key in office.desk.clerk.book.gate.registry.revoked_at:
        raise revoked_key()
    raise Refused.because("unknown_key", "the key", "is not one of this arena's", "check the key and the URL")


def as_provider(caller: Caller) -> Provider:
    if caller.participant is None:
        raise Refused.because("not_yours", "the key", "is the operator's", "use a participant's key")
    return Provider(caller.signer, caller.participant)


async def _signed_in(
    request: Request, office: TheOffice, _: Annotated[object, Depends(KEY_SCHEME)]
) -> Caller:
    return await identify(request, office)


SignedIn = Annotated[Caller, Depends(_signed_in)]


async def _provider(caller: SignedIn) -> Provider:
    return as_provider(caller)


async def _sender(request: Request, office: TheOffice, _: Annotated[object, Depends(KEY_SCHEME)]) -> Provider:
    return as_provider(await identify(request, office, checked_later=True))


async def _operator(caller: SignedIn) -> None:
    if caller.participant is not None:
        raise Refused.because(
            "not_yours", "the key", "is a participant's", "use one from gv participant operator-key"
        )


async def _anybody(request: Request, office: TheOffice) -> None:
    office.requests.spend(address_of(request))


TheProvider = Annotated[Provider, Depends(_provider)]
TheSender = Annotated[Provider, Depends(_sender)]  # for a delivery, which must not wait behind readers
WITH_A_KEY, OPERATOR_ONLY, ANYBODY = Depends(_signed_in), Depends(_operator), Depends(_anybody)
