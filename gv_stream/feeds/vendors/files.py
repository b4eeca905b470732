"""A vendor's file, loose or in a zip, read within limits."""

import codecs
import io
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TypeVar

import msgspec

from gv_stream.records.problems import InputError

T = TypeVar("T")
MAX_FILE_BYTES = 512 * 2**20  # a league's season of Wyscout events is under 200 MB
MAX_ZIP_RATIO = 200  # real feeds shrink by less than 30 to 1
_ALWAYS_SAFE_BYTES = 2**20
FETCH_AGAIN = "fetch the file from the vendor again"
# The last two are how zipfile refuses a password and an unknown compression.
READ_FAULTS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError)


@dataclass(frozen=True)
class Source:
    file: Path
    member: zipfile.ZipInfo | None = None

    @property
    def path(self) -> PurePath:
        return self.file / self.member.filename.lstrip("/") if self.member else self.file

    def __str__(self) -> str:
        return str(self.path)

    def read(self, first: int | None = None) -> bytes:
        """All of the file, or only its first bytes."""
        try:
            if self.member is None:
                with self.file.open("rb") as file:
                    return file.read(first or self._checked(self.file.stat().st_size))
            with zipfile.ZipFile(self.file) as archive, archive.open(self.member) as member:
                if first:
                    return member.read(first)
                self._checked(self.member.file_size)
                unpacked = io.BytesIO()
                shutil.copyfileobj(member, unpacked)  # in pieces: one big read holds the file twice
                return unpacked.getvalue()
        except READ_FAULTS as error:
            raise InputError.of(str(self), f"cannot be read ({error})", FETCH_AGAIN) from None

    def text(self) -> bytes:
        return self.read().removeprefix(codecs.BOM_UTF8)

    def json(self, shape: type[T]) -> T:
        return decode(self.text(), shape, str(self))

    def _checked(self, size: int) -> int:
        if size > MAX_FILE_BYTES:
            cause = f"is {size:,} bytes long, over the limit of {MAX_FILE_BYTES:,}"
            raise InputError.of(str(self), cause, "split it into smaller files")
        if self.member and size > max(_ALWAYS_SAFE_BYTES, MAX_ZIP_RATIO * self.member.compress_size):
            cause = f"unpacks to more than {MAX_ZIP_RATIO} times its size, which no feed does"
            raise InputError.of(str(self), cause, FETCH_AGAIN)
        return size


def decode(text: bytes | msgspec.Raw, shape: type[T], place: str) -> T:
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise misshapen(place, error) from None
    except RecursionError:
        raise InputError.of(place, "is nested too deeply to be a feed", FETCH_AGAIN) from None


def convert(fields: object, shape: type[T], place: str) -> T:
    try:
        return msgspec.convert(fields, shape, strict=False)
    except msgspec.ValidationError as error:
        raise misshapen(place, error) from None


def misshapen(place: str, fault: object) -> InputError:
    return InputError.of(place, f"is not as the format has it ({fault})", FETCH_AGAIN)
