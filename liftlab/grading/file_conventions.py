"""The file names that several stages must agree on."""

FEEDBACK_DIRECTORY = "feedback"
# Marks a results directory. It holds the time of the run, which, unlike an mtime, survives a copy.
RUN_MARKER = ".run"

_NOTEBOOK_SUFFIXES = (".ipynb", ".ipynb.json", ".ipynb.txt")  # some browsers append a suffix


def is_notebook_name(name: str) -> bool:
    return name.lower().endswith(_NOTEBOOK_SUFFIXES)
