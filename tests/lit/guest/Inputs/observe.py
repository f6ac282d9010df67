"""observe.py FOLDER [VARIABLE=VALUE]... COMMAND...

Runs a command with MEMPROF_OUT=FOLDER, and prints its output, how it ended, and a line for each
profile that it left: the folder's suffix, how the profile says that it ended, and the reads in
work(). Profiles are in order of those reads, and the notes of all follow.

    status 3
    out: called _exit with status 3; work 100
    out.PID: exited with status 0; work 200
"""
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120


def rows(profile: dict[str, Any], name: str) -> list[dict[str, Any]]:
    table = profile["tables"].get(name, {"rows": []})
    return [dict(zip(table["columns"], row)) for row in table["rows"]]


def describe(folder: Path, suffix: str) -> tuple[int, str, list[str]]:
    profile = json.loads((folder / "profile.json").read_text())
    strings = profile["strings"]
    facts = {strings[row["name"]]: strings[row["value"]] for row in rows(profile, "facts")}
    functions, places = rows(profile, "functions"), rows(profile, "places")
    reads = 0
    for line in rows(profile, "lines"):
        name = strings[functions[places[line["place"] - 1]["function"] - 1]["name"]]
        if name in ("work", "work(int)"):
            reads += dict(zip(profile["events"], line["self"])).get("Dr", 0)
    suffix = re.sub(rf"\.{facts['pid']}\b", ".PID", suffix, count=1)
    notes = [strings[row["text"]] for row in rows(profile, "notes")]
    return reads, f"out{suffix}: {facts['ended']}; work {reads}", notes


def main() -> None:
    out = Path(sys.argv[1])
    for folder in out.parent.glob(out.name + "*"):
        shutil.rmtree(folder)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    environment = {**os.environ, "MEMPROF_OUT": str(out), "MEMPROF_QUIET": "1"}
    # Reading to the end of the output waits for orphans too.
    run = subprocess.run(["env", *sys.argv[2:]], env=environment, stdout=subprocess.PIPE,
                         stderr=subprocess.STDOUT, timeout=PATIENCE_SECONDS, check=False)
    print(run.stdout.decode(errors="backslashreplace"), end="")
    print(f"status {run.returncode}" if run.returncode >= 0
          else f"signal {signal.Signals(-run.returncode).name}")
    profiles = sorted(describe(path.parent, path.parent.name.removeprefix(out.name))
                      for path in out.parent.glob(out.name + "*/profile.json"))
    for _, line, _ in profiles:
        print(line)
    print("profiles", len(profiles))
    for note in sorted({note for _, _, notes in profiles for note in notes}):
        print("note:", note)


if __name__ == "__main__":
    main()
