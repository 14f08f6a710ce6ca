import signal
import subprocess
import sys

import pytest

from tingfeng.atomic import replacing
from tingfeng.errors import TingfengError

_STOPPED_WHILE_WRITING = """
import pathlib, signal, sys
from tingfeng.atomic import replacing
signal.signal(int(sys.argv[2]), signal.SIG_DFL)
with replacing(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"new")
    signal.raise_signal(int(sys.argv[2]))
"""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_stop_signal_leaves_the_old_file_and_nothing_else(tmp_path, stop):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    status = subprocess.call([sys.executable, "-c", _STOPPED_WHILE_WRITING, path, str(stop.value)])
    assert (status, list(tmp_path.iterdir()), path.read_bytes()) == (128 + stop, [path], b"old")


def test_the_longest_name_can_be_written_and_the_handlers_are_put_back(tmp_path):
    before, path = signal.getsignal(signal.SIGTERM), tmp_path / ("长" * 85)
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), signal.getsignal(signal.SIGTERM)) == (b"new", before)


def test_only_a_file_is_replaced(tmp_path):
    with pytest.raises(TingfengError, match="folder or a device"), replacing(tmp_path):
        pass
