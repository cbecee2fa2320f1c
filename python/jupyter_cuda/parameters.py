"""Writes Python values as C++ definitions. One that replaces a declaration keeps its type."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from jupyter_cuda.declarations import Declaration

KEYWORDS = re.compile(
    """alignas|alignof|and|and_eq|asm|auto|bitand|bitor|bool|break|case|catch|char|char8_t|char16_t
    |char32_t|class|co_await|co_return|co_yield|compl|concept|const|const_cast|consteval|constexpr
    |constinit|continue|decltype|default|delete|do|double|dynamic_cast|else|enum|explicit|export
    |extern|false|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|not|not_eq
    |nullptr|operator|or|or_eq|private|protected|public|register|reinterpret_cast|requires|return
    |short|signed|sizeof|static|static_assert|static_cast|struct|switch|template|this|thread_local
    |throw|true|try|typedef|typeid|typename|union|unsigned|using|virtual|void|volatile|wchar_t|while
    |xor|xor_eq|main|threadIdx|blockIdx|blockDim|gridDim|warpSize""",
    re.VERBOSE,
)
INTEGER_TYPES = {"int": 31, "long long": 63}  # and their bits, without the sign
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
REAL_LITERAL = re.compile(r"\(?-?(?:\d*\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)([fl]?)\)?", re.I)
INTEGER_LITERAL = re.compile(r"\(?-?(?:0x[\da-f']+|\d[\d']*)([ul]*)\)?", re.I)
TEXT_TYPE = re.compile(r"\bstring(_view)?\b|\bchar\b(\s*const)?\s*[*[]")
NUMBER_TYPE = re.compile(r"\b(int|long|short|unsigned|float|double|size_t|u?int\d+_t)\b")


class ParameterError(ValueError):
    """Says why a parameter cannot be written in C++."""


def check_name(name: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ParameterError(
            f"{name!r} is not a C++ name. Use ASCII letters, digits and _, with no digit first"
        )
    if KEYWORDS.fullmatch(name):
        raise ParameterError(f"{name!r} is a word of CUDA C++ itself. Choose another name")


def text_literal(text: str) -> str:
    def spell(character: str) -> str:
        if character.isprintable():
            return character
        # Octal, because a hexadecimal escape would run on into the digits after it.
        return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogateescape"))

    if "\0" in text:
        raise ParameterError("its text holds a NUL character, where a C string would end")
    spelt = "".join(ESCAPES.get(character) or spell(character) for character in text)
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", spelt) + '"'  # ??/ is a trigraph


def integer_literal(value: int, suffix: str = "") -> str:
    if not -(2**63) <= value < 2**64:
        raise ParameterError(f"{value} does not fit in 64 bits")
    if value < 0 and "u" in suffix.lower():
        raise ParameterError(f"it is unsigned, and {value} is negative")
    if value == -(2**63):
        return f"({value + 1}LL - 1)"  # a literal has no sign, so its digits would not fit
    return f"{value}{'ULL' if value >= 2**63 else suffix}"


def real_literal(value: float, suffix: str = "") -> str:
    try:
        value = float(value)
    except OverflowError:
        raise ParameterError(f"{value} does not fit in a double") from None
    if math.isfinite(value):
        return f"{value!r}{suffix}"
    return "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"


def literal(value: object, declared: str) -> str:
    """For a variable whose type and bounds are spelt `declared`."""
    words = set(re.findall(r"\w+", declared))
    if isinstance(value, Mapping):
        if words & {"map", "unordered_map"}:
            return braced([braced([literal(k, ""), literal(v, "")]) for k, v in value.items()])
        for key in value:
            check_name(key)
        return braced([f".{key} = {literal(item, '')}" for key, item in value.items()])
    if isinstance(value, (list, tuple)):
        items = [literal(item, declared) for item in value]
        # The braces of a std::array's own member can be left out only around numbers and text.
        is_nested = "array" in words and any(item.startswith("{") for item in items)
        return braced([braced(items)] if is_nested else items)
    if value is None:
        if words & {"string", "string_view"}:
            raise ParameterError("a std::string cannot be None")
        return "nullptr"
    if isinstance(value, str):
        if "bool" in words and value in ("true", "false"):  # papermill knows only True and False
            return value
        if "char" in words and not TEXT_TYPE.search(declared) and len(value.encode()) == 1:
            return "'\\''" if value == "'" else f"'{text_literal(value)[1:-1]}'"
        return text_literal(value)
    if isinstance(value, bool):
        return str(value).lower()
    is_integer_type = NUMBER_TYPE.search(declared) and not words & {"float", "double"}
    if isinstance(value, float) and value.is_integer() and is_integer_type:  # as in 1e6
        value = int(value)
    if isinstance(value, int) and not words & {"float", "double"}:
        return integer_literal(value)
    if isinstance(value, (int, float)):
        return real_literal(value)
    raise ParameterError(f"a {type(value).__name__} has no form in C++")


def braced(items: list[str]) -> str:
    return "{" + ", ".join(items) + "}"


def common_type(values: list[object]) -> tuple[str, str]:
    """The type and the bounds that can hold each of `values`."""
    lists = [value for value in values if isinstance(value, (list, tuple))]
    numbers = [v for v in values if isinstance(v, (int, float)) and not isinstance(v, bool)]
    if not values:
        raise ParameterError("an empty list has no type. Declare it as a std::vector")
    if len(lists) == len(values) and len({len(each) for each in lists}) == 1:
        element, bounds = common_type([item for each in lists for item in each])
        return element, f"[{len(lists[0])}]{bounds}"
    if len(numbers) == len(values):
        if any(isinstance(number, float) for number in numbers):
            return "double", ""
        for name, bits in INTEGER_TYPES.items():
            if all(-(2**bits) <= number < 2**bits for number in numbers):
                return name, ""
        return "unsigned long long", ""
    if all(isinstance(value, bool) for value in values):
        return "bool", ""
    if all(value is None for value in values):
        return "decltype(nullptr)", ""
    if all(value is None or isinstance(value, str) for value in values):
        return "const char *", ""
    mappings = [value for value in values if isinstance(value, Mapping)]
    if len(mappings) == len(values) and len({tuple(each) for each in mappings}) == 1:
        members = [
            declarator(key, *common_type([each[key] for each in mappings])) for key in mappings[0]
        ]
        return "struct { " + "".join(f"{member}; " for member in members) + "}", ""
    raise ParameterError("it is not a number, a text, or a list whose items have one type and size")


def declarator(name: str, type_: str, bounds: str) -> str:
    return f"{type_}{'' if type_.endswith(('*', '&')) else ' '}{name}{bounds}"


def refuse_mismatch(value: object, is_text: bool, is_number: bool) -> None:
    if is_text and isinstance(value, (int, float)):
        raise ParameterError(f"it is declared as text, and {value} is not. Give it with -r")
    if is_number and isinstance(value, str):
        raise ParameterError(f"it is declared as a number, and {value!r} is text")


def literal_like(value: object, default: str) -> str:
    """For a macro or an `auto`, which takes its type from the way its value is written."""
    real, integer = REAL_LITERAL.fullmatch(default), INTEGER_LITERAL.fullmatch(default)
    refuse_mismatch(value, default.startswith('"'), bool(real or integer))
    if real and isinstance(value, (int, float)):
        spelt = real_literal(value, real[1])
        return spelt if real[1] or math.isfinite(value) else f"double({spelt})"
    if integer and isinstance(value, int):
        return integer_literal(int(value), integer[1])
    if integer and isinstance(value, float):
        raise ParameterError(f"it is declared as an integer, and {value} is not one")
    return literal(value, "bool" if default in ("true", "false") else "")


def check_declared_type(value: object, old: Declaration) -> None:
    """For what compilers let pass, or explain badly. In braces they refuse all other losses."""
    declared = old.type + old.bounds
    is_text = bool(TEXT_TYPE.search(declared))
    is_flag = bool(re.search(r"\bbool\b", declared))
    refuse_mismatch(value, is_text, not is_text and bool(NUMBER_TYPE.search(declared)))
    if is_flag and isinstance(value, str) and value not in ("true", "false"):
        raise ParameterError(f"it is declared as a bool, and {value!r} is neither True nor False")
    size = re.match(r"\[(\d+)\]", old.bounds) or re.search(r"\barray<.*, *(\d+)>", old.type)
    if size and not isinstance(value, str):
        count = len(value) if isinstance(value, (list, tuple)) else 1
        if count != int(size[1]):
            raise ParameterError(f"it is declared with {size[1]} items, and was given {count}")


def definition(name: str, value: object, old: Declaration | None) -> str:
    check_name(name)
    if old and not old.type:
        spelt = literal_like(value, old.default)
        return f"#define {name} " + (f"({spelt})" if spelt[0] == "-" else spelt)
    is_auto = old is not None and "auto" in old.type.split()
    if old and is_auto and not isinstance(value, (list, tuple, Mapping)):
        return f"{declarator(name, old.type, '')} = {literal_like(value, old.default)};"
    if old and not is_auto:
        check_declared_type(value, old)
        type_, bounds = old.type, old.bounds
    else:
        type_, bounds = common_type([value])
        type_ = f"constexpr {type_}"
    # The members of a struct have types of their own.
    spelt = literal(value, "" if "{" in type_ else type_ + bounds)
    return f"{declarator(name, type_, bounds)} = {spelt if spelt[0] == '{' else braced([spelt])};"


def definitions(values: Mapping[str, object], declared: Mapping[str, Declaration]) -> str:
    lines = []
    for name, value in values.items():
        try:
            lines.append(definition(name, value, declared.get(name)))
        except ParameterError as error:
            raise ParameterError(f"The parameter {name!r} cannot be passed: {error}.") from None
    if any(re.search(r"\b(NAN|INFINITY)\b", line) for line in lines):
        lines.insert(0, "#include <math.h>")
    return "".join(f"{line}\n" for line in lines)
