import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHIPPED = ("core", "assets", "checkpoints")


def test_the_wheel_holds_everything_and_runs_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    files = {path.relative_to(source) for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.check_call(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source]
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert all((site / path).is_file() or (site / "core" / path).is_file() for path in files)

    script = "from core import cli, paths; print(paths.CHECKPOINTS); cli.main()"
    steps = ["--target", "lid", "--aspect", "fit", "--opinion", "it fits badly"]
    command = [sys.executable, "-c", script, "sentence", "The lid will not close.", *steps]
    folder, verdict, *_ = subprocess.check_output(command, cwd=site, text=True).splitlines()
    assert Path(folder) == site / "core" / "checkpoints"
    assert verdict == "lid: negative"
