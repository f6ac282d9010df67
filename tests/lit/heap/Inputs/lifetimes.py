"""Checks the lifetimes of totals.c, from the report on standard input."""
import json
import sys

sites = {row["object"]: row for row in json.load(sys.stdin)}
# The scratch blocks live through 600 passes of a loop that stores, counts and branches.
assert 3 * 600 <= sites["scratch"]["lifetimes"] <= 6 * 600, sites["scratch"]
# This one lives through those and 1,018 more, and to the end.
assert 3 * 1618 <= sites["kept"]["lifetimes"] <= 6 * 1618, sites["kept"]
assert sites["empty"]["lifetimes"] < 20, sites["empty"]
