"""Extracts the code that students get from a homework file: `draw` and its dependencies."""

import ast
import symtable
import sys
from typing import NamedTuple

from liftlab.validation.errors import InputError

_AVAILABLE_PACKAGES = {"liftlab", "numpy", "pandas", "scipy", "sklearn", *sys.stdlib_module_names}
_FILE_READING_FUNCTIONS = ("open", "load", "loadtxt", "genfromtxt")  # and any read_…


class _Dependencies(NamedTuple):
    statements: list[ast.stmt]  # in the file's order
    names: set[str]


def extract_generator_source(source: str) -> str:
    """Return `draw` and its dependencies, without comments or docstrings.

    Raises `InputError` if that would expose a key's code, or would not run on a student's machine.
    """
    statements = [
        single_statement
        for statement in ast.parse(source).body
        for single_statement in _split_imports(statement)
    ]
    generator = _find_dependencies(statements, "draw")
    questions = _find_dependencies(statements, "QUESTIONS")
    for statement in generator.statements:
        defined_names = _find_defined_names(statement)
        names_text = " and ".join(sorted(defined_names))
        if statement in questions.statements and not _is_import_or_constant(statement):
            raise InputError(
                f"Line {statement.lineno}: both draw and the questions use {names_text}, and "
                "students get all that draw uses.",
                hint="Give draw its own, or have it return what the questions need.",
            )
        if not defined_names <= generator.names:
            raise InputError(
                f"Line {statement.lineno} sets {names_text}, and draw needs only some of them.",
                hint="Students get all that draw uses, so set each on a line of its own.",
            )
        for node in ast.walk(statement):
            _check_portable(node)
    for statement in generator.statements:
        _remove_docstrings(statement)
    return "\n".join(map(ast.unparse, generator.statements))


def _split_imports(statement: ast.stmt) -> list[ast.stmt]:
    """Split `import a, b` into one statement for each name. Other statements are unchanged."""
    imports: list[ast.stmt]
    if isinstance(statement, ast.Import):
        imports = [ast.Import([alias]) for alias in statement.names]
    elif isinstance(statement, ast.ImportFrom):
        imports = [
            ast.ImportFrom(statement.module, [alias], statement.level) for alias in statement.names
        ]
    else:
        return [statement]
    return [ast.copy_location(single_import, statement) for single_import in imports]


def _find_dependencies(statements: list[ast.stmt], root_name: str) -> _Dependencies:
    """Find the statements and global names that `root_name` depends on, transitively."""
    defined_names = {statement: _find_defined_names(statement) for statement in statements}
    needed_names = {root_name}
    needed_statements: set[ast.stmt] = set()
    while True:
        new_statements = [
            statement
            for statement in statements
            if statement not in needed_statements and defined_names[statement] & needed_names
        ]
        if not new_statements:
            return _Dependencies(sorted(needed_statements, key=statements.index), needed_names)
        needed_statements.update(new_statements)
        for statement in new_statements:
            needed_names |= _find_referenced_globals(_build_symbol_table(statement))


def _build_symbol_table(statement: ast.stmt) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(statement), "<homework>", "exec")


def _find_defined_names(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if not isinstance(
        statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Import | ast.ImportFrom
    ):
        return set()
    bound_names = {
        symbol.get_name()
        for symbol in _build_symbol_table(statement).get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }
    return bound_names - _find_comprehension_variables(statement)


def _find_comprehension_variables(statement: ast.stmt) -> set[str]:
    targets = [node.target for node in ast.walk(statement) if isinstance(node, ast.comprehension)]
    return {
        node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)
    }


def _find_referenced_globals(table: symtable.SymbolTable) -> set[str]:
    """Locals are excluded: a variable inside `draw` may share its name with a key's helper."""
    names = {
        symbol.get_name()
        for symbol in table.get_symbols()
        if symbol.is_global() and symbol.is_referenced()
    }
    for child_table in table.get_children():
        names |= _find_referenced_globals(child_table)
    return names


def _is_import_or_constant(statement: ast.stmt) -> bool:
    """Check for an import or a single literal, such as a price. Sharing these exposes no key."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _check_portable(node: ast.AST) -> None:
    """Reject an import or a file that a student's machine may not have."""
    match node:
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module)):
            if module.partition(".")[0] not in _AVAILABLE_PACKAGES:
                raise InputError(
                    f"Line {node.lineno}: draw needs {module}, which students may not have.",
                    hint="Copy what it needs into this file.",
                )
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function)):
            if function in _FILE_READING_FUNCTIONS or function.startswith("read_"):
                raise InputError(
                    f"Line {node.lineno}: draw needs a file, which students will not have.",
                    hint='Name it as DATA = "customers.csv", and it goes into their notebook.',
                )


def _remove_docstrings(statement: ast.stmt) -> None:
    """Remove every bare literal from `statement`, in place."""
    for node in ast.walk(statement):
        for field_name in "body", "orelse", "finalbody":
            block = getattr(node, field_name, None)
            if block and isinstance(block, list):
                remaining = [child for child in block if not _is_bare_literal(child)]
                setattr(node, field_name, remaining or [ast.Pass()])


def _is_bare_literal(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    return isinstance(statement.value, ast.Constant | ast.JoinedStr)
