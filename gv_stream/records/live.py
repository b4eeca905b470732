"""What a live log holds beside the protocol's records."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from gv_stream.records.fields import Id, Model
from gv_stream.records.settings import Settings

PublicKey = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{43}$")]  # Ed25519, in base64url
WeekLabel = Annotated[str, StringConstraints(pattern=r"^\d{4}-W\d\d$")]


class Participant(Model):
    """A provider who may be given keys."""

    type: Literal["participant"] = "participant"
    participant: Id


class Key(Model):
    """The public half of a participant's key, or with no participant, of one of the operator's."""

    type: Literal["key"] = "key"
    public_key: PublicKey
    participant: Id | None


class Revocation(Model):
    """From now on, the key signs nothing. What it signed before still counts."""

    type: Literal["revocation"] = "revocation"
    public_key: PublicKey


class SettingsChange(Model):
    """The settings for this week and later ones, unless they are closed already."""

    type: Literal["settings"] = "settings"
    from_week: WeekLabel
    settings: Settings


class ImportState(Model):
    """Brackets an operator's import, so that no week closes on half of one."""

    type: Literal["import"] = "import"
    import_id: Id
    state: Literal["begun", "ended", "abandoned"]


class Marker(Model):
    """Put in every source partition by the closer. A record behind it first counts in a later week."""

    type: Literal["marker"] = "marker"
    close_id: Id
    week: WeekLabel


class Checkpoint(Model):
    """Ends a close. Workers compare their own counts at its markers with these digests."""

    type: Literal["checkpoint"] = "checkpoint"
    close_id: Id
    week: WeekLabel
    counts: Annotated[dict[Id, dict[Id, Id]], Field(description="By season, then by participant.")]


Notice = Participant | Key | Revocation | SettingsChange | ImportState | Checkpoint
