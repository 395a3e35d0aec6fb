"""Jinja with less overhead on what a page does thousands of times: calls, imports and escaping."""

from collections.abc import MutableMapping
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

import markupsafe
from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro


class DirectCalls(Context):
    """Jinja searches everything that it calls for a wish to be given the context, which costs more than most calls.

    A macro's wish is known, and a function or method with no attributes has none.
    """

    def call(self, called: Any, /, *args: Any, _loop_vars: Any = None, _block_vars: Any = None, **kwargs: Any) -> Any:
        kind = type(called)
        if kind is Macro:
            return called(self.eval_ctx, *args, **kwargs)
        if (kind is MethodType or kind is FunctionType) and not called.__dict__:
            return called(*args, **kwargs)
        return super().call(called, *args, _loop_vars=_loop_vars, _block_vars=_block_vars, **kwargs)


def escape(value: object) -> markupsafe.Markup:
    """markupsafe's own would copy what is HTML already, such as a page's font."""
    return value if type(value) is markupsafe.Markup else markupsafe.escape(value)


class Compiler(CodeGenerator):
    """Its templates print with the `escape` above."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")


class LeanEnvironment(Environment):
    context_class = DirectCalls
    code_generator_class = Compiler

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A copy, as Jinja's chain of dicts is slow to go through. So globals must be set before a template is read."""
        return {**self.globals, **(d or {})}


@lru_cache(maxsize=1024)
def remembered_call(macro: Macro, *arguments: Any) -> str:
    """What a macro prints, for arguments that are values which cannot change. Variants then share the result."""
    return macro(*arguments)
