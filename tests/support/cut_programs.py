"""Correct programs, and seeded ways to cut them into the cells of a notebook."""

import random
import re
from dataclasses import dataclass, field

from client import DATA

NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
# None of these has anything to do with the program, so none may change what it prints.
BYSTANDERS = [
    "int idle(int n) { return n; }",
    "#include <thrust/sort.h>",
    "int broken() { return missing; }",
    'int n = 1;\nprintf("%d", n);',
    "#define N 7\nint main() { return N - 7; }",
]


@dataclass
class Program:
    pieces: list = field(default_factory=list)  # at file scope, each in its final form
    drafts: dict = field(default_factory=dict)  # an earlier form, by the piece's index
    opening: str = "int main() {"
    body: str = ""
    files: dict = field(default_factory=dict)
    # Beside a snippet's statements, a variable with no initialiser would be a local one.
    initialises_all: bool = True

    @property
    def main(self):
        return f"{self.opening}\n{self.body}\n}}"

    @property
    def whole(self):
        return "\n".join([*self.pieces, self.main])


def read_shapes():
    text = re.sub(r"^;.*\n", "", (DATA / "shapes.txt").read_text(), flags=re.MULTILINE)
    return [
        [piece.replace("\n    ", "\n") for piece in re.split(r"\n(?! )", shape)]
        for shape in text.strip().split("\n\n")
    ]


def generated(seed, shapes):
    """The shapes' pieces, shuffled together, each shape in its own order."""
    chance = random.Random(seed)
    waiting = [[p.replace("$", f"_{i}") for p in shape] for i, shape in enumerate(shapes)]
    known = {"CONSTANT": ["1"], "VALUE": ["2"]}
    program, statements = Program(pieces=["#include <stdio.h>"]), []

    def numbered(piece):
        return re.sub("@", lambda _: str(chance.randint(1, 60)), piece)

    while waiting:
        # Favouring the first lets some shapes end early, for the others to use.
        shape = chance.choice(waiting[:3])
        piece = re.sub("CONSTANT|VALUE", lambda found: chance.choice(known[found[0]]), shape.pop(0))
        waiting = [shape for shape in waiting if shape]
        mark, _, rest = piece.partition(" ")
        if mark == "file":
            name, _, text = rest.partition("\n")
            program.files[name] = text + "\n"
        elif mark == ">":
            statements.append(numbered(rest))
        elif mark in ("=", "=="):
            expression = numbered(rest)
            statements.append(f'printf("%d\\n", {expression});')
            known["VALUE"].append(f"({expression} % 100)")
            if mark == "==":
                known["CONSTANT"].append(known["VALUE"][-1])
        else:
            if "@" in piece:
                program.drafts[len(program.pieces)] = numbered(piece)
            program.pieces.append(numbered(piece))
    program.body = "\n".join([*statements, 'puts("end");'])
    return program


def top_level_pieces(source):
    """Whole lines, divided wherever no bracket, statement or #if is open."""
    bare = NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), source)
    pieces, lines, depth = [], [], 0
    for line, code in zip(source.split("\n"), bare.split("\n"), strict=True):
        lines.append(line)
        depth += len(re.findall(r"[{(]|^#\s*if", code)) - len(re.findall(r"[})]|^#\s*endif", code))
        is_directive = re.match(r"#\s*(include|define|undef|endif)", code) or (
            len(lines) > 1 and lines[-2].endswith("\\")
        )
        if not depth and not line.endswith("\\") and (is_directive or re.search(r"[;}]\s*$", code)):
            pieces.append("\n".join(lines))
            lines = []
    return pieces


def recorded(name):
    pieces = top_level_pieces((DATA / "programs" / f"{name}.cu").read_text())
    (main,) = [piece for piece in pieces if "int main(" in piece]
    pieces.remove(main)
    opening, body = re.search(r"^(int main\(.*?\)\s*\{)(.*)\}\s*$", main, re.M | re.S).groups()
    return Program(pieces, opening=opening, body=body, initialises_all=False)


def ranges(chance, count):
    """Divides so many pieces into two to five runs."""
    ends = [*sorted(chance.sample(range(1, count), min(count - 1, chance.randint(1, 4)))), count]
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def cut(program, seed):
    """A notebook, as pairs of an id and a cell, whose last cell prints what the program does."""
    chance = random.Random(seed)
    groups = ranges(chance, len(program.pieces))
    has_ids, is_snippet = chance.random() < 0.7, chance.random() < 0.7
    last = [program.body if is_snippet else program.main]
    final = [program.pieces[i] for i in groups[-1]]
    may_join = program.initialises_all and "// global" not in "".join(final)
    # A program that builds alone is built alone, so one that gets pieces may miss the rest.
    if is_snippet and may_join and chance.random() < 0.3:
        last, groups = final + last, groups[:-1]
    drafted = [
        i for group in groups for i in group if i in program.drafts and chance.random() < 0.1
    ]

    def text(group, drafts):
        return "\n".join(program.drafts[i] if i in drafts else program.pieces[i] for i in group)

    cells = [(f"cell{group.start}", text(group, drafted)) for group in groups]
    if chance.random() < 0.3:
        cells.insert(chance.randrange(len(cells) + 1), ("bystander", chance.choice(BYSTANDERS)))
    for group in chance.sample(groups, len(groups)):
        mended = [i for i in group if i in drafted]
        if has_ids and (mended or chance.random() < 0.1) and chance.random() < 0.5:
            cells.append((f"cell{group.start}", text(group, [])))
        elif mended:
            cells.append((f"mend{group.start}", text(mended, [])))
    cells.append(("last", "\n".join(last)))
    return [(name if has_ids else None, code) for name, code in cells]


def cut_live(program, seed):
    """A live notebook, whose cells print between them what the program does. Main is cut too."""
    chance = random.Random(seed)
    statements = []
    for piece in top_level_pieces(program.body + "\n;"):
        if re.match(r"\s*(else|catch|while.*;$)", NOT_CODE.sub("", piece)):
            statements[-1] += "\n" + piece
        else:
            statements.append(piece)

    def groups(pieces):
        return ["\n".join(pieces[i] for i in group) for group in ranges(chance, len(pieces))]

    # A cell of main's declarations alone would make globals of them.
    cells = groups(program.pieces) + [f"{code}\n(void)0;" for code in groups(statements)]
    if chance.random() < 0.3:
        cells.insert(chance.randrange(len(cells) + 1), chance.choice(BYSTANDERS[:3]))
    has_ids = chance.random() < 0.7
    return [(f"cell{number}" if has_ids else None, code) for number, code in enumerate(cells)]
