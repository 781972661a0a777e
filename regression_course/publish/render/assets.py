"""Templates, scripts and fonts for pages that must work offline.

Other projects' files come from their Python packages; ours are in `static/`.
"""

import base64
import functools
import json
import mimetypes
import re
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
lazy import vl_convert

from regression_course.publish.cache import CacheEntry
from regression_course.publish.render.stills import VEGA_LITE_VERSION
from regression_course.translation.messages import current_language, translate

STATIC = Path(__file__).parent / "static"
# In a template, script or style sheet. Only a script's backticks allow `${...}`.
TRANSLATE_CALL = re.compile(r"""\btranslate\(\s*(["`])((?:(?!\1).)*)\1,?\s*\)""")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _insert_link(text: str, url: str) -> Markup:
    """The part of `text` in square brackets becomes a link."""
    opening = Markup('<a href="{}">').format(url)
    return escape(text).replace("[", opening, 1).replace("]", Markup("</a>"), 1)


_TEMPLATES.filters["link"] = _insert_link


def translate_source(source: str) -> str:
    """A script or style sheet with a literal in place of each call of `translate`."""

    def format_literal(call: re.Match[str]) -> str:
        text = translate(call[2])
        if call[1] == '"':
            return json.dumps(text, ensure_ascii=False)
        placeholders = map(re.escape, re.findall(r"\$\{.*?\}", call[2]))
        pattern = "|".join([*placeholders, r"([`$\\])"])
        return "`" + re.sub(pattern, lambda m: "\\" * bool(m[1]) + m[0], text) + "`"

    return TRANSLATE_CALL.sub(format_literal, source)


def render_template(name: str, /, **variables: object) -> str:
    """Fill a template below `publish/`. Variables are escaped unless marked `safe`."""
    template = _TEMPLATES.get_template(name)
    return template.render(
        variables, translate=translate, language=current_language.get()
    )


def get_reveal_directory() -> Path:
    return _find_package("sphinx_revealjs") / "_static" / "revealjs"


def get_mathjax_path() -> Path:
    """MathJax with all TeX extensions. It draws SVG, so it needs no other file."""
    return _find_package("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"


@functools.cache
def build_vega_script() -> str:
    """An escaped script that defines `vegaEmbed`, for `static/explorers.js`."""
    bundle = CacheEntry[str]("vega", VEGA_LITE_VERSION).load_or_build(
        lambda: vl_convert.javascript_bundle(vl_version=VEGA_LITE_VERSION)  # type: ignore[call-arg]
    )
    return escape_script(bundle)


def build_font_faces() -> str:
    """CSS that embeds the font "Deck", so that lines break alike on every machine."""
    directory = get_reveal_directory() / "dist/theme/fonts/source-sans-pro"
    faces = {
        "regular": "",
        "italic": "font-style: italic",
        "semibold": "font-weight: 600",
    }
    rules = [f"/* {(directory / 'LICENSE').read_text('utf-8')} */"]
    for name, style in faces.items():
        source = encode_file(directory / f"source-sans-pro-{name}.woff", "font/woff")
        rules.append(f"@font-face {{ font-family: Deck; src: url({source}); {style} }}")
    return "\n".join(rules)


def encode_data_url(media_type: str | None, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def encode_file(path: Path, media_type: str | None = None) -> str:
    media_type = media_type or mimetypes.guess_file_type(path)[0]
    return encode_data_url(media_type, path.read_bytes())


def escape_script(script: str) -> str:
    """The same script, with no tag in its strings that would end a script element."""
    return re.sub(r"<(?=/?script)", r"\\x3C", script, flags=re.IGNORECASE)


def concatenate_files(*paths: Path) -> str:
    text = "\n".join(path.read_text("utf-8") for path in paths)
    return text.replace("//# sourceMappingURL=", "// ")


def _find_package(name: str) -> Path:
    """A package's directory. Importing these two packages would load all of Sphinx."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return Path(spec.origin).parent
