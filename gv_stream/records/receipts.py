"""The arena's signed word that a delivery is in its log. Checking one needs no service."""

from typing import Any, Literal, Self

from pydantic import Field

from gv_stream.records.canonical import canonical
from gv_stream.records.fields import DeliveryType, Model
from gv_stream.records.signing import Signer, is_signed

Timeliness = Literal["on_time", "by_exception", "late", "no_deadline"]
_PURPOSE = b"gv-receipt\n"  # so that no receipt's signature can pass for a delivery's


class Receipt(Model):
    """Its times are text, because the signature is over their spelling."""

    format: Literal[1]
    id: str = Field(description="The delivery's id.")
    type: DeliveryType
    participant: str
    match_id: str
    digest: str = Field(description="The SHA-256 of the record, as the log holds it.")
    sealed: str = Field(description="The salted digest that stands for the delivery in a public export.")
    position: str = Field(description="Its partition and offset in the log.")
    received_at: str
    due_at: str | None = Field(description="The deadline that held for this participant at the time.")
    verdict: Timeliness = Field(description="As things then stood. Your status has today's.")
    arena_key: str
    signature: str

    @classmethod
    def issue(cls, signer: Signer, **facts: Any) -> Self:
        facts |= {"format": 1, "arena_key": signer.public_key}
        return cls(**facts, signature=signer.sign(_PURPOSE + canonical(facts)))

    def is_signed_by(self, arena_key: str) -> bool:
        facts = self.model_dump(include=Receipt.model_fields.keys() - {"signature"})
        return is_signed(_PURPOSE + canonical(facts), self.signature, arena_key)


class Acknowledgement(Receipt):
    """A receipt, with remarks that are no part of it."""

    warnings: list[str] = Field(default_factory=list)
