import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

import workbook

# Output of pip and uv, with a phrase of the expected explanation.
INSTALLER_FAILURES = {
    "/usr/bin/python3: No module named pip": "has no pip",
    "WARNING: Retrying (Retry(total=4)) ERROR: No matching distribution found for uv": "internet",
    "error: Failed to fetch: `https://pypi.org/simple/numpy/`": "internet",
    "error: Failed to fetch: invalid peer certificate: UnknownIssuer": "certificate",
    "Because pyarrow>=18.0.0 has no usable\n      wheels and liftlab depends on": "processor",
    "The filename or extension is too long. (os error 206)": "too long",
    "Failed to download `numpy`: No space left on device (os error 28)": "disk is full",
    "failed to remove file: Access is denied. (os error 5)": "locked",
    "something new, é (os error 50)": "The reason is above",
}
RUN_WITHOUT_INSTALLING = """
import sys, workbook
workbook.set_up_environment = lambda extras: None
workbook.PYTHON = sys.executable
sys.exit(workbook.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("output", "expected_phrase"), INSTALLER_FAILURES.items(), ids=range(len(INSTALLER_FAILURES))
)
def test_installer_failure_is_echoed_and_explained(output, expected_phrase, capfd):
    with pytest.raises(SystemExit, match=expected_phrase) as raised:
        workbook.run_installer(sys.executable, "-X", "utf8", "-c", f"raise SystemExit({output!a})")
    assert ("internet" in str(raised.value)) == (expected_phrase == "internet")
    assert capfd.readouterr().err.split() == output.split()


def test_pth_file_is_ascii_and_resolves_to_the_root(tmp_path, monkeypatch):
    root = tmp_path / "My Class é Á"
    library_directory = "Lib" if os.name == "nt" else "lib/python3.11"
    site_packages = root / ".venv" / library_directory / "site-packages"
    site_packages.mkdir(parents=True)
    pth_path = site_packages / "_liftlab.pth"
    pth_path.write_text(str(root), encoding="utf-8")
    monkeypatch.setattr(workbook, "ROOT", root)
    monkeypatch.setattr(workbook, "VENV", root / ".venv")
    monkeypatch.setattr(sys, "path", list(sys.path))

    workbook.rewrite_pth_file()

    assert pth_path.read_bytes().isascii()
    site.addsitedir(str(site_packages))
    assert sys.path[-1] == str(root)


def test_launcher_runs_in_its_own_directory(tmp_path):
    launcher_name = "Start on Windows.bat" if os.name == "nt" else "Start on Mac.command"
    directory = tmp_path / "My Class é"
    directory.mkdir()
    launcher = shutil.copy(workbook.ROOT / launcher_name, directory)
    (directory / "workbook.py").write_text("open('started', 'w').close()")
    search_path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    environment = os.environ | {"PATH": search_path}
    subprocess.run([launcher], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, check=True)
    assert (directory / "started").exists()


def test_command_keeps_the_working_directory_and_its_exit_status(tmp_path):
    (tmp_path / "notes.txt").write_text("not a notebook")
    process = subprocess.run(
        [sys.executable, "-c", RUN_WITHOUT_INSTALLING, "show", "notes.txt"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(workbook.ROOT)},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert f"{tmp_path / 'notes.txt'} cannot be read as a notebook" in process.stderr


@pytest.mark.skipif(not os.environ.get("LIFTLAB_WHEELS"), reason="needs the internet")
@pytest.mark.parametrize("python_version", ["3.11", "3.15"])
@pytest.mark.parametrize(
    "platform",
    [
        "x86_64-pc-windows-msvc",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
        "x86_64-manylinux_2_28",
    ],
)
def test_every_package_has_a_wheel(platform, python_version):
    command = [workbook.ensure_uv(), "pip", "compile", "pyproject.toml"]
    command += workbook.WHEELS_ONLY_OPTIONS
    command += ["--python-platform", platform, "--python-version", python_version]
    process = subprocess.run(command, cwd=workbook.ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr
    assert "jupyterlab==" in process.stdout
    assert "voila==" in process.stdout
