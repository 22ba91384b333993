"""Kernel set-up: run on liftlab's own Python, over sockets that other users cannot open."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from ipykernel.kernelspec import RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_core.paths import jupyter_runtime_dir

_FALLBACK_DIRECTORIES = ("/tmp", "/dev/shm")
_SOCKET_NAME_LENGTH = 49  # "kernel-", a UUID and "-ipc-N"


class CurrentPythonKernelSpecManager(KernelSpecManager):
    """Resolves `python3` to `sys.executable`, even if another installed kernel has that name."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() == "python3":
            return KernelSpec(resource_dir=RESOURCES, **get_kernel_dict())
        return super().get_kernel_spec(kernel_name)


# The import path, as Jupyter's configuration takes it.
KERNEL_SPEC_MANAGER_CLASS = f"{__name__}.{CurrentPythonKernelSpecManager.__name__}"


@contextmanager
def open_private_transport(subdirectory_length: int = 0) -> Iterator[tuple[str, str]]:
    """Yield the kernel transport, "ipc" or "tcp", and a private directory for connection files.

    Any user of a machine can connect to its TCP ports, but not to a Unix socket in a private
    directory. `subdirectory_length` is what the server's own subdirectory adds to a socket's path.
    """
    parent_directory = _find_socket_directory(subdirectory_length + _SOCKET_NAME_LENGTH)
    transport = "ipc" if parent_directory else "tcp"
    with TemporaryDirectory(dir=parent_directory, ignore_cleanup_errors=True) as directory:
        yield transport, directory


def _find_socket_directory(name_length: int) -> str | None:
    if not hasattr(socket, "AF_UNIX"):
        return None
    # Jupyter's runtime directory comes first, as nothing clears it while a server runs for days.
    for directory in (jupyter_runtime_dir(), gettempdir(), *_FALLBACK_DIRECTORIES):
        if _can_bind_socket(directory, name_length):
            return directory
    print(
        "No directory here can hold a socket, so other users of this computer can listen to "
        "your notebooks. Set TMPDIR to a directory on a local disk, with a short path.",
        file=sys.stderr,
    )
    return None


def _can_bind_socket(parent_directory: str, name_length: int) -> bool:
    """A socket's path is limited to about 100 bytes, and some network drives allow no sockets."""
    try:
        with (
            TemporaryDirectory(dir=parent_directory) as directory,
            socket.socket(socket.AF_UNIX) as probe,
        ):
            probe.bind(str(Path(directory, "x" * name_length)))
    except OSError:
        return False
    return True
