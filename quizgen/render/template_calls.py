"""Calls made in templates, of which a page has thousands."""

from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

from jinja2.runtime import Context, Macro


class DirectCalls(Context):
    """Jinja searches everything that it calls for a wish to be given the context, which costs more than most calls.

    A macro's wish is known, and a plain function or method has none.
    """

    def call(self, called: Any, /, *args: Any, _loop_vars: Any = None, _block_vars: Any = None, **kwargs: Any) -> Any:
        kind = type(called)
        if kind is Macro:
            return called(self.eval_ctx, *args, **kwargs)
        if (kind is MethodType or kind is FunctionType) and not called.__dict__:
            return called(*args, **kwargs)
        return super().call(called, *args, _loop_vars=_loop_vars, _block_vars=_block_vars, **kwargs)


@lru_cache(maxsize=1024)
def remembered_call(macro: Macro, *arguments: Any) -> str:
    """What a macro prints, for arguments that are values which cannot change. Variants then share the result."""
    return macro(*arguments)
