"""Writes a small profile with round numbers, from docs/format.md and without memprof's code.

usage: sample.py FOLDER [scale=N] [rank=N] [name=TEXT] [edited=1] [ranks=N]

`scale` multiplies the costs of the inner loop. `edited` moves every line down by 10 and puts a new
loop in front of the others. `ranks` writes FOLDER.0 and so on, whose scales go 1, 2, 3, 1, ...
The source file is sample.c in the current folder.

At scale 1 the run has 10,000 instructions, 10,000 loads, 1,000 stores and 1,000 D1 misses:

                             Ir    Dr    Dw  D1mr  D1mw  DLmr
  main   sample.c:10        100  1000         100
  sweep  sample.c:4         400
  sweep  sample.c:6:7      6000  1000  1000          10
  sweep  sample.c:6:23     2500  8000         890         500
  sweep  util.h:2 inlined  1000
"""
import json
import os
import sys
from pathlib import Path

SOURCE = """\
double grid[64][64], total;

void sweep(void) {
  for (int column = 0; column < 64; column++)
\tfor (int row = 0; row < 64; row++)\r
      total += square(grid[row][column]);
}

int main(void) {
  sweep();
}"""
EVENTS = "Ir Dr Dw D1mr D1mw DLmr DLmw bytesRead bytesWritten flops".split()
THREAD, FUNCTION, LOOP = range(3)
PARALLEL, WITH_CLAUSES, SERIAL = 1, 2, 4
Cell = int | str | list[int]


class Profile:
    def __init__(self) -> None:
        self.strings = [""]
        self.tables: dict[str, list[dict[str, int | list[int]]]] = {}

    def intern(self, text: str) -> int:
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def add(self, table: str, /, **cells: Cell) -> int:
        rows = self.tables.setdefault(table, [])
        rows.append({key: self.intern(cell) if isinstance(cell, str) else cell
                     for key, cell in cells.items()})
        return len(rows)

    def write(self, folder: Path) -> None:
        tables = {}
        for name, rows in self.tables.items():
            columns = sorted({key for row in rows for key in row})
            tables[name] = {"columns": columns,
                            "rows": [[row.get(key, 0) for key in columns] for row in rows]}
        strings = [text if text.isascii() else list(os.fsencode(text)) for text in self.strings]
        folder.mkdir(exist_ok=True)
        (folder / "profile.json").write_text(json.dumps(
            {"format": "memprof", "version": 2, "events": EVENTS, "strings": strings,
             "tables": tables}, indent=1))


def costs(scale: int = 1, **counts: int) -> list[int]:
    return [scale * counts.get(event, 0) for event in EVENTS]


def add_up(*parts: list[int]) -> list[int]:
    return [sum(counts) for counts in zip(*parts)]


def describe_run(profile: Profile, rank: str) -> None:
    facts = {"command": "./sample 64", "view": "source", "ended": "exited with status 0",
             "analyses": "calls,cache,footprint,deps,objects,causes", "rank": rank}
    for name, value in facts.items():
        profile.add("facts", name=name, value=value)
    for level, size in ("D1", 32 << 10), ("LL", 8 << 20):
        profile.add("caches", level=level, size=size, ways=8, line=64, policy="lru",
                    write_allocate=1, origin="CPUID")
    profile.add("footprints", thread=0, chunk_size=16, load=2048, load_store=1, code=15)
    profile.add("footprints", thread=-1, chunk_size=16, load=2048, load_store=1, code=15)
    profile.add("unseen_calls", callee="printf", count=2)
    for size, accesses in (0, 550), (4096, 8800), (32768, 1650):
        profile.add("reuse", bytes=size, accesses=accesses)


def sample(scale: int, rank: str, name: str, edited: bool) -> Profile:
    profile, file, shift = Profile(), "sample.c", 10 * edited
    add = profile.add
    describe_run(profile, rank)
    main = add("functions", name="main", file=file, line=9 + shift, image="sample")
    sweep = add("functions", name=name, file=file, line=3 + shift, image="sample")

    def place(function: int, line: int, column: int) -> int:
        return add("places", function=function, file=file, line=line + shift, column=column)

    def loop(line: int, column: int, entries: int, iterations: int) -> int:
        return add("loops", file=file, line=line + shift, column=column, function=name,
                   entries=entries, iterations=iterations)

    def node(parent: int, kind: int, own: list[int], **cells: Cell) -> int:
        return add("nodes", parent=parent, kind=kind, self=own, **cells)

    call, head = place(main, 10, 3), place(sweep, 4, 3)
    store, load = place(sweep, 6, 7), place(sweep, 6, 23)
    inlined = add("places", function=sweep, file="util.h", line=2, within="square", inlined_at=load)
    copy = add("places", function=sweep, file=file, line=6 + shift, column=7, inlined_at=head)
    own = {call: costs(Ir=100, Dr=1000, D1mr=100), head: costs(Ir=400),
           store: costs(scale, Ir=6000, Dr=1000, Dw=1000, D1mw=10, bytesWritten=8000),
           load: costs(scale, Ir=2500, Dr=8000, D1mr=890, DLmr=500, bytesRead=64000),
           inlined: costs(scale, Ir=1000, flops=1000)}
    for where, counts in own.items():
        add("lines", place=where, self=counts)
    body = add_up(own[store], own[load], own[inlined])
    add("calls", place=call, callee=sweep, count=1, inclusive=add_up(body, own[head]))

    outer, inner = loop(4, 3, 1, 64), loop(5, 5, 64, 4096)
    in_main = node(node(0, THREAD, [], name="thread 0"), FUNCTION, own[call], function=main,
                   entries=1)
    in_sweep = node(in_main, FUNCTION, [], function=sweep, place=call, entries=1)
    in_outer = node(in_sweep, LOOP, own[head], loop=outer, place=head, entries=1, iterations=64)
    in_inner = node(in_outer, LOOP, body, loop=inner, entries=64, iterations=4096)
    if edited:
        node(in_sweep, LOOP, costs(Ir=7), loop=loop(-5, 3, 1, 2), entries=1, iterations=2)
    add("trips", node=in_inner, min=60, max=70)
    add("working_sets", node=in_inner, access="either", entries=64, min=4096, total=64 * 4160,
        max=4224)

    add("verdicts", loop=outer, verdict=SERIAL if scale == 2 else PARALLEL)
    add("verdicts", loop=inner, verdict=WITH_CLAUSES,
        pragma="#pragma omp parallel for reduction(+:total)")
    add("clauses", loop=inner, clause="reduction", variable="total", operation="+")
    add("clauses", loop=inner, clause="lastprivate", variable="last")
    for source, variable, count, distance in (store, "total", 300, 1), (copy, "alias", 100, 5):
        add("deps", kind="RAW", variable=variable, source=source, sink=load, carrier=inner,
            count=count,
            min_distance=distance, total_distance=count * distance, max_distance=distance)
    add("deps", kind="WAR", variable="total", source=load, sink=store, count=900)
    add("node_deps", kind="RAW", variable=name, source=in_inner, sink=in_inner, scope="loop",
        carrier=in_inner, count=400, min_distance=1, total_distance=800, max_distance=5)

    grid = add("objects", kind="heap", name=f"sample.c:{1 + shift}", file=file, line=1 + shift,
               size=32768, blocks=1, costs=own[load])
    add("fields", object=grid, type="cell", name="heat", offset=8, size=8, costs=own[load])
    add("causes", place=load, object=grid, level="D1", cold=500, capacity=90, conflict=300,
        bytes_fetched=6400, bytes_used=800)
    add("findings", kind="loop-order", place=load, object="grid", title="Loops in the wrong order",
        share="89% of D1 misses", data="grid, 32.0 KiB", cost=890,
        evidence="the inner loop steps 512 B and uses 8 B of each 64 B line, "
                 "which is more than fits in one line of the screen",
        advice="swap the loops at lines 4 and 5")
    return profile


if __name__ == "__main__":
    options = dict(word.split("=", 1) for word in sys.argv[2:])
    if not Path("sample.c").exists():
        Path("sample.c").write_text(SOURCE)
    if "ranks" in options:
        for number in range(int(options["ranks"])):
            sample(1 + number % 3, str(number), "sweep",
                   False).write(Path(f"{sys.argv[1]}.{number}"))
    else:
        sample(int(options.get("scale", 1)), options.get("rank", ""), options.get("name", "sweep"),
               "edited" in options).write(Path(sys.argv[1]))
