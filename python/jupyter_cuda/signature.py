"""Checks a call's arguments against a C++ function, and packs them as a kernel takes them."""

from __future__ import annotations

import ast
import contextlib
import numbers
import re
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jupyter_cuda.arrays import Array, array_of
from jupyter_cuda.c_types import BY_VALUE, C_NAMES, Type, describe, stream_of
from jupyter_cuda.kernel import Message

# That of src/runtime/common/launch.h.
SHAPE = struct.Struct("=6IQ")
LITERALS = {"true": True, "false": False, "nullptr": None, "NULL": None}


class Launch(NamedTuple):
    shape: bytes
    stream: int | None


NO_LAUNCH = Launch(bytes(SHAPE.size), None)


def whole_number(value: Any, what: str) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, numbers.Integral):
        advice = ". Round up: (n + threads - 1) // threads" if isinstance(value, float) else ""
        raise TypeError(f"{what} must be whole, not {value!r:.40}{advice}")
    if not 0 <= int(value) < 1 << 31:
        raise ValueError(f"{what} cannot be {value}")
    return int(value)


def extent(value: Any, what: str) -> list[int]:
    sizes = list(value) if isinstance(value, (tuple, list)) else [value]
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"{what} has one to three dimensions, not {len(sizes)}")
    return [whole_number(size, what) for size in [*sizes, 1, 1][:3]]


def launch_of(members: Any) -> Launch:
    if not isinstance(members, tuple) or not 2 <= len(members) <= 4:
        raise TypeError("a launch is [blocks, threads], and then perhaps shared bytes and a stream")
    blocks, threads, *more = members
    shared, stream = more + [0, None][len(more) :]
    shape = SHAPE.pack(
        *extent(blocks, "the number of blocks"),
        *extent(threads, "the number of threads"),
        whole_number(shared, "the size of shared memory"),
    )
    try:
        return Launch(shape, None if stream is None else stream_of(stream))
    except TypeError as error:
        raise TypeError(f"a launch's fourth member {error}") from None


def default_of(parameter: Message) -> Any:
    """Raises KeyError unless the default is a plain literal."""
    if parameter["type"] == "cudaStream_t":
        return None
    text = parameter["default"]
    if text == "0" and "*" in parameter["type"]:
        return None
    with contextlib.suppress(ValueError, SyntaxError):
        return ast.literal_eval(re.sub(r"(?<=[\d.])[uUlL]+$|^(?!0[xX])(.*[\d.])[fF]$", r"\1", text))
    return LITERALS[text]


def arrange(function: Message, given: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
    """One value for each parameter."""
    parameters, values, named = function["parameters"], list(given), dict(named)
    try:
        for parameter in parameters[len(given) :]:
            name = parameter["name"]
            values.append(named.pop(name) if name in named else default_of(parameter))
    except KeyError:
        lack = f"{function['declaration']} lacks its argument {name}".strip()
        why = ". Python can fill in only a default that is a literal" * ("default" in parameter)
        raise TypeError(lack + why) from None
    if named:
        name = next(iter(named))
        is_known = any(parameter["name"] == name for parameter in parameters)
        problem = "got two values for" if is_known else "has no parameter"
        raise TypeError(f"{function['declaration']} {problem} {name}")
    if len(values) > len(parameters):
        raise TypeError(
            f"{function['declaration']} takes {len(parameters)} "
            f"argument{'s' * (len(parameters) != 1)}, not {len(values)}"
        )
    return values


def c_name(value: Any) -> str | None:
    with contextlib.suppress(TypeError, ValueError):
        if array := array_of(value):
            return C_NAMES.get(array.dtype)
    usual = {bool: "bool", int: "int32", float: "float64"}.get(type(value))
    return C_NAMES.get(usual or str(getattr(value, "dtype", "")))


def deduce(template: Message, given: tuple[Any, ...], named: dict[str, Any]) -> str:
    """The instance that the arguments call for. An array's type counts before a number's."""
    pairs = list(zip(template["parameters"], arrange(template, given, named)))
    found = []
    for wanted in template["template"]:
        pattern = rf"(const )?{re.escape(wanted['name'])}\b[\s\w*&]*"
        uses = [pair for pair in pairs if re.fullmatch(pattern, pair[0]["type"])]
        uses.sort(key=lambda pair: "*" not in pair[0]["type"])
        if wanted["is_type"] and uses and (name := c_name(uses[0][1])):
            found.append(name)
        elif wanted["has_default"]:
            break
        else:
            example = ", ".join("float" if p["is_type"] else "4" for p in template["template"])
            raise TypeError(
                f"{template['declaration']}: the arguments do not tell {wanted['name']}. "
                f'Name the instance, as in ["{template["name"]}<{example}>"]'
            )
    return f"{template['name']}<{', '.join(found)}>"


@dataclass
class Call:
    """Arguments that fit. An array's place in `values` is for its address on the device."""

    signature: Signature
    given: list[Any]
    values: list[Any] = field(default_factory=list)
    arrays: dict[int, Array] = field(default_factory=dict)
    stream: int | None = None  # that a parameter was given
    distance: int = 0

    def is_written(self, place: int) -> bool:
        return not self.signature.types[place].is_const


class Signature:
    def __init__(self, entry: Message) -> None:
        # A variable's entry has only types.
        unnamed = [{"name": "", "type": ""}] * (len(entry["types"]) - 1)
        self.entry: Message = defaultdict(bool, {"parameters": unnamed} | entry)
        self.name: str = entry.get("name") or entry["variable"]
        self.number: int = entry["number"]
        self.is_kernel = entry.get("kind") == "kernel"
        self.result, *self.types = map(Type.of, entry["types"])
        parameters = self.entry["parameters"]
        self.names: list[str] = [each["name"] or str(i + 1) for i, each in enumerate(parameters)]
        self.offsets: list[int] = []
        self.format, self.size = "", 0
        for each in self.types:
            size, alignment = (each.size, each.alignment) if each.passing == BY_VALUE else (8, 8)
            padding = -self.size % (alignment or 1)
            self.offsets.append(self.size + padding)
            self.format += f"{padding}x{each.format}"
            self.size += padding + size
        self.stream_places = [
            i for i, each in enumerate(self.types) if each.kind == "S" and each.passing == BY_VALUE
        ]
        # As struct jc_python_arguments of src/runtime/python/entry.h.
        self.head = struct.pack(
            f"={len(self.types) + 2}I", len(self.types), self.size, *self.offsets
        )

    @property
    def title(self) -> str:
        return f"{self.name} ({self.entry['place']})" if "place" in self.entry else self.name

    def pack(self, values: list[Any]) -> bytes:
        return struct.pack("=" + self.format, *values)

    def _convert(self, call: Call, place: int, value: Any) -> Any:
        if place in self.stream_places:
            call.stream = call.stream if value is None else stream_of(value)
            return None if value is None else call.stream
        if self.entry["parameters"][place]["type"].removeprefix("const ") == "dim3":
            value = extent(value, "a dim3")
        converted = self.types[place].convert(value)
        if not isinstance(converted, Array):
            return converted
        call.arrays[place] = converted
        return 0

    def bind(self, given: tuple[Any, ...], named: dict[str, Any]) -> Call:
        if len(self.names) != len(self.types):
            raise TypeError(f"{self.name} has parameters that a pack or a macro hides from Python")
        if self.result.kind == "?" and self.result.passing == BY_VALUE:
            raise TypeError(f"{self.name} returns a type that Python cannot take")
        call = Call(self, arrange(self.entry, given, named))
        for place, value in enumerate(call.given):
            try:
                call.values.append(self._convert(call, place, value))
            except (TypeError, ValueError) as error:
                declared = self.entry["parameters"][place]["type"]
                subject = f"{self.name}: argument {self.names[place]} ({declared})"
                raise type(error)(f"{subject} {error}") from None
            call.distance += self.types[place].distance(value)
        devices = {
            array.device: at for at, array in call.arrays.items() if array.device is not None
        }
        if len(devices) > 1:
            where = [f"{self.names[at]} is on GPU {device}" for device, at in devices.items()]
            raise ValueError(f"{self.name}: argument {', and '.join(where)}")
        return call


def choose(overloads: list[Signature], given: tuple[Any, ...], named: dict[str, Any]) -> Call:
    calls, errors = [], []
    for overload in overloads:
        try:
            calls.append(overload.bind(given, named))
        except (TypeError, ValueError) as error:
            errors.append(error)
    if calls:
        return min(calls, key=lambda call: call.distance)
    # Such an overload has the right types, so it is the one that was meant.
    meant = [error for error in errors if isinstance(error, ValueError)]
    if meant or len(errors) == 1:
        raise (meant or errors)[0]
    kinds = ", ".join(map(describe, (*given, *named.values())))
    reasons = "".join(f"\n  {error}" for error in errors)
    raise TypeError(f"no overload of {overloads[0].name} takes ({kinds}):{reasons}")
