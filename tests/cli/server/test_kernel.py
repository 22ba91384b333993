"""The kernel transport of `start` and `show`, on local servers that these tests launch."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from websocket import create_connection

from liftlab.cli.server.kernel import open_private_transport

pytestmark = pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="no Unix sockets")

TIMEOUT_SECONDS = 60
DIRECTORY_VARIABLES = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "TMPDIR")
SAVE_CONNECTION_INFO = """
import ipykernel, pathlib
pathlib.Path("connection.json").write_text(ipykernel.get_connection_info())
"""


def open_url(url, data=None):
    return build_opener(ProxyHandler({})).open(url, data, TIMEOUT_SECONDS)


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def run_server(working_directory, *arguments):
    """Yield the server's URL. Its Jupyter directories and TMPDIR are too long for a socket."""
    long_directory = working_directory / ("é" * 50)
    long_directory.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "liftlab", *arguments, "--no-browser", f"--port={find_free_port()}"],
        cwd=working_directory,
        env=os.environ | dict.fromkeys(DIRECTORY_VARIABLES, str(long_directory)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            startup_lines = takewhile(lambda line: "Leave this window" not in line, server.stdout)
            yield re.search(r"http://127\.0\.0\.1:\S+token=\w+", "".join(startup_lines))[0]
        finally:
            server.terminate()
            server.communicate()


def execute_in_new_kernel(server_url, code):
    host = server_url.split("/")[2]
    query = server_url.partition("?")[2]
    kernel_id = json.load(open_url(f"http://{host}/api/kernels?{query}", b"{}"))["id"]
    websocket = create_connection(
        f"ws://{host}/api/kernels/{kernel_id}/channels?{query}",
        TIMEOUT_SECONDS,
        http_no_proxy=["*"],
    )
    request = {
        "header": {"msg_id": "1", "msg_type": "execute_request", "version": "5.3"},
        "parent_header": {},
        "metadata": {},
        "channel": "shell",
        "content": {"code": code, "silent": False},
    }
    websocket.send(json.dumps(request))
    while json.loads(websocket.recv())["msg_type"] != "execute_reply":
        pass
    websocket.close()


def assert_private_socket(connection_path):
    """Assert that the kernel's output goes to a socket in a private directory, and return it."""
    connection = json.loads(connection_path.read_bytes())
    assert connection["transport"] == "ipc"
    socket_path = Path(f"{connection['ip']}-{connection['iopub_port']}")
    assert socket_path.is_socket()
    assert socket_path.parent.stat().st_mode & 0o077 == 0
    return socket_path


def test_start_uses_private_sockets_and_removes_them(tmp_path):
    with run_server(tmp_path, "start", "work") as url:
        execute_in_new_kernel(url, SAVE_CONNECTION_INFO)
        socket_path = assert_private_socket(tmp_path / "connection.json")
    assert not socket_path.parent.exists()


def test_show_uses_private_sockets(tmp_path):
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SAVE_CONNECTION_INFO)])
    nbformat.write(lesson, tmp_path / "lesson.ipynb")
    with run_server(tmp_path, "show", "lesson.ipynb") as url:
        open_url(url).read()
        assert_private_socket(tmp_path / "connection.json")


def test_transport_falls_back_to_tcp_with_a_warning(monkeypatch, capsys):
    def raise_permission_error(*_):
        raise PermissionError

    monkeypatch.setattr(socket.socket, "bind", raise_permission_error)
    with open_private_transport() as (transport, _):
        assert transport == "tcp"
    assert "can listen" in capsys.readouterr().err
