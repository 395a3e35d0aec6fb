"""quizgen's own templates, kept compiled in the user's cache folder. Compiling them is a third of a short command."""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from platformdirs import user_cache_path

from quizgen import translation

COMPILERS = ("templating.py", "hint_tags.py", "template_runtime.py")
"""The modules whose settings go into a compiled template, beside its source and Jinja's version."""


class TemplateCache(jinja2.FileSystemBytecodeCache):
    """An instructor's templates are never kept, as they may be secret. A folder that cannot be written only costs time."""

    def get_bucket(self, environment: jinja2.Environment, name: str, filename: str | None, source: str) -> Bucket:
        if filename and Path(filename).is_relative_to(translation.TEMPLATES):
            with suppress(OSError):
                return super().get_bucket(environment, name, filename, source)
        return Bucket(environment, "", "")

    def set_bucket(self, bucket: Bucket) -> None:
        if bucket.key:
            with suppress(OSError):
                Path(self.directory).mkdir(parents=True, exist_ok=True)
                super().set_bucket(bucket)


@cache
def template_cache() -> TemplateCache:
    settings = b"".join(Path(__file__).with_name(module).read_bytes() for module in COMPILERS)
    digest = sha256(jinja2.__version__.encode() + settings).hexdigest()[:12]
    return TemplateCache(str(user_cache_path("quizgen") / f"templates-{digest}"))
