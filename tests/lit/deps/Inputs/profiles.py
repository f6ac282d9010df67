"""Reads a profile as a user would."""
import json
import subprocess
from typing import Any


def report(table: str, folder: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(
        subprocess.check_output(["memprof", "report", table, folder, "--format", "json"])
    )
    return rows
