"""Fingerprints of advreg's source code, which tell when cached fits and figures are out of date."""

import hashlib
import re
from functools import cache
from pathlib import Path

# Parsing the files would double the time of a quick command. This pattern is enough for code that ruff has
# formatted, and a test holds it against the parser for every file of the package.
TOKENS = re.compile(
    r'''
      ^[ ]* r?"""[^"\\]* (?: (?: \\. | "(?!"") ) [^"\\]* )* """ $   # a docstring
    | \# [^\n]*                                                     # a comment
    | (?P<text>                                                     # any other string, which may hold a #
        """ .*? """ | \'\'\' .*? \'\'\' | "(?: [^"\\\n] | \\. )*" | '(?: [^'\\\n] | \\. )*'
      )
    ''',
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def code_only(source: str) -> str:
    """The source without its comments, docstrings and blank lines."""
    lines = TOKENS.sub(r"\g<text>", source).splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


@cache
def source_digest(*patterns: str) -> str:
    """A fingerprint of the code in those files of this package that match the glob patterns."""
    root, digest = Path(__file__).parent, hashlib.blake2b(digest_size=16)
    for pattern in patterns:
        for path in sorted(root.glob(pattern)):
            digest.update(_file_digest(path))
    return digest.hexdigest()


@cache
def _file_digest(path: Path) -> bytes:
    source = path.read_text(encoding="utf-8")
    return hashlib.blake2b((code_only(source) if path.suffix == ".py" else source).encode()).digest()
