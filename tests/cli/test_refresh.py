import nbformat
import pytest

from liftlab.cli.refresh import refresh_notebook
from liftlab.validation.errors import InputError


def test_notebook_that_writes_to_stderr_is_not_modified(tmp_path):
    path = tmp_path / "lesson.ipynb"
    cell = nbformat.v4.new_code_cell("import warnings; warnings.warn('careful')")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    original_content = path.read_bytes()
    with pytest.raises(InputError, match="stderr"):
        refresh_notebook(path)
    assert path.read_bytes() == original_content
