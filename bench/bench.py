#!/usr/bin/env python3
"""Measures memprof beside Valgrind's tools, and prints the figures as Markdown.

Programs are compiled with -O2 -gdwarf-4 by the clang that the build is for. Every tool simulates
the same caches, and a run counts only if it prints what the native program does.
"""
import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean, median

import generated
from laboratory import HERE, MODES, PEERS, SIMULATE, WORKLOADS, Lab, Run

MEGABYTE = 1 << 20
CHUNK = 16
# A mode may add 64 MB, and this many times the bytes that the program touches.
BUDGETS = {"default": 1 / 8, "deps": 8, "deps+workingset": 8 + 1 / 8}


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n|", " | ".join(heads), "|\n|---|" + "--:|" * (len(heads) - 1))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def read_totals(callgrind_file: Path) -> dict[str, int]:
    text = callgrind_file.read_text(errors="replace")
    events, counts = (re.findall(rf"^(?:{key}):(.*)", text, re.M)[-1].split()
                      for key in ("events", "summary|totals"))
    return dict.fromkeys(events, 0) | dict(zip(events, map(int, counts)))


def read_instructions(callgrind_file: Path, image: Path) -> list[tuple[int, int]]:
    """The address and count of an image's instructions, from an uncompressed --dump-instr file."""
    found, inside, previous = [], False, ""
    for line in callgrind_file.read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            inside = line == f"ob={image}"
        elif inside and line.startswith("0x") and not previous.startswith("calls="):
            address, _, count, *_ = line.split() + ["0"]
            found.append((int(address, 16), int(count)))
        previous = line
    return found


def added(runs: dict[str, Run], tool: str) -> float:
    return runs[tool].megabytes - runs["native"].megabytes


def speed(lab: Lab) -> None:
    """slowdown and peak memory of each mode and peer"""
    tools = [*lab.modes, *lab.peers]
    results: dict[str, dict[str, Run]] = {}

    def mean_slowdowns(clock: str) -> dict[str, float]:
        return {tool: geometric_mean(getattr(runs[tool], clock) / getattr(runs["native"], clock)
                                     for runs in results.values()) for tool in tools}

    def times() -> Iterable[list[str]]:
        for name in lab.workloads:
            runs = results[name] = lab.compare(name, tools)
            yield [name, f"{runs['native'].wall:.3f} s",
                   *(f"{runs[tool].wall / runs['native'].wall:.1f}" for tool in tools)]
        means = mean_slowdowns("wall")
        yield ["geometric mean", "", *(f"{mean:.1f}" for mean in means.values())]
        yield ["the same, of CPU time", "",
               *(f"{mean:.1f}" for mean in mean_slowdowns("cpu").values())]
        if "cachegrind" in means:
            yield ["times Cachegrind's speed", "",
                   *(f"{means['cachegrind'] / mean:.2f}" for mean in means.values())]

    def memory(name: str) -> list[str]:
        lab.run_once(name, "footprint")
        touched = sum(lab.footprint().values()) * CHUNK / MEGABYTE
        row = [name, f"{results[name]['native'].megabytes:.0f}", f"{touched:.0f}"]
        for tool in tools:
            extra = added(results[name], tool)
            row.append(f"{extra:.0f}")
            if tool in BUDGETS:
                budget = 64 + BUDGETS[tool] * touched
                row[-1] += f" ({'of' if extra <= budget else '**over**'} {budget:.0f})"
        return row

    print_table("Elapsed time, as a multiple of native", ["Workload", "native", *tools], times())
    print_table("Peak memory added, in MB, and its budget",
                ["Workload", "native", "touched", *tools], map(memory, lab.workloads))


def accuracy(lab: Lab) -> None:
    """misses, instructions and code footprint against Callgrind's"""
    def row(name: str) -> list[str]:
        native, reference = lab.program(name, False), lab.scratch / "reference"
        lab.execute(["valgrind", "--tool=callgrind", *SIMULATE, "--dump-instr=yes",
                     "--compress-pos=no", "--compress-strings=no",
                     f"--callgrind-out-file={reference}", native])
        lab.run_once(name, "default")
        ours, theirs = read_totals(lab.out / "callgrind.out"), read_totals(reference)
        code = read_instructions(reference, native)
        pairs = [(ours[reads] + ours[writes], theirs[reads] + theirs[writes])
                 for reads, writes in (("D1mr", "D1mw"), ("DLmr", "DLmw"))]
        pairs.append((ours["Ir"], sum(count for _, count in code)))
        pairs.append((lab.footprint()["code"], len({address // CHUNK for address, _ in code})))
        return [name, *(f"{found:,} ({found / peer - 1:+.1%})" for found, peer in pairs)]

    print_table("Counts, and how they differ from Callgrind's",
                ["Workload", "D1 misses", "LL data misses", "Instructions of the executable",
                 "Code chunks"], map(row, lab.workloads))


def compiling(lab: Lab) -> None:
    """compile time and size with and without the plugin"""
    def measure(name: str, instrumented: bool) -> tuple[float, int]:
        command = [*lab.compile_command(name, instrumented), "-c", "-o", "unit.o"]
        seconds = min(lab.execute(command).cpu for _ in range(lab.repeats))
        code, data = lab.execute(["size", "unit.o"]).output.splitlines()[1].split()[:2]
        return seconds, int(code) + int(data)

    def row(name: str) -> list[str]:
        (plain, plain_size), (ours, size) = measure(name, False), measure(name, True)
        return [name, f"{plain:.2f}", f"{ours:.2f}", f"{ours / plain:.2f}",
                f"{size / 1024:,.0f}", f"{size / plain_size:.1f}"]

    print_table("CPU seconds to compile, and the size of code and tables",
                ["Workload", "plain", "with the plugin", "ratio", "KiB", "growth"],
                map(row, lab.workloads))


def shapes(lab: Lab) -> None:
    """compile time of generated code, at one size and at ten times it"""
    def seconds(text: str, instrumented: bool) -> float:
        (lab.scratch / "shape.c").write_text(text)
        plugin = [f"-fpass-plugin={lab.plugin}"] if instrumented else []
        command = [lab.clang, *plugin, "-O2", "-gdwarf-4", "-c", "shape.c"]
        return min(lab.execute(command).cpu for _ in range(lab.repeats))

    def row(name: str) -> list[str]:
        cells = [name]
        for instrumented in False, True:
            small, large = (seconds(generated.SHAPES[name](size), instrumented)
                            for size in (300, 3000))
            cells += [f"{small:.2f}", f"{large:.2f}", f"{large / small:.0f}"]
        return cells

    print_table("CPU seconds to compile one function",
                ["Shape", "plain, 300", "3,000", "growth", "plugin, 300", "3,000", "growth"],
                map(row, generated.SHAPES))


def commands(lab: Lab) -> None:
    """the command on a profile of --functions functions, and of a tenth as many"""
    def profile(count: int) -> Path:
        folder = lab.programs / f"functions.{count}"
        if not (folder / "profile.json").exists():
            sources = generated.program(count)
            for name, text in sources.items():
                (lab.scratch / name).write_text(text)
            lab.execute([lab.clang, f"-fpass-plugin={lab.plugin}", "-g", *sources, "-o", "many"])
            lab.execute(["./many"], {**MODES["all"], "MEMPROF_OUT": str(folder),
                                     "MEMPROF_CONTEXTS": str(4 * count)})
        return folder

    def row(line: str) -> list[str]:
        cells = [f"`{line}`"]
        for folder in folders:
            words = [folder if word == "P" else word for word in line.split()]
            run = min((lab.execute([lab.plugin.parent.parent / "bin/memprof", *words])
                       for _ in range(lab.repeats)), key=lambda run: run.cpu)
            cells.append(f"{run.cpu:.2f} s, {run.megabytes:.0f} MB")
        return cells

    counts = lab.functions // 10, lab.functions
    folders = [profile(count) for count in counts]
    heads = [f"{count:,} functions, {(folder / 'profile.json').stat().st_size / MEGABYTE:.0f} MB"
             for count, folder in zip(counts, folders)]
    print_table("CPU time and peak memory of the command", ["Command", *heads],
                map(row, ["report P", "report functions P", "report functions P --format json",
                          "report tree P", "report deps P", "diff P P", "merge P P -o merged",
                          "html P --no-source -o page.html"]))
    print(f"\nThe larger page is {(lab.scratch / 'page.html').stat().st_size / MEGABYTE:.1f} MB, "
          "without sources.")


def startup(lab: Lab) -> None:
    """an empty program, from start to report"""
    def row(tool: str) -> list[str]:
        return [tool, f"{1000 * median(lab.run_once('empty', tool).wall for _ in range(21)):.1f}"]

    print_table("An empty program, median of 21 runs", ["Mode", "elapsed ms"],
                map(row, ["native", *lab.modes]))


def writing(lab: Lab) -> None:
    """the time from the end of Duktape's main to its exit"""
    lab.execute([*lab.compile_command("end_of_main", False), "-c"])
    lab.execute([*lab.compile_command("interpreter", True), "end_of_main.o", "-Wl,--wrap=main",
                 "-lm", "-o", "timed"])

    def row(mode: str) -> list[str]:
        run = min((lab.execute(["./timed"], MODES[mode]) for _ in range(lab.repeats)),
                  key=lambda run: run.wall)
        seconds = run.ended - float(run.output.split()[-1])
        size = (lab.out / "profile.json").stat().st_size / MEGABYTE
        return [mode, f"{run.wall:.2f}", f"{seconds:.3f}", f"{seconds / run.wall:.1%}",
                f"{size:.1f}"]

    print_table("Writing the Duktape profile",
                ["Mode", "run, s", "writing, s", "share", "profile.json, MB"], map(row, lab.modes))


def contention(lab: Lab) -> None:
    """two busy threads against one"""
    def row(tool: str) -> list[str]:
        one, two = (min(lab.run_once("threads", tool, count, 200).wall for _ in range(lab.repeats))
                    for count in (1, 2))
        return [tool, f"{one:.3f}", f"{two:.3f}", f"{two / one - 1:+.0%}"]

    print_table("Elapsed seconds, with the same work for each thread",
                ["Mode", "one thread", "two threads", "change"], map(row, ["native", *lab.modes]))


def longer(lab: Lab) -> None:
    """each workload at ten times its usual input"""
    def row(name: str) -> list[str]:
        short, long = (lab.compare(name, lab.modes, rounds) for rounds in (1, 10))
        return [name, *(f"{long[tool].cpu / short[tool].cpu:.1f}, "
                        f"{long[tool].megabytes / short[tool].megabytes:.1f}" for tool in short)]

    print_table("Growth of CPU time and of peak memory at ten times the rounds",
                ["Workload", "native", *lab.modes], map(row, lab.workloads))


def print_scaling(lab: Lab, title: str, unit: str, results: Iterable[tuple[float, dict[str, Run]]]
                  ) -> None:
    print_table(title, [unit, "native", *lab.modes],
                ([f"{size:g}", f"{runs['native'].cpu / size:.3f} s",
                  *(f"{runs[mode].cpu / size:.3f} s, {added(runs, mode) / size:.1f} MB"
                    for mode in lab.modes)] for size, runs in results))


def heap(lab: Lab) -> None:
    """heaps up to --heap megabytes"""
    print_scaling(lab, "CPU time and added memory for each GB of heap", "GB",
                  ((size / 1024, lab.compare("heap", lab.modes, size))
                   for size in (lab.heap // 16, lab.heap // 4, lab.heap)))


def threads(lab: Lab) -> None:
    """from 1 to 64 threads"""
    print_scaling(lab, "CPU time and added memory for each thread", "Threads",
                  ((count, lab.compare("threads", lab.modes, count, 20))
                   for count in (1, 2, 4, 8, 16, 32, 64)))


PARTS = {part.__name__: part for part in (speed, accuracy, compiling, shapes, commands, startup,
                                          writing, contention, longer, heap, threads)}


def some_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.lower().replace(",", " ").split()
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(choices)}")
        return names
    return parse


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="parts:\n" + "".join(f"  {name:12}{part.__doc__}\n" for name, part in PARTS.items()))
    parser.add_argument("parts", nargs="+", type=some_of(PARTS), metavar="PART")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    for name, choices in (("workloads", WORKLOADS), ("modes", list(MODES)), ("peers", list(PEERS))):
        parser.add_argument(f"--{name}", type=some_of(choices), default=choices,
                            help=f"some of {','.join(choices)}")
    parser.add_argument("--repeats", type=int, default=3, help="keep the best of this many runs")
    parser.add_argument("--heap", type=int, default=4096, help="the largest heap, in MB")
    parser.add_argument("--functions", type=int, default=51000, help="in the largest profile")
    options = parser.parse_args()
    if not (options.build / "lib/memprof.so").exists():
        parser.error(f"{options.build} holds no build of memprof")
    if options.repeats < 1 or options.heap < 16 or options.functions < 10:
        parser.error("--repeats must be at least 1, --heap at least 16 and --functions at least 10")
    return options


def main() -> None:
    options = parse_options()
    subprocess.run(["bash", "-c", 'source "$0" && install_bench_packages',
                    HERE.parent / "scripts/packages.bash"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options, Path(scratch))
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        clang, valgrind = (lab.execute([tool, "--version"]).output.splitlines()[0]
                           for tool in (lab.clang, "valgrind"))
        print(f"{processor[0]}, {len(processor)} cores; {clang}; {valgrind}; "
              f"best of {lab.repeats}.")
        for names in options.parts:
            for name in names:
                PARTS[name](lab)


if __name__ == "__main__":
    main()
