"""fingerprint.py FOLDER: prints the contract's version and a hash of its tokens."""
import hashlib
import re
import sys
from pathlib import Path

public = "memprof.h"
text = "".join(path.read_text() for path in sorted(Path(sys.argv[1]).iterdir())
               if path.name != public)
tokens = re.findall(r"\w+|[^\s\\]", re.sub(r"/\*.*?\*/", " ", text, flags=re.S))
version = re.search(r"MPROF_CONTRACT_VERSION = (\d+)", text)[1]
print(version, hashlib.sha256(" ".join(tokens).encode()).hexdigest()[:16])
