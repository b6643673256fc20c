"""Fingerprints of source code, which tell when stored work is out of date."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest(*patterns: str) -> str:
    """A fingerprint of this package's source files, so that no stored work outlives the code that made it."""
    root, digest = Path(__file__).parent, hashlib.blake2b(digest_size=16)
    for pattern in patterns:
        for path in sorted(root.glob(pattern)):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()
