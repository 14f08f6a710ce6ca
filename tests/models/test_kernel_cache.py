import os
import subprocess
import sys

KERNEL = """from tingfeng.models.kernel import kernel
from tingfeng.sample_helper import answer

@kernel
def ask():
    return answer()
"""
HELPER = """from tingfeng.models.kernel import inline
from tingfeng.sample_constant import ANSWER

@inline
def answer():
    return ANSWER
"""
ASK = """import sys, tingfeng
tingfeng.__path__.append(sys.argv[1])
from tingfeng.sample_kernel import ask
print(ask(), sum(ask.stats.cache_hits.values()))
"""


def test_a_kernel_is_cached_until_a_constant_two_files_away_changes(tmp_path):
    (tmp_path / "sample_kernel.py").write_text(KERNEL)
    (tmp_path / "sample_helper.py").write_text(HELPER)

    def answer_and_hits(constant):
        (tmp_path / "sample_constant.py").write_text(f"ANSWER = {constant}")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "-c", ASK, tmp_path], env=environment).split()

    assert [answer_and_hits(constant) for constant in (1, 1, 2)] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]
