"""The package as users get it: a wheel, installed outside the checkout, where it cannot write."""

import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import httpx
import pytest
from serving import serving

ROOT = Path(__file__).parents[1]
_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_of_the_package(wheel):
    files = (path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(ROOT / "src").as_posix() for path in files}
    assert "sensownik/py.typed" in packed


def test_it_tags_and_serves_from_a_read_only_installation(wheel, home, tmp_path, monkeypatch):
    """The dependencies are this environment's. As root, the right to ignore permissions is given up."""
    if os.name != "posix" or (os.geteuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("No folder can be made read-only here")
    humble = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    place = tmp_path / "żółte środowisko"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", place], check=True)
    packages = next(place.glob("lib/*/site-packages"))
    zipfile.ZipFile(wheel).extractall(packages)
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    paths = [packages, *packages.rglob("*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~_WRITE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    program = [*humble, place / "bin" / "python", "-m", "sensownik"]
    try:
        tagged = subprocess.run(
            [*program, "tag", "-t", "Mam zamek w kurtce."], capture_output=True, check=True
        )
        assert b"zamek-3" in tagged.stdout
        with (
            serving(home, program=program) as (_, address),
            httpx.Client(base_url=address, trust_env=False) as client,
        ):
            assert "zamek-3" in client.post("/api/tag", json={"text": "Mam zamek w kurtce."}).text
            for url in ("/", "/static/app.js", "/docs"):
                assert client.get(url, headers={"Accept-Language": "pl"}).status_code == 200
        assert sorted([packages, *packages.rglob("*")]) == sorted(paths)
        assert list((tmp_path / "cache").rglob("*.nbi")) or sys.platform == "darwin"
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
