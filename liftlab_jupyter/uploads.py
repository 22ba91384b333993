"""A Jupyter server extension that lets the no-code tool's Upload button accept large files.

An upload is one WebSocket message, and Jupyter silently drops any over 10 MiB. A file in
`jupyter_server_config.d` can only enable extensions, so this extension raises the limit.
"""

import os
from typing import Any

# Set if the limit was raised. Kernels inherit the server's environment, so the tool can read it.
LARGE_UPLOADS_VARIABLE = "LIFTLAB_LARGE_UPLOADS"
MAX_UPLOAD_MB = 100
_BYTES_PER_MB = 2**20


def allow_large_uploads(server: Any) -> None:
    """Accept any message that `server` can buffer, so that the tool can reject it with an error.

    A limit that the server's administrator has configured takes precedence.
    """
    settings = server.web_app.settings
    max_message_bytes = settings.setdefault("websocket_max_message_size", server.max_buffer_size)
    if max_message_bytes > MAX_UPLOAD_MB * _BYTES_PER_MB:
        os.environ[LARGE_UPLOADS_VARIABLE] = "1"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


_load_jupyter_server_extension = allow_large_uploads
