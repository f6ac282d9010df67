"""Builds the benchmarks' programs, and times them natively, under memprof and under Valgrind."""
import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHES = {"I1": "32768,8,64", "D1": "32768,8,64", "LL": "8388608,16,64"}

WORKLOADS = sorted(path.stem for path in (HERE / "workloads").glob("*.c*"))
FLAGS = {"interpreter": ["-I/usr/share/duktape"], "sparse": ["-DNDEBUG", "-I/usr/include/eigen3"]}

MODES: dict[str, dict[str, str]] = {
    "off": {"MEMPROF_CONTROL": "start:ssc:dead"},  # waits for a mark that never comes
    "cache": {"MEMPROF_ANALYSES": "cache"},
    "footprint": {"MEMPROF_ANALYSES": "footprint"},
    "default": {},
    "server": {"MEMPROF_CPU": "sapphirerapids",
               **{f"MEMPROF_{level}": "" for level in ("I1", "D1", "L2", "LL")}},
    "deps": {"MEMPROF_ANALYSES": "deps"},
    "deps+workingset": {"MEMPROF_ANALYSES": "deps,workingset"},
    "all": {"MEMPROF_ANALYSES": "all"},
}

SIMULATE = ["--cache-sim=yes", *(f"--{level}={shape}" for level, shape in CACHES.items())]
PEERS: dict[str, list[str]] = {"cachegrind": SIMULATE, "callgrind": SIMULATE, "dhat": []}


@dataclass
class Run:
    output: str
    cpu: float  # seconds, user and system
    began: float
    ended: float
    megabytes: float  # peak resident memory

    @property
    def wall(self) -> float:
        return self.ended - self.began


class Lab:
    """Builds programs, keeping them in BUILD/bench, and runs them in a scratch folder."""

    def __init__(self, options: argparse.Namespace, scratch: Path):
        self.workloads: list[str] = options.workloads
        self.modes: list[str] = options.modes
        self.peers: list[str] = options.peers
        self.repeats: int = options.repeats
        self.heap: int = options.heap
        self.functions: int = options.functions
        self.scratch = scratch
        self.out = scratch / "out"
        self.plugin: Path = options.build.resolve() / "lib/memprof.so"
        self.programs: Path = options.build.resolve() / "bench"
        self.programs.mkdir(exist_ok=True)
        cache = (options.build / "CMakeCache.txt").read_text()
        self.clang: str = re.findall(r"^MEMPROF_CLANG:\w+=(.*)", cache, re.M)[0]

    def execute(self, command: Sequence[object], settings: dict[str, str] | None = None) -> Run:
        environment = {name: value for name, value in os.environ.items()
                       if not name.startswith("MEMPROF_")}
        environment |= {f"MEMPROF_{level}": shape for level, shape in CACHES.items()}
        environment |= {"MEMPROF_L2": "off", "MEMPROF_OUT": str(self.out), **(settings or {})}
        environment["MEMPROF_MEMORY_LIMIT"] = "1024G"  # an analysis that stopped would seem fast
        # A child inherits its parent's peak memory, and time's is much lower than Python's.
        peak = self.scratch / "peak"
        words = ["time", "--format=%M", f"--output={peak}", *map(str, command)]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began = time.monotonic()
            child = subprocess.Popen(words, cwd=self.scratch, env=environment, stdout=output,
                                     stderr=errors)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            ended = time.monotonic()
            output.seek(0)
            errors.seek(0)
            if child.returncode:
                sys.exit(f"{' '.join(words[3:])} failed, with {settings}:\n{errors.read()}")
            return Run(output.read(), usage.ru_utime + usage.ru_stime, began, ended,
                       int(peak.read_text()) / 1024)

    def compile_command(self, name: str, instrumented: bool) -> list[object]:
        source = next(HERE.glob(f"*/{name}.c*"))
        language = ["--driver-mode=g++", "-std=c++17"] if source.suffix == ".cpp" else []
        plugin = [f"-fpass-plugin={self.plugin}"] if instrumented else []
        return [self.clang, *language, *plugin, "-O2", "-gdwarf-4", *FLAGS.get(name, []), source]

    def program(self, name: str, instrumented: bool) -> Path:
        path = self.programs / (name + (".memprof" if instrumented else ""))
        command = self.compile_command(name, instrumented)
        inputs = [Path(str(command[-1])), *([self.plugin] if instrumented else [])]
        if not path.exists() or any(file.stat().st_mtime > path.stat().st_mtime for file in inputs):
            self.execute([*command, "-pthread", "-lm", "-o", path])
        return path

    def run_once(self, name: str, tool: str, *arguments: object) -> Run:
        """`tool` is "native", a peer or a mode."""
        command: list[object] = [self.program(name, tool in MODES), *arguments]
        if tool in PEERS:
            command = ["valgrind", f"--tool={tool}", *PEERS[tool], *command]
        shutil.rmtree(self.out, ignore_errors=True)
        run = self.execute(command, MODES.get(tool))
        if tool in MODES and not (self.out / "profile.json").exists():
            sys.exit(f"{name} left no profile under {tool}")
        return run

    def compare(self, name: str, tools: Iterable[str], *arguments: object) -> dict[str, Run]:
        """The fastest run natively and under each tool. They take turns, to share any drift."""
        best: dict[str, Run] = {}
        for tool in ["native", *tools] * self.repeats:
            run = self.run_once(name, tool, *arguments)
            if run.output != best.get("native", run).output:
                sys.exit(f"{name} printed something else under {tool}")
            best[tool] = min(run, best.get(tool, run), key=lambda run: run.cpu)
        return best

    def footprint(self) -> dict[str, int]:
        """The chunks in each class, in the latest run."""
        table = (self.out / "footprint.out").read_text().split("GLOBAL SUMMARY")[1]
        return {name: int(count) for name, count in re.findall(r"([a-z+]+) +(\d+)\n", table)}
