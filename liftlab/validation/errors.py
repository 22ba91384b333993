"""The exception for bad input, which is the only one that front ends catch."""

from collections.abc import Sequence


class InputError(ValueError):
    """An argument, a file or a typed value cannot be used as given.

    `str(error)` is `message` followed by `hint`. Each parameter is also an attribute.

    Parameters
    ----------
    message : str
        What is wrong, with the parameter and its value. Every front end shows it.
    hint : str, optional
        How to correct the call in Python.
    error_code : str, optional
        The kind of error, such as "sheet" or "overwrite". A front end whose users write no
        Python looks up its own hint by this code.
    choices : sequence, optional
        The values that would resolve the error, where they are known.

    Examples
    --------
    >>> try:
    ...     ll.GainCurve.from_scores([1, 0], [0.9, None])
    ... except ll.InputError as error:
    ...     "missing" in error.message
    True
    """

    def __init__(
        self, message: str, *, hint: str = "", error_code: str = "", choices: Sequence[object] = ()
    ) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message = message
        self.hint = hint
        self.error_code = error_code
        self.choices = choices
