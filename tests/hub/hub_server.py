"""A real JupyterHub on loopback, configured from docs/hub.md, with temporary user accounts."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

HUB_DOCS_PATH = Path(__file__).parents[2] / "docs" / "hub.md"


def wait_until(condition, timeout_seconds=400):
    """Poll `condition`, and return its first truthy result."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out after timeout_seconds={timeout_seconds}."
        time.sleep(1)
    return result


def find_processes(usernames):
    import psutil

    processes = psutil.process_iter(["username"])
    return [process for process in processes if process.info["username"] in usernames]


def find_runtime_directories(username):
    import pwd

    uid = pwd.getpwnam(username).pw_uid
    return [path for path in Path("/tmp").glob("jupyter-??????") if path.stat().st_uid == uid]


def _find_free_urls(count):
    # All the sockets are open at once, so that their ports differ.
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"http://127.0.0.1:{probe.getsockname()[1]}" for probe in probes]


def _remove_user(username):
    import psutil

    _, remaining_processes = psutil.wait_procs(find_processes([username]), timeout=10)
    for process in remaining_processes:
        process.kill()
    for directory in find_runtime_directories(username):
        shutil.rmtree(directory)
    subprocess.run(["userdel", "--force", username], check=True)


@contextmanager
def _create_users(user_count):
    """Yield the passwords by username, and the parent of the users' home directories."""
    with ExitStack() as cleanup:
        temporary_directory = tempfile.TemporaryDirectory(prefix="homes-with-a-long-path-")
        home_root = Path(cleanup.enter_context(temporary_directory))
        home_root.chmod(0o755)
        prefix = f"ll{secrets.token_hex(2)}"
        passwords = {f"{prefix}{index:02}": secrets.token_hex(12) for index in range(user_count)}
        for username in passwords:
            command = ["useradd", "--create-home", "--base-dir", home_root, username]
            subprocess.run(command, check=True)
            cleanup.callback(_remove_user, username)
            # World-readable, so that only the documented configuration can make files private.
            (home_root / username).chmod(0o755)
        lines = "".join(f"{username}:{password}\n" for username, password in passwords.items())
        subprocess.run(["chpasswd"], input=lines, text=True, check=True)
        yield passwords, home_root


def _write_config(directory, bin_directory, usernames):
    """Write the configuration in docs/hub.md, adapted to loopback, and return the hub's URL."""
    documented_config = re.search(r"```py\n(.*?)```", HUB_DOCS_PATH.read_text("utf-8"), re.S)[1]
    public_url, internal_url, proxy_url = _find_free_urls(3)
    (directory / "jupyterhub_config.py").write_text(
        documented_config.replace("/opt/hub/bin", str(bin_directory))
        + f"c.JupyterHub.bind_url = {public_url!r}\n"
        + f"c.JupyterHub.hub_bind_url = {internal_url!r}\n"
        + f"c.ConfigurableHTTPProxy.api_url = {proxy_url!r}\n"
        + f"c.Authenticator.allowed_users = {set(usernames)!r}\n"
        + "c.Spawner.args += ['--LabApp.expose_app_in_browser=True', '--LabApp.news_url=None',"
        + " '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',"
        + " '--LabApp.extension_manager=readonly']\n"
    )
    return public_url


@contextmanager
def start_hub(user_count, log_path):
    """Yield the hub's URL, the passwords by username, and the parent of the home directories."""
    with _create_users(user_count) as (passwords, home_root), log_path.open("wb") as log_file:
        bin_directory = Path(sys.executable).parent
        hub_url = _write_config(log_path.parent, bin_directory, passwords)
        hub = subprocess.Popen(
            [bin_directory / "jupyterhub"],
            cwd=log_path.parent,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
            stdout=log_file,
            stderr=log_file,
        )
        try:
            wait_until(lambda: hub.poll() is not None or b"is now running" in log_path.read_bytes())
            assert hub.poll() is None, log_path.read_text()
            yield hub_url, passwords, home_root
        finally:
            hub.terminate()
            hub.wait()
