"""The upload limit of a Jupyter server that has only the configuration that liftlab installs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from liftlab_jupyter.uploads import LARGE_UPLOADS_VARIABLE

PRINT_SERVER_LIMIT = """
import os, sys
from jupyter_server.serverapp import ServerApp
server = ServerApp.instance()
server.initialize(["--allow-root", *sys.argv[1:]], new_httpserver=False)
limit = server.web_app.settings.get("websocket_max_message_size")
print(limit, "LIFTLAB_LARGE_UPLOADS" in os.environ)
"""
CUSTOM_LIMIT_OPTION = "--ServerApp.tornado_settings={'websocket_max_message_size': 20000000}"
DIRECTORY_VARIABLES = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], f"{512 * 2**20} True"), ([CUSTOM_LIMIT_OPTION], "20000000 False")],
)
def test_upload_limit_is_raised_unless_one_is_configured(tmp_path, options, expected):
    config_directory = tmp_path / "jupyter_server_config.d"
    config_directory.mkdir()
    shutil.copy(Path(__file__).parents[2] / "jupyter-config" / "liftlab.json", config_directory)
    environment = os.environ | dict.fromkeys(DIRECTORY_VARIABLES, str(tmp_path))
    environment.pop(LARGE_UPLOADS_VARIABLE, None)
    command = [sys.executable, "-c", PRINT_SERVER_LIMIT, *options]
    output = subprocess.check_output(command, env=environment, text=True)
    assert output.strip() == expected
