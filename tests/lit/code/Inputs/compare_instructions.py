"""compare_instructions.py THEIRS OURS FUNCTION...: are its instructions within 5% in both?"""
import re
import subprocess
import sys


def instructions(profile, function):
    listing = subprocess.check_output(
        ["callgrind_annotate", "--show=Ir", "--threshold=100", "--auto=no", profile], text=True)
    return int(re.search(rf"([\d,]+) .*:{function}\b", listing)[1].replace(",", ""))


for name in sys.argv[3:]:
    theirs, ours = (instructions(profile, name) for profile in sys.argv[1:3])
    assert abs(ours - theirs) <= theirs / 20, (name, theirs, ours)
