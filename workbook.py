"""Set liftlab up in this directory, then open the workbook, run a command or check it.

    python workbook.py [DIRECTORY] [JupyterLab options]    open the lessons
    python workbook.py COMMAND ...                         run `liftlab COMMAND ...`
    python workbook.py test [pytest options]               run the tests
    python workbook.py lint                                check style, types and imports

It needs only Python 3.11+ and pip. What it installs goes in .uv and .venv, beside this file.
"""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

# This file uses only syntax that old Python versions can parse, so that they reach this check.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"liftlab needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.\n"
        "Install a newer one from https://www.python.org/downloads/ and run this again."
    )

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS_DIRECTORY = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS_DIRECTORY / ("python.exe" if os.name == "nt" else "python")
LINT_COMMANDS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
# Only liftlab knows its commands, so it decides whether the first argument is one or a directory.
CLI_SCRIPT = "import sys; from liftlab.cli import main; sys.exit(main(default_command='start'))"
# Never build from source: that needs a compiler, and an older release often has a wheel.
WHEELS_ONLY_OPTIONS = ("--only-binary", ":all:")
# The longest path, relative to ROOT and in characters, of a file that the lessons load.
MAX_RELATIVE_PATH_LENGTH = 135
PATH_TOO_LONG_MESSAGE = (
    "The path to this directory is too long. Move it somewhere shorter, such as "
    "C:\\liftlab, and start again from there."
)
# Patterns in the output of pip and uv. The first match wins: with no network, pip also reports
# that it found no matching distribution.
MESSAGES_BY_ERROR_PATTERN = {
    r"No module named pip": (
        "This Python has no pip. Run `python -m ensurepip` (on Debian or Ubuntu, "
        "`sudo apt install python3-pip`), and start again."
    ),
    r"(os error|WinError) 206|name too long|Long Path support": PATH_TOO_LONG_MESSAGE,
    r"No space left|not enough space|os error (28|112)\b": (
        "The disk is full. Free 2 GB, and start again."
    ),
    r"certificate.verify.failed|invalid peer certificate": (
        "The download's certificate is not trusted here. Sign in to the Wi-Fi or try another "
        "network, and start again."
    ),
    r"Failed to (fetch|download `)|error sending request|Retrying \(|timed out|network was dis": (
        "The packages could not be downloaded. Connect to the internet, and start again."
    ),
    r"no (usable )?wheels|No matching distribution": (
        "A package has no wheel (prebuilt version) for this Python on this processor. Install "
        "Python 3.13 from https://www.python.org/downloads/ instead, and start again. On "
        "Windows, choose the 64-bit installer, not 32-bit or ARM64, even on an ARM laptop."
    ),
    r"Permission denied|Access is denied|Read-only file system|os error (5|32)\b": (
        "A file here is locked or read-only. Close any open workbook, or move this directory to "
        "one of your own, and start again."
    ),
}


def explain_installer_failure(output: str) -> str:
    """Return the message for an installer that failed with `output` on stderr."""
    explanation = "The reason is above. Start again to continue."
    for pattern, message in MESSAGES_BY_ERROR_PATTERN.items():
        if re.search(pattern, output, re.IGNORECASE):
            explanation = message
            break
    return f"\nThe set-up stopped. {explanation}\nSee also Troubleshooting in docs/install.md."


def run_installer(*command: str | Path) -> None:
    """Run `command` and stream its stderr. Exit with an explanation if it fails."""
    output = b""
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as installer:
        for line in installer.stderr or ():
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()
            output += line
    if installer.returncode:
        # uv wraps its lines, sometimes in the middle of a pattern.
        unwrapped_output = " ".join(output.decode("ascii", "ignore").split())
        sys.exit(explain_installer_failure(unwrapped_output))


def supports_long_paths() -> bool:
    """Return whether the longest installed path is within the operating system's limit.

    Windows allows 260 characters by default. uv can write longer paths, which Python cannot import.
    """
    probe_path = ROOT / ("x" * MAX_RELATIVE_PATH_LENGTH)
    try:
        probe_path.touch()
        probe_path.unlink()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)  # the installer reports any other error
    return True


def rewrite_pth_file() -> None:
    """Rewrite the editable install's .pth file as a relative path, which is ASCII.

    It is written in UTF-8, but Python 3.11 on Windows reads it in the local code page. An é in
    the path then makes liftlab unimportable, and an Á stops Python from starting.
    """
    site_packages = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    for pth_path in VENV.glob(f"{site_packages}/*liftlab.pth"):
        pth_path.write_text(os.path.relpath(ROOT, pth_path.parent) + "\n", encoding="ascii")


def ensure_uv() -> Path:
    """Return the path of uv, installing it if needed. It is many times faster than pip."""
    uv_directory = ROOT / ".uv"
    executable_pattern = "*/uv.exe" if os.name == "nt" else "bin/uv"
    if not list(uv_directory.glob(executable_pattern)):
        # The Microsoft Store's Python enables --user, which pip rejects together with --target.
        options = ["--quiet", "--no-user", "--upgrade", "--disable-pip-version-check"]
        pip_install = [sys.executable, "-m", "pip", "install", *options, *WHEELS_ONLY_OPTIONS]
        run_installer(*pip_install, "--target", uv_directory, "uv")
    return next(uv_directory.glob(executable_pattern))


def set_up_environment(extras: str) -> None:
    """Install liftlab with `extras`, such as "[test]", unless that install is up to date."""
    expected_hash = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    hash_path = VENV / f"liftlab{extras}.installed"
    # A virtual environment stops working when its base interpreter is removed.
    is_usable = PYTHON.exists() and subprocess.call([PYTHON, "-c", ""]) == 0
    if is_usable and hash_path.exists() and hash_path.read_text(encoding="utf-8") == expected_hash:
        return
    if not supports_long_paths():
        sys.exit(PATH_TOO_LONG_MESSAGE)
    print("Setting up liftlab. This takes a minute or two, and only happens once.", flush=True)
    # If the first set-up never finished, there may be no wheels for the interpreter that it used.
    unfinished_marker = VENV / "liftlab.unfinished"
    if not is_usable or unfinished_marker.exists():
        options = ["--quiet", "--clear", "--relocatable", "--python", sys.executable]
        run_installer(ensure_uv(), "venv", *options, VENV)
        unfinished_marker.touch()
    install_packages(extras)
    unfinished_marker.unlink(missing_ok=True)
    hash_path.write_text(expected_hash, encoding="utf-8")


def install_packages(extras: str) -> None:
    command: list[str | Path] = [ensure_uv(), "pip", "install", "--python", PYTHON]
    command += WHEELS_ONLY_OPTIONS
    if os.name == "nt":
        command += ["--link-mode", "copy"]  # OneDrive rejects hard links
    extra_options = [f"--extra={name}" for name in re.findall(r"\w+", extras)]
    run_installer(*command, "--compile-bytecode", "-r", "pyproject.toml", *extra_options)
    # A separate step, because compiling starts Python, which can fail until rewrite_pth_file runs.
    run_installer(*command, "--no-deps", "-e", ".")
    rewrite_pth_file()


def exec_python(*arguments: str) -> int:
    """Replace this process with the environment's Python, so that only that handles Ctrl+C."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process, so this one ignores Ctrl+C and waits.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def run_tests(pytest_arguments: list[str]) -> int:
    set_up_environment("[test]")
    os.chdir(ROOT)
    # pytest-xdist sends ROOT to its workers in UTF-8, whatever the Windows code page is.
    os.environ["PYTHONIOENCODING"] = "utf-8"
    return exec_python("-m", "pytest", "-n", "auto", "--maxprocesses", "4", *pytest_arguments)


def run_linters() -> int:
    """Run every linter, even after one fails. Return 1 if any failed."""
    set_up_environment("[test,lint]")
    exit_statuses = [
        subprocess.call([SCRIPTS_DIRECTORY / program, *arguments], cwd=ROOT)
        for program, *arguments in LINT_COMMANDS
    ]
    return 1 if any(exit_statuses) else 0


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else None
    if command in ("-h", "--help"):
        print(__doc__, flush=True)
        return exec_python("-P", "-m", "liftlab", "--help") if PYTHON.exists() else 0
    os.environ["PATH"] = os.pathsep.join([str(SCRIPTS_DIRECTORY), *os.get_exec_path()])
    if command == "test":
        return run_tests(arguments[1:])
    if command == "lint":
        return run_linters()
    set_up_environment("")
    # -P keeps a student's own random.py or liftlab directory from shadowing the real module.
    return exec_python("-P", "-c", CLI_SCRIPT, *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to continue.")
