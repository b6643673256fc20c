"""Where a results table came from: the config as its author wrote it, and what was overridden."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

# advreg 0.1 stored no origin. Its results are recognised by the digest of the bundled config that they hold.
BUNDLED_IN_VERSION_0_1 = {
    "fig1": "aee13dc09837",
    "fig2": "160a42ea2507",
    "fig3": "80d7b78ef16a",
    "fig4": "c840164ff9ab",
    "fig5": "c44ae933ba2a",
    "fig6": "8b5ed02a8a16",
    "fig7": "8bd911b3c44e",
    "fig8": "34ee5a89d084",
    "fig9": "9b047ded063d",
    "figS1": "85634437ec39",
    "figS2": "fa9c6f6776e3",
    "figS3": "e4d578486695",
    "figS4": "ec928c0db85f",
    "figS5": "56e2fbd7f72a",
    "figS6": "5b25cf11af1a",
    "figS7": "5f8f9ea7bb44",
    "figS8": "8fb84f5f82e3",
    "figS9": "23e31acfcd1b",
    "figS10": "245d03bfd710",
    "figS11": "76a9af756968",
    "tradeoff1": "5f6a1956e563",
    "tradeoff2": "ada1670f391e",
    "tradeoff3": "d8ad66524d7e",
    "tradeoff4": "7e1a71223e89",
    "tradeoff5": "18acc4632142",
}


@dataclass(frozen=True)
class Origin:
    """The config that a run was given.

    Attributes
    ----------
    file : str
        The config as it was named on the command line. Empty for a mapping, and for results of advreg 0.1.
    text : str
        The text of that file, comments included.
    overrides : tuple of str
        Each `KEY=VALUE` that was given with `--set`.
    bundled : str
        The name of the bundled config that has this text. Empty for a config of the user's own.
    is_overridden : bool
        Whether the run used anything else than the config says.
    """

    file: str = ""
    text: str = ""
    overrides: tuple[str, ...] = ()
    bundled: str = ""
    is_overridden: bool = False

    def command(self, name: str) -> str:
        """The command that makes these results again under that name. Empty if there is none."""
        if not self.file:
            return ""
        words = ["advreg", "run", self.bundled or self.file]
        for override in self.overrides:
            words += ["--set", override]
        if name != (self.bundled or PurePath(self.file).stem):
            words += ["--name", name]
        return shlex.join(words)


def infer_origin(config: Mapping[str, Any], name: str) -> Origin:
    """What can be told about results of advreg 0.1, from their resolved config and the name of their run."""
    digest = config_digest(config)
    for bundled, bundled_digest in BUNDLED_IN_VERSION_0_1.items():
        if digest == bundled_digest:
            return Origin(file=bundled, bundled=bundled)
    if name in BUNDLED_IN_VERSION_0_1:
        return Origin(bundled=name, is_overridden=True)
    return Origin()


def config_digest(config: Mapping[str, Any]) -> str:
    return hashlib.blake2b(json.dumps(config, sort_keys=True).encode(), digest_size=6).hexdigest()
