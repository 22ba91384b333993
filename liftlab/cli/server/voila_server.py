"""Serve a directory of notebooks with Voila, on localhost only and with a token."""

import secrets
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

_TOKEN_BYTES = 24
_VOILA_SUBDIRECTORY_LENGTH = len("voila_12345678/")  # Voila keeps its connection files in one


def serve_notebooks(first_notebook: Path, port: int, open_browser: bool) -> None:
    """Serve the directory of `first_notebook` until Ctrl+C.

    That directory's parent must be private, because a file with the token is written there.
    """
    from traitlets.config import Config
    from voila.app import Voila

    from liftlab.cli.server.kernel import KERNEL_SPEC_MANAGER_CLASS, open_private_transport

    root_directory = first_notebook.parent
    token = secrets.token_hex(_TOKEN_BYTES)

    class LessonServer(Voila):
        # Called once the port is known. Voila's version opens a file list, without the token.
        def launch_browser(self) -> None:
            url = f"{self.connection_url}voila/render/{quote(first_notebook.name)}?token={token}"
            print(f"The lesson is at\n\n    {url}\n", flush=True)
            print("Leave this window open while you show it. To stop, press Ctrl+C.", flush=True)
            if open_browser:
                _open_in_browser(url, root_directory.parent / "open.html")

    settings: dict[str, Any] = {
        "Voila": {
            "root_dir": str(root_directory),
            "ip": "127.0.0.1",
            "port": port,
            "token": token,
            "open_browser": True,  # so that launch_browser is always called
            "log_level": "ERROR",
            "tornado_settings": {"allow_remote_access": False},
            "config_file_paths": [],  # ignore settings meant for the user's other dashboards
        },
        "VoilaConfiguration": {
            "file_allowlist": [],
            "kernel_spec_manager_class": KERNEL_SPEC_MANAGER_CLASS,
            "prelaunch_hook": _set_xsrf_cookie,
            "show_margins": True,
        },
    }
    with open_private_transport(_VOILA_SUBDIRECTORY_LENGTH) as (transport, connection_directory):
        settings["KernelManager"] = {"transport": transport}
        server = LessonServer(config=Config(settings), connection_dir_root=connection_directory)
        server.initialize([])
        server.start()


def _open_in_browser(url: str, redirect_path: Path) -> None:
    """Use a redirect file, as JupyterLab does: other users could read a token on a command line."""
    redirect_path.write_text(f'<meta http-equiv="refresh" content="0;url={url}">', "utf-8")
    Thread(target=webbrowser.open, args=[redirect_path.as_uri()], daemon=True).start()


def _set_xsrf_cookie(request: Any, **_: object) -> None:
    """Without this cookie, a page that closes is not authorized to shut down its kernel."""
    request.xsrf_token  # noqa: B018 (reading it sets the cookie)
