"""Prints each node of `memprof report tree --format json` as its path and the keys asked for."""
import json
import sys

nodes = {node["id"]: node for node in json.load(sys.stdin)}


def path(number: int) -> str:
    node = nodes[number]
    name = "loop" if node["kind"] == "loop" else str(node["name"])
    is_top = node["parent"] is None or nodes[node["parent"]]["kind"] == "thread"
    return name if is_top else f"{path(node['parent'])}/{name}"


for number, node in nodes.items():
    print(path(number), *(f"{key}={node.get(key)}" for key in sys.argv[1:]))
