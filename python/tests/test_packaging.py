import subprocess
import tarfile
import tomllib
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]


def test_the_wheel_carries_the_licences():
    wheel = metadata.distribution("kalmar")
    assert sorted(wheel.metadata.get_all("License-File")) == LICENCES
    for name in LICENCES:
        assert wheel.read_text(f"licenses/{name}") == (PACKAGE.parent / name).read_text()


def test_cargo_accepts_the_source_distribution(tmp_path):
    """This is the first step of an install. `scripts/test-install sdist` does the whole."""
    subprocess.run(["maturin", "sdist", "--out", tmp_path], cwd=PACKAGE, check=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    (source,) = (tmp_path / "source").iterdir()
    project = tomllib.loads((source / "pyproject.toml").read_text())
    assert all((source / name).is_file() for name in project["project"]["license-files"])
    command = ["maturin", "pep517", "write-dist-info", "--metadata-directory", tmp_path]
    subprocess.run(command, cwd=source, check=True)
