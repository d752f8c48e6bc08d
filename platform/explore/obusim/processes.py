"""Child processes that never outlive this one."""

import contextlib
import fcntl
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

from .files import StrPath


@contextlib.contextmanager
def child(command: Sequence[StrPath], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """The child is killed when the block ends, and also when this process is killed.

    It inherits one end of a pipe, and the kernel signals it when the other end closes (fcntl(2), O_ASYNC).
    """
    reading, writing = os.pipe()
    try:
        with subprocess.Popen(command, pass_fds=[reading], **options) as process:
            try:
                fcntl.fcntl(reading, fcntl.F_SETOWN, process.pid)
                fcntl.fcntl(reading, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(reading, fcntl.F_SETFL, os.O_ASYNC)
                yield process
            finally:
                process.kill()
    finally:
        os.close(reading)
        os.close(writing)
