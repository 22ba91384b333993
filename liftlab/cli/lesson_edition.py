"""A lesson's edition: the hash in its metadata that shows whether a student's copy is outdated."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

INSTALL_CELL_ID = "install-liftlab"
_EDITION_LENGTH = 12  # hexadecimal digits


def compute_edition(notebook: Mapping[str, Any]) -> str:
    """Hash the notebook's Markdown and code, excluding outputs and the install cell."""
    cells = [cell for cell in notebook["cells"] if cell.get("id") != INSTALL_CELL_ID]
    sources = [[cell["cell_type"], "".join(cell["source"])] for cell in cells]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:_EDITION_LENGTH]


def read_edition(notebook_path: Path) -> object:
    """Return the edition stored in the notebook, or None. A student's edits do not change it."""
    metadata = json.loads(notebook_path.read_bytes())["metadata"]
    return metadata.get("liftlab", {}).get("edition")
