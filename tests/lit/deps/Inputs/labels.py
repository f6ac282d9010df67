"""Compares a profile with the `// loop: KEY=VALUE ...` comments of its source.

  labels.py source SOURCE FOLDER      every label holds
  labels.py optimized SOURCE FOLDER   no verdict contradicts its label

`reason` and `pragma` give a part of the text, or nothing if it must be empty. `carries` lists
KIND:DISTANCE, the least distance of each kind. `never` gives the start of a wrong verdict.
"""
import shlex
import sys
from pathlib import Path
from typing import Any

from profiles import report


def holds(key: str, value: str, loop: dict[str, Any], carried: list[dict[str, Any]]) -> bool:
    if key == "carries":
        return all(
            min((dep["min_distance"] for dep in carried if dep["kind"] == kind), default=0)
            == int(distance)
            for kind, distance in (item.split(":") for item in value.split(","))
        )
    if key == "never":
        return not loop["verdict"].startswith(value)
    if key in ("private", "reduction"):
        return set(loop[key]) == set(value.split(",")) - {""}
    if key in ("reason", "pragma"):
        return value in (loop[key] or "") if value else not loop[key]
    return str(loop[key]) == value


def main(view: str, source: str, folder: str) -> None:
    loops = {
        row["line"]: row
        for row in report("loops", folder)
        if Path(row["file"]).name == Path(source).name
    }
    deps, errors = report("deps", folder), []
    for line, text in enumerate(Path(source).read_text().splitlines(), 1):
        labels = dict(word.split("=", 1) for word in shlex.split(text.partition("// loop:")[2]))
        loop = loops.get(line)
        if view == "optimized":
            opposites = {"serial": "parallel", "parallel": "serial"}
            wrong = opposites.get(labels.get("verdict", "").split("-")[0])
            labels = {"never": wrong} if wrong else {}
        carried = [dep for dep in deps if dep["carried_by"] and dep["carried_by"]["line"] == line]
        errors += [
            f"line {line} should have {key}={value}, but: {loop}"
            for key, value in labels.items()
            if not loop or not holds(key, value, loop, carried)
        ]
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
