"""Running a command inside the test's own process, which saves the start of Python."""

import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from advreg_cli.cli import run_command


def command(*words, status=0):
    """Checks the exit status, and returns what was printed as `stdout` and `stderr`."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as stopped:
        run_command([str(word) for word in words])
    assert stopped.value.code == status, stderr.getvalue()
    return SimpleNamespace(stdout=stdout.getvalue(), stderr=stderr.getvalue())
