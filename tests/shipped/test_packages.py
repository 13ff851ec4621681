"""Each package is installed outside the checkout, and runs with an empty environment."""

import json
import re
import shutil
import sys
import zipfile

import pytest
from support import ROOT, needed, run

HOMEWORK = ROOT / "tests" / "cli" / "programs" / "correct_return_in_branch.cu"


def install(kind, package, folder):
    """Returns the command."""
    if kind == "whl":
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin" / "pip", "install", "--no-index", package)
    elif kind == "conda":
        script = 'source "$0"; choose_cache; create_environment "$1" "$2"'
        run("bash", "-euc", script, ROOT / "third_party" / "setup.sh", folder, package)
    else:
        folder.mkdir()
        run("tar", "-xf", package, "--strip-components=1", "-C", folder)
    return folder / "bin" / "gridscope"


@pytest.mark.parametrize("kind", ["whl", "conda", "tar.xz"])
def test_each_package_runs_the_main_job(kind, packages, reader, tmp_path):
    command = install(kind, packages[kind], tmp_path / "installed")
    clean = {"env": {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}, "cwd": tmp_path}
    report = json.loads(run(command, "check", "--n", "1000", "--block", "256", "--json", **clean).stdout)
    assert report["launches"][0]["threads"]["filtered"] == 4 * 256 - 1000
    assert "illegal-access" in run(command, "check", "--no-guard", status=1, **clean).stdout
    assert "1 launch" in run(command, "run", shutil.copy(HOMEWORK, tmp_path), **clean).stderr
    run(command, "export", "volume", "-o", "volume.png", **clean)
    assert (tmp_path / "volume.png").read_bytes().startswith(b"\x89PNG")
    run(command, "export", "vector", "-o", "vector.html", **clean)
    reader.open(tmp_path / "vector.html", "#n=1001")
    assert reader.counts()["threads.filtered"] == 4 * 256 - 1001


def test_the_archive_adds_itself_to_the_menu(packages, tmp_path):
    command = install("tar.xz", packages["tar.xz"], tmp_path / 'my "$apps" 100%')
    clean = {"env": {"HOME": str(tmp_path)}}
    entry = tmp_path / ".local" / "share" / "applications" / "gridscope.desktop"
    run(command, "menu", **clean)
    run(needed("desktop-file-validate"), entry)
    assert rf'Exec="{tmp_path}/my \\"\\$apps\\" 100%%/bin/gridscope" %f' in entry.read_text().splitlines()
    assert f"Icon={command.parents[1]}/share/gridscope/desktop/gridscope.svg" in entry.read_text().splitlines()
    run(command, "menu", "--remove", **clean)
    assert not entry.exists()


def test_the_wheel_asks_for_no_more_than_ubuntu_22_04_has(packages, tmp_path):
    newest = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}
    systems = r"ld-linux-x86-64|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|GL|GLX|OpenGL|xkbcommon|wayland-\w+)"
    zipfile.ZipFile(packages["whl"]).extractall(tmp_path)
    binaries = [file for file in tmp_path.rglob("*") if file.is_file() and file.read_bytes().startswith(b"\x7fELF")]
    assert len(binaries) > 10
    for binary in binaries:
        headers = run(needed("objdump"), "--private-headers", binary).stdout
        for name, version in re.findall(r"0x\w+ 0x\w+ \d+ (GLIBC|GLIBCXX|CXXABI|GCC)_([\d.]+)", headers):
            assert tuple(map(int, version.split("."))) <= newest[name], (binary.name, name, version)
        for library in re.findall(r"NEEDED +(\S+)", headers):
            assert library in {each.name for each in binaries} or re.match(rf"({systems})\.so", library), (
                binary.name,
                library,
            )
