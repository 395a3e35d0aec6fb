"""The Jinja environment. Its delimiters keep clear of LaTeX's braces."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError, pass_context

from quizgen import messages, translation
from quizgen.errors import InputError
from quizgen.files import remembered
from quizgen.render import answer_boxes, latex
from quizgen.render.hint_tags import HintTags
from quizgen.render.template_cache import template_cache
from quizgen.render.template_runtime import LeanEnvironment, remembered_call

SYNTAX: dict[str, Any] = {
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}


class Templates:
    """The templates in one language. A file in `folders` overrides quizgen's file of the same name."""

    def __init__(self, language: str, folders: tuple[Path, ...]) -> None:
        self.language, self.folders = language, folders
        self.translate = translation.translator(language, folders)
        self.environment: Any = LeanEnvironment(
            loader=FileSystemLoader([*reversed(folders), translation.TEMPLATES], encoding="utf-8-sig"),
            extensions=["jinja2.ext.i18n", "jinja2.ext.do", HintTags],
            undefined=StrictUndefined,
            autoescape=lambda name: ".html" in (name or "") or ".svg" in (name or "") or ".xml" in (name or ""),
            auto_reload=False,
            bytecode_cache=template_cache(),
            **SYNTAX,
        )
        self.environment.policies["ext.i18n.trimmed"] = True
        self.environment.globals |= {"gettext": self.translate, "remembered": remembered_call}
        # Compiled templates serve every language, and Jinja compiles in a constant's value unless a filter takes the context.
        self.environment.filters |= latex.FILTERS | {
            "say": pass_context(lambda _, value: self.say(value)),
            "translated": pass_context(lambda _, text: self.translate(text)),
            "plainly": pass_context(lambda _, value: messages.plain_text(value, self.translate)),
        }
        self.environment.globals |= latex.FUNCTIONS | answer_boxes.FOR_TEMPLATES | {"language": language}

    def say(self, value: object) -> str:
        """A message, a formula or plain text, as Markdown."""
        return messages.markdown(value, self.translate)

    def render(self, name: str, /, **values: object) -> str:
        with self._blaming(name):
            return str(self.environment.get_template(name).render(values))

    def encoded(self, name: str, /, **values: object) -> bytes:
        """A page as UTF-8. Joined as text, its font would first be widened to four bytes a character."""
        with self._blaming(name):
            return b"".join(map(str.encode, self.environment.get_template(name).generate(values)))

    def call(self, name: str, macro: str, *arguments: object) -> str:
        with self._blaming(name):
            template = self.environment.get_template(name)
            if not hasattr(template.module, macro):
                raise InputError(f"this must define the macro {macro}", template.filename)
            try:
                return str(getattr(template.module, macro)(*arguments))
            except Exception:
                self.environment.handle_exception()
                raise

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        """Report a failure with the name and line of the template in which it happened."""
        try:
            yield
        except InputError:
            raise
        except TemplateNotFound as error:
            raise InputError("there is no such template", str(error.name)) from None
        except TemplateSyntaxError as error:
            raise InputError(str(error.message), str(error.filename), f"line {error.lineno}") from None
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            place = (frames[-1].filename, f"line {frames[-1].lineno}") if frames else (name,)
            raise InputError(f"{type(error).__name__}: {error}", *place) from None


@remembered
def templates(language: str = "en", folders: tuple[Path, ...] = ()) -> Templates:
    return Templates(language, folders)
