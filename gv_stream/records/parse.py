"""From JSON to a record, or to problems in the words of the person who must mend them."""

from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from gv_stream.records.fields import Model
from gv_stream.records.models import Record
from gv_stream.records.problems import InputError, Problem, quoted

T = TypeVar("T")
MAX_RECORD_BYTES = 900_000  # under Kafka's default limit, with room for a signature

_TIME = "write it in RFC 3339 with an offset, as in 2018-05-13T14:00:00Z"
_MENDS = {
    "json_invalid": "write one whole JSON object on each line",
    "missing": "add the field",
    "extra_forbidden": "remove the field or correct its spelling",
    "timezone_aware": _TIME,
    "datetime_parsing": _TIME,
    "datetime_from_date_parsing": _TIME,
    "finite_number": "give a finite number, or leave it out",
    "string_type": "put it in double quotes",
    "int_type": "give a whole number",
    "int_parsing": "give a whole number",
    "int_from_float": "give a whole number",
    "float_type": "give a number without quotes, or leave it out",
    "bool_type": "write true or false, without quotes",
    "listed_twice": "list each player once",
    "same_team": "give the two sides their own ids",
    "union_tag_invalid": "use one of those names",
    "union_tag_not_found": "add the field",
}


@cache
def record_adapter() -> TypeAdapter[Record]:
    return TypeAdapter(Annotated[Record, Field(discriminator="type")])


def parse_record(text: bytes | str, place: str) -> Record:
    if len(text) > MAX_RECORD_BYTES:
        cause = f"the record is {len(text):,} bytes long, over the limit of {MAX_RECORD_BYTES:,}"
        raise InputError.of(place, cause, "write one record on each line, for one match")
    return parse_with(record_adapter(), text, place)


def parse_with(adapter: TypeAdapter[T], text: bytes | str, place: str) -> T:
    try:
        return cast(T, adapter.validator.validate_json(text))
    except ValidationError as error:
        raise InputError(explain(error, place)) from None


def dump_record(record: Model) -> bytes:
    """One line of JSON. An unset time and `annulled: false` are left out, as the protocol writes them."""
    fields = vars(record)
    unset = {name for name in ("received_at", "annulled") if not fields.get(name, True)}
    return record.model_dump_json(exclude=unset).encode()


def explain(error: ValidationError, place: str) -> list[Problem]:
    problems = []
    unknown = set()
    for detail in error.errors(include_url=False):
        if detail["type"] == "unexpected_keyword_argument":  # an event's, which pydantic words otherwise
            if detail["loc"] in unknown:
                continue
            unknown.add(detail["loc"])
            detail["type"] = "extra_forbidden"
        problems.append(Problem(place, _cause(detail), _MENDS.get(detail["type"], "correct the value")))
    return problems


def _cause(detail: ErrorDetails) -> str:
    field = _field(detail["loc"])
    context: dict[str, Any] = detail.get("ctx", {})
    value = quoted(detail["input"])
    match detail["type"]:
        case "json_invalid":
            return f"broken JSON ({context['error'].replace('line 1 ', '')})"
        case "missing":
            return f"{field} is missing"
        case "extra_forbidden":
            return f"{field} is not a known field"
        case "union_tag_not_found":
            return f"{field} has no {context['discriminator']}"
        case "union_tag_invalid":
            tag, known = quoted(context["tag"]), context["expected_tags"]
            return f"{field} has the {context['discriminator']} {tag}, which is none of {known}"
        case "timezone_aware":
            return f"{field} is {value}, a time with no offset"
        case "finite_number":
            return f"{field} is {value.replace('nan', 'NaN')}, not a finite number"
    said = detail["msg"][:1].lower() + detail["msg"][1:].replace("Input ", "it ")
    if isinstance(detail["input"], dict | list):
        return f"{field}: {said}"
    return f"{field} is {value}: {said.replace('input should', 'it should')}"


def _field(location: tuple[int | str, ...]) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{quoted(part)[1:-1]}" for part in location)
    return path.lstrip(".") or "the record"
