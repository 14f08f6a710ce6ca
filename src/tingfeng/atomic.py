"""Writing a file so that a reader never sees half of it, and a failure leaves what was there before."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tingfeng.errors import TingfengError

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` if the block ends without an error. Leave it open."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".tingfeng-{os.urandom(6).hex()}.part"
    with _unwinding_when_stopped():
        try:
            if target.exists() and not target.is_file():
                raise TingfengError(f"Cannot write {path}: it is a folder or a device. Give a file's name.")
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        except OSError as error:
            raise TingfengError(
                f"Cannot write {path}: {error.strerror}. Check the folder, and close the file if it is open."
            ) from None
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _unwinding_when_stopped() -> Iterator[None]:
    """Left to itself, a stop signal ends the process before any `finally`. A program's own handler stays."""
    can_handle = threading.current_thread() is threading.main_thread()
    handled = [each for each in _STOP_SIGNALS if can_handle and signal.getsignal(each) == signal.SIG_DFL]
    for each in handled:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in handled:
            signal.signal(each, signal.SIG_DFL)
