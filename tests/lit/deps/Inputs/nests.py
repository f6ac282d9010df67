"""Seeded loop nests, and what a brute-force run of them says about each loop.

  nests.py write SEED              prints a C program
  nests.py shapes SEED c|c++       prints a labelled program with every heading and shape
  nests.py source SEED FOLDER      compares a profile of the source view with the oracle
  nests.py optimized SEED FOLDER   checks that no loop whose order matters is called parallel
"""
import random
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Optional, Union

import shapes
from profiles import report

NESTS, SIZE, MODULUS = 60, 256, 2**32
ARRAYS, SCALARS = ("a", "b", "c"), ("s", "t")
Cell = tuple[str, int]
Vector = tuple[tuple["Loop", int, int], ...]  # loop, entry and iteration, outermost first


@dataclass
class Reference:
    """A variable. An index is an expression that means the same in C and Python."""

    name: str
    index: Optional[str] = None

    def __str__(self) -> str:
        return f"{self.name}[{self.index}]" if self.index else self.name


@dataclass
class Statement:
    target: Reference
    operator: str  # =, +=, ^= or max
    sources: list[Reference]
    guard: Optional[str]
    line: int = 0


@dataclass(eq=False)
class Loop:
    counter: str
    trips: int
    body: list[Union["Loop", Statement]]
    line: int = 0
    # What the oracle finds.
    linked: set[str] = field(default_factory=set)
    passing_values: set[tuple[int, Cell]] = field(default_factory=set)  # by entry
    operators: dict[tuple[int, Cell], set[str]] = field(default_factory=lambda: defaultdict(set))

    def is_serial(self) -> bool:
        return any(
            self.operators[key] not in ({"+="}, {"^="}, {"max"}) for key in self.passing_values
        )


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def index(self, counters: list[str]) -> str:
        i, j = counters[-1], self.random.choice(counters)
        near, far = self.random.randrange(4), self.random.choice((8, 16, 33, 100))
        return self.random.choice(
            [
                i,
                i,
                i,
                f"{i} + {near}",
                f"{j} + {near}",
                f"{i} + {far}",
                str(near),
                f"2 * {i} + {near}",
                f"{j} >> 1",
                f"{i} ^ 1",
                f"{far} + 40 - {i}",
                f"{i} + {j}",
                f"{i} * 7 % 11",
                f"{counters[0]} * 5 + {i}",
            ]
        )

    def reference(self, counters: list[str]) -> Reference:
        if self.random.random() < 0.2:
            return Reference(self.random.choice(SCALARS))
        return Reference(self.random.choice(ARRAYS), self.index(counters))

    def statement(self, counters: list[str]) -> Statement:
        guard = f"{self.random.choice(counters)} % 3 == 1" if self.random.random() < 0.15 else None
        operator = self.random.choice(("=", "=", "=", "+=", "+=", "^=", "max"))
        sources = [self.reference(counters) for _ in range(self.random.choice((0, 1, 1, 2)))]
        return Statement(self.reference(counters), operator, sources, guard)

    def loop(self, outer: list[str], levels: int) -> Loop:
        counters = [*outer, "ijk"[len(outer)]]
        body: list[Union[Loop, Statement]] = [
            self.statement(counters)
            for _ in range(self.random.randint(levels == 1, 1 + (levels == 1)))
        ]
        for _ in range(self.random.choice((1, 1, 2)) if levels > 1 else 0):
            body.insert(self.random.randint(0, len(body)), self.loop(counters, levels - 1))
        return Loop(
            counters[-1],
            self.random.choice((2, 3, 5, 9, 18, 35) if levels == 1 else (2, 3, 5)),
            body,
        )


def write_loop(loop: Loop, lines: list[str], indent: str) -> None:
    lines.append(
        f"{indent}for (int {loop.counter} = 0; "
        f"{loop.counter} < {loop.trips} * one; {loop.counter}++) {{"
    )
    loop.line = len(lines)
    for item in loop.body:
        if isinstance(item, Loop):
            write_loop(item, lines, indent + "  ")
            continue
        item.line = len(lines) + 1
        value = " + ".join([*map(str, item.sources), f"{item.line}u * {loop.counter}"])
        text = (
            f"{{ unsigned v = {value}; if (v > {item.target}) {item.target} = v; }}"
            if item.operator == "max"
            else f"{item.target} {item.operator} {value};"
        )
        lines.append(f"{indent}  {f'if ({item.guard}) ' if item.guard else ''}{text}")
    lines.append(indent + "}")


def write_program(nests: list[Loop]) -> str:
    lines = [
        "#include <stdio.h>",
        f"unsigned a[{SIZE}], b[{SIZE}], c[{SIZE}];",
        "volatile int unknown_one = 1;",
        "static void fill(void) {",
        f"  for (unsigned n = 0; n < {SIZE}; n++)",
        "    a[n] = n * 31 % 97, b[n] = n * 17 % 89, c[n] = n * 13 % 83;",
        "}",
        "__attribute__((noinline)) static void print(unsigned hash) {",
        f"  for (int n = 0; n < {SIZE}; n++) hash = ((hash * 31 + a[n]) * 31 + b[n]) * 31 + c[n];",
        '  printf("%u\\n", hash);',
        "}",
    ]
    for number, nest in enumerate(nests):
        # The optimiser treats known and unknown trip counts quite differently.
        lines += [
            f"__attribute__((noinline)) unsigned nest{number}(unsigned s, unsigned t) {{",
            f"  const int one = {'unknown_one' if number % 2 else 1};",
        ]
        write_loop(nest, lines, "  ")
        lines += ["  return s * 31 + t;", "}"]
    calls = [f"  fill(), print(nest{number}(3, 5));" for number in range(len(nests))]
    return "\n".join([*lines, "int main(void) {", *calls, "}"])


def write_shapes(generator: Generator, language: str) -> str:
    """Each shape gets a heading that takes a pragma, and each heading a shape that does."""
    headings = [each for each in shapes.HEADINGS if language != "c" or not each.needs_cxx]
    statements = [each for each in shapes.SHAPES if language != "c" or not each.needs_cxx]
    plain_headings = [each for each in headings if each.takes_pragma]
    plain_statements = [each for each in statements if each.outcome == "pragma"]
    pairs = [(generator.random.choice(plain_headings), shape) for shape in statements]
    pairs += [(heading, generator.random.choice(plain_statements)) for heading in headings]
    lines = [shapes.PRELUDE]
    for number, (heading, shape) in enumerate(pairs):
        lines += shapes.write_function(number, heading, shape, generator.random.choice((1, 1, 3)))
    calls = [f"  show(shape{number}(trips));" for number in range(len(pairs))]
    return "\n".join([*lines, "int main(void) {", "  show(0);", *calls, "}"])


class Oracle:
    """Runs a nest, keeping every access with its iteration vector."""

    def __init__(self, nest: Loop, backwards: Optional[Loop] = None) -> None:
        self.values = {
            (name, n): n * step % limit
            for n in range(SIZE)
            for name, step, limit in (("a", 31, 97), ("b", 17, 89), ("c", 13, 83))
        }
        self.values.update({("s", 0): 3, ("t", 0): 5})
        self.backwards, self.entries = backwards, 0
        self.writes: dict[Cell, tuple[Vector, int]] = {}
        self.reads: dict[Cell, set[Vector]] = defaultdict(set)
        self.flows: dict[tuple[int, int, int], list[int]] = defaultdict(list)
        self.run(nest, ())

    @staticmethod
    def carrier(then: Vector, now: Vector) -> Optional[tuple[Loop, int, int]]:
        """The loop that carries a dependence, its entry, and the distance."""
        for (_, old_entry, old), (loop, entry, new) in zip(then, now):
            if old_entry != entry:
                break
            if old != new:
                return loop, entry, new - old
        return None

    def access(self, cell: Cell, now: Vector, line: int, operator: str, is_write: bool) -> int:
        if self.backwards:
            return self.values[cell]
        name, (written, source) = cell[0], self.writes.get(cell, ((), 0))
        for loop, entry, _ in now:
            loop.operators[entry, cell].add(operator)
        if carried := self.carrier(written, now):
            carried[0].linked.add(name)
            if not is_write:
                carried[0].passing_values.add((carried[1], cell))
                if name in ARRAYS:
                    self.flows[source, line, carried[0].line].append(carried[2])
        if is_write:
            for carried in filter(
                None, (self.carrier(read, now) for read in self.reads.pop(cell, ()))
            ):
                carried[0].linked.add(name)
                if all(entry != carried[1] for _, entry, _ in written):
                    carried[0].passing_values.add((carried[1], cell))
            self.writes[cell] = now, line
        else:
            self.reads[cell].add(now)
        return self.values[cell]

    def execute(self, statement: Statement, now: Vector) -> None:
        counters = {loop.counter: iteration for loop, _, iteration in now}
        if statement.guard and not eval(statement.guard, counters):
            return
        cells = [
            (each.name, eval(each.index or "0", counters))
            for each in (statement.target, *statement.sources)
        ]
        target, line, operator = cells[0], statement.line, statement.operator
        if operator == "=" and statement.target in statement.sources:
            operator = "+="
            del cells[1 + statement.sources.index(statement.target)]
        value = (
            sum(self.access(cell, now, line, "=", False) for cell in cells[1:]) + line * now[-1][2]
        ) % MODULUS
        old = self.access(target, now, line, operator, False) if operator != "=" else 0
        if operator != "max" or value > old:
            self.access(target, now, line, operator, True)
            self.values[target] = {"+=": (old + value) % MODULUS, "^=": old ^ value}.get(
                operator, value
            )

    def run(self, loop: Loop, outer: Vector) -> None:
        self.entries += 1
        entry, iterations = self.entries, range(loop.trips)
        for iteration in reversed(iterations) if loop is self.backwards else iterations:
            now = (*outer, (loop, entry, iteration))
            for item in loop.body:
                if isinstance(item, Loop):
                    self.run(item, now)
                else:
                    self.execute(item, now)


def loops_of(loop: Loop) -> list[Loop]:
    return [
        loop,
        *(inner for item in loop.body if isinstance(item, Loop) for inner in loops_of(item)),
    ]


def check_verdict(loop: Loop, verdict: str) -> Optional[str]:
    if loop.passing_values and verdict == "parallel" or loop.is_serial() and verdict != "serial":
        return f"passes values through {sorted({cell[0] for _, cell in loop.passing_values})}"
    if loop.linked & set(ARRAYS) and verdict == "parallel":
        return f"links iterations through {sorted(loop.linked)}"
    # Scalars are judged by the compiler, which must allow for paths that did not run.
    has_scalars = any(
        isinstance(item, Statement) and item.target.name in SCALARS
        for inner in loops_of(loop)
        for item in inner.body
    )
    return (
        "is independent" if not loop.linked and not has_scalars and verdict != "parallel" else None
    )


def compare(nests: list[Loop], view: str, folder: str) -> list[str]:
    verdicts = {row["line"]: row["verdict"] for row in report("loops", folder)}
    errors, expected = [], {}
    for nest in nests:
        oracle = Oracle(nest)
        expected.update(
            {key: (len(found), min(found), max(found)) for key, found in oracle.flows.items()}
        )
        for loop in loops_of(nest):
            verdict = verdicts.get(loop.line, "absent")
            if view == "source":
                error = check_verdict(loop, verdict)
            else:
                is_wrong = (
                    verdict.startswith("parallel")
                    and loop.is_serial()
                    and Oracle(nest, backwards=loop).values != oracle.values
                )
                error = "gives other results backwards" if is_wrong else None
            if error:
                errors.append(f"the loop at line {loop.line} {error}, but is called {verdict}")
    if view == "optimized":
        return errors
    found: dict[tuple[int, int, int], tuple[int, int, int]] = {}
    for row in report("deps", folder):
        if (
            row["kind"] == "RAW"
            and row["carried_by"]
            and row["carried_by"]["line"] >= nests[0].line
        ):
            key = row["source"]["line"], row["sink"]["line"], row["carried_by"]["line"]
            count, least, most = found.get(key, (0, row["min_distance"], 0))
            found[key] = (
                count + row["count"],
                min(least, row["min_distance"]),
                max(most, row["max_distance"]),
            )
    return errors + [
        f"RAW (source, sink, carrier) {key} is {found.get(key)}, not {expected.get(key)}"
        for key in sorted({*found, *expected})
        if found.get(key) != expected.get(key)
    ]


def main(command: str, seed: str, argument: str = "") -> None:
    generator = Generator(int(seed))
    if command == "shapes":
        print(write_shapes(generator, argument))
        return
    nests = [generator.loop([], (1, 1, 2, 2, 3)[number % 5]) for number in range(NESTS)]
    program = write_program(nests)
    if command == "write":
        print(program)
    elif errors := compare(nests, command, argument):
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main(*sys.argv[1:])
