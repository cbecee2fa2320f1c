"""Finds the variables and macros in a cell of parameters, by the shape of its code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<directive>^[ \t]*\#(?:\\\n|"(?:\\.|[^"\\\n])*"|(?!//|/\*)[^\n])*)
      | (?P<magic>^[ \t]*(?:%%?[A-Za-z]|!)[^\n]*)
      | (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]*)\(.*?\)(?P=delimiter)"
      | (?:u8|[uUL])?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
      | \.?\d(?:[eEpP][-+]|[\w.'])* | \w+ | :: | \S""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
MACRO = re.compile(r"\s*#\s*define\s+(\w+)(?:\s+(.*?))?\s*", re.DOTALL)
# Brackets that begin with a type, or with nothing, and so hold no arguments.
PROTOTYPE = re.compile(r"\( ?(\)|(void|bool|char|int|long|float|double|size_t)\b|[\w:]+ \*?\w)")
# What a statement begins with that has a variable's shape, and is none.
NOT_TYPES = {"using", "typedef", "template", "namespace", "return", "else", "do", "delete"}
CLASS_KEYS = {"struct", "class", "union", "enum"}
OPENING, CLOSING = {"(", "[", "{"}, {")", "]", "}"}

Token = re.Match[str]


@dataclass
class Declaration:
    name: str
    type: str  # all that stands before the name; empty for a macro
    bounds: str = ""  # of an array, as in "[2][3]"
    default: str = ""
    help: str = ""


def spell(tokens: list[Token]) -> str:
    """On one line, without comments."""
    gaps = [a.end() < b.start() for a, b in zip(tokens, tokens[1:])]
    return "".join(token[0] + " " * gap for token, gap in zip(tokens, [*gaps, False]))


def outside_brackets(tokens: list[Token]) -> Iterator[int]:
    """Their indexes, with the outermost brackets. In a type, < and > are brackets too."""
    depth = angles = 0
    in_value = False
    for index, token in enumerate(tokens):
        depth -= token[0] in CLOSING
        if not depth and not angles:
            in_value = token[0] == "=" or (in_value and token[0] not in (",", ";"))
            yield index
        if not depth and not in_value:
            angles = max(0, angles + (token[0] == "<") - (token[0] == ">"))
        depth += token[0] in OPENING


def statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each with its semicolon. Definitions of functions are left out."""
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += (token[0] in OPENING) - (token[0] in CLOSING)
        after = tokens[index + 1][0] if index + 1 < len(tokens) else ""
        if not depth and token[0] == ";":
            yield tokens[start : index + 1]
            start = index + 1
        elif not depth and token[0] == "}" and after not in (";", ","):
            begun = tokens[start:index]
            if not {begun[i][0] for i in outside_brackets(begun)} & {"=", *CLASS_KEYS}:
                start = index + 1


def name_index(tokens: list[Token]) -> int:
    """The name is the last word before the bounds or the initialiser; -1 if there is none."""
    words = [token[0] for token in tokens]
    for index in outside_brackets(tokens):
        if index and words[index] in ("=", "[", "{", "(", ",", ";"):
            is_specifier = words[index - 1] in ("alignas", "decltype", "__align__", "__attribute__")
            is_class = words[index] == "{" and CLASS_KEYS & set(words[max(0, index - 2) : index])
            if not is_specifier and not is_class and words[index - 1] != "}":
                return index - 1 if words[index - 1].isidentifier() else -1
    return -1


def variables(statement: list[Token]) -> Iterator[Declaration]:
    first = name_index(statement)
    words = [token[0] for token in statement]
    if first < 1 or words[0] in NOT_TYPES or words[first - 1] in {".", "::", *CLASS_KEYS}:
        return
    marks = [i for i in outside_brackets(statement) if i < first and words[i] in ("*", "&")]
    start = marks[0] if marks else first
    shared = statement[:start]
    for end in outside_brackets(statement):
        if end < start or words[end] not in (",", ";"):
            continue
        own, start = statement[start : end + 1], end + 1
        name = name_index(own)
        if name < 0:
            return
        value = next(i for i in outside_brackets(own) if i > name and own[i][0] not in "[]")
        if PROTOTYPE.match(spell(own[value:])):
            return
        yield Declaration(
            own[name][0],
            f"{spell(shared)} {spell(own[:name])}".strip(),
            spell(own[name + 1 : value]),
            spell(own[value + (own[value][0] == "=") : -1]),
        )


def find_declarations(source: str) -> dict[str, Declaration]:
    """By name, in the order of the source. A comment that ends a declaration's line is its help."""
    tokens = list(TOKEN.finditer(source))
    found = [
        (token.end(), Declaration(macro[1], "", default=macro[2] or ""))
        for token in tokens
        if (macro := MACRO.fullmatch(token["directive"] or ""))
    ]
    for statement in statements([t for t in tokens if t.lastgroup in (None, "delimiter")]):
        found += [(statement[-1].end(), each) for each in variables(statement)]
    for end, declaration in found:
        if comment := re.match(r"[ \t]*(?://+(.*)|/\*(.*?)\*/)", source[end:]):
            declaration.help = (comment[1] or comment[2] or "").strip()
    return {each.name: each for _, each in sorted(found, key=lambda pair: pair[0])}


def defines_main(source: str) -> bool:
    words = [token[0] for token in TOKEN.finditer(source)]
    return ("int", "main", "(") in zip(words, words[1:], words[2:])
