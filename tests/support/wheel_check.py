"""Build the wheel, install it in a new environment away from the checkout, and use it there."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command, folder):
    return subprocess.run(
        list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def missing_from(wheel, tracked):
    """setuptools drops an unlisted subpackage or data file without a word."""
    packaged = [
        name.removeprefix("src/") if name.startswith("src/") else f"tingfeng/{name}"
        for name in tracked
        if name.startswith(("src/", "models/", "trainer/", "worker/")) and not (ROOT / name).is_symlink()
    ]
    with zipfile.ZipFile(wheel) as archive:
        return sorted(set(packaged) - set(archive.namelist()))


def main():
    tracked = run("git", "ls-files", "-z", folder=ROOT).split("\0")[:-1]
    with tempfile.TemporaryDirectory() as temporary:
        away = Path(temporary)
        for name in tracked:
            (away / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, away / "source" / name, follow_symlinks=False)
        run(sys.executable, "-m", "build", "--wheel", "--quiet", "--outdir", away, "source", folder=away)
        shutil.rmtree(away / "source")
        (wheel,) = away.glob("*.whl")
        if missing := missing_from(wheel, tracked):
            sys.exit(f"The wheel lacks {', '.join(missing)}. List them in pyproject.toml.")
        run(sys.executable, "-m", "venv", "env", folder=away)
        run(
            away / "env/bin/pip",
            "install",
            "--quiet",
            "--constraint",
            ROOT / "constraints.txt",
            wheel,
            folder=away,
        )
        print(run(away / "env/bin/tingfeng", "demo", "--seconds", "2", folder=away))


if __name__ == "__main__":
    main()
