"""Ways of damaging good input: byte by byte, or one field at a time so that most checks still pass."""

import json
import re

_ODD_BYTES = [
    b"\x00",
    b"\xff",
    b"\xef\xbb\xbf",
    b'"',
    b",",
    b";",
    b"\t",
    b"\r",
    b"\n",
    b"\\ud800",
    b"[" * 3_000,
]
_ODD_NUMBERS = [0, -1, 1, 2, 3, 20, 45, 59, 70, 255, 300, 10_000, -10_000, 2**31, 2**63, -(2**63), 10**400]
_ODD_NUMBERS += [0.5, -0.0, 5e-324, 1e308, float("nan"), float("inf")]
_ODD_TIMES = [
    "1850-01-01T00:00:00Z", "2200-01-01T00:00:00Z", "1969-12-31T23:59:59.9999Z", "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59", "2021-02-30T25:61:61Z", "2021-08-16T00:00:00Z", "2021-08-16T00:00:00",
]  # fmt: skip
_ODD_TEXTS = [
    "",
    " ",
    "\x00",
    "\ud800",
    "é" * 128,
    "x" * 200,
    "null",
    "NaN",
    "-",
    "1:",
    "٣",
    "²",
    "../x",
    "{}",
]
_ODD_TEXTS += ["9999-W99", "2199-W52", "1800-W01", "2021-W53", "9" * 5_000, "1e999", "-1", "0"]
_ODD_SHAPES = [None, True, False, [], {}, [[]], [None], {"": None}]
_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CELL = re.compile(rb'(?<==")[^"]*|(?<=>)[^<]+|[^,\n<>"]+')  # an attribute, an element's text, or a field


def damaged(content, chance):
    """JSON, XML, CSV or anything else, with one to three faults."""
    for _ in range(chance.choice([1, 1, 2, 3])):
        content = _in_bytes(content, chance) if chance.random() < 0.2 else _in_a_field(content, chance)
    return content


def odd_text(chance):
    return str(chance.choice([*_ODD_TEXTS, *_ODD_TIMES, *_ODD_NUMBERS]))


def with_odd_field(document, chance):
    """Changes the document in place. Each kind of field is as likely as any other."""
    by_kind = {}
    for kind, holder, name in _fields(document, ()):
        by_kind.setdefault(kind, []).append((holder, name))
    if not by_kind:
        return chance.choice(_ODD_SHAPES)
    alike = chance.choice(list(by_kind.values()))
    holder, name = chance.choice(alike)
    luck = chance.random()
    if luck < 0.1:
        del holder[name]
    elif luck < 0.2 and isinstance(holder, list):
        holder.append(holder[name])
    elif luck < 0.35:
        other, its_name = chance.choice(alike)
        holder[name] = other[its_name]
    else:
        odd = _odd_value(holder[name], chance)
        for each, its_name in alike if luck > 0.85 else [(holder, name)]:
            each[its_name] = odd
    return document


def _odd_value(value, chance):
    if chance.random() < 0.15 or not isinstance(value, str | int | float):
        return json.loads(json.dumps(chance.choice([*_ODD_SHAPES * 4, *_ODD_NUMBERS, *_ODD_TEXTS])))
    if isinstance(value, str):
        return chance.choice(_ODD_TIMES if _TIME.match(value) else _ODD_TEXTS)
    return not value if isinstance(value, bool) else chance.choice(_ODD_NUMBERS)


def _fields(part, kind):
    names = list(part) if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ()
    for name in names:
        inner = (*kind, name if isinstance(part, dict) and len(part) < 20 else "*")
        yield inner, part, name
        yield from _fields(part[name], inner)


def _in_a_field(content, chance):
    if content[:1] in (b"{", b"["):
        lines = content.split(b"\n") if b"}\n{" in content else [content]
        number = chance.choice([number for number, line in enumerate(lines) if line])
        try:
            lines[number] = json.dumps(with_odd_field(json.loads(lines[number]), chance)).encode()
        except (ValueError, RecursionError):
            return content  # it is no JSON any more
        return b"\n".join(lines)
    if not (cells := list(_CELL.finditer(content))):
        return content
    cell = chance.choice(cells)
    odd = (
        chance.choice(cells)[0] if chance.random() < 0.25 else odd_text(chance).encode(errors="surrogatepass")
    )
    return content[: cell.start()] + odd + content[cell.end() :]


def _in_bytes(content, chance):
    start = chance.randint(0, len(content))
    stop = start + chance.choice([0, 1, 1, 8, 200, len(content)])
    middle = chance.choice([b"", content[start:stop] * 2, chance.randbytes(1), chance.choice(_ODD_BYTES)])
    return content[:start] + middle + content[stop:]
