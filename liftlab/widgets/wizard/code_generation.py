"""Build the Python script that reproduces a wizard session."""

from html import escape

from liftlab.tables import NO_MATHJAX_CLASSES


class Expression(str):
    """Python source code. As an argument to `format_call`, it is inserted without quotes."""

    def __repr__(self) -> str:
        return str(self)


def format_call(function_name: str, *args: object, **kwargs: object) -> Expression:
    """Format a function call, omitting keyword arguments that are None."""
    formatted = [repr(value) for value in args]
    formatted += [f"{name}={value!r}" for name, value in kwargs.items() if value is not None]
    return Expression(f"{function_name}({', '.join(formatted)})")


def format_column(variable_name: str, column_name: str) -> Expression:
    return Expression(f"{variable_name}[{column_name!r}]")


def format_list_assignment(variable_name: str, items: list[str]) -> list[str]:
    """Return the lines that assign `items` to `variable_name`, with one item on each line."""
    return [f"{variable_name} = [", *(f"    {item!r}," for item in items), "]"]


def format_script_html(lines: list[str]) -> str:
    css = "line-height:1.4;padding:8px;white-space:pre-wrap;background:#8881;user-select:all"
    script = "\n".join(lines)
    return f'<pre class="{NO_MATHJAX_CLASSES}" style="{css}">{escape(script)}</pre>'
