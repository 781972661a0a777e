"""A notebook's cells as HTML that runs no script and refers to no other file."""

import json
import mimetypes
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
lazy from nbformat import NotebookNode

from regression_course.publish.notebook_io import has_tag
from regression_course.publish.render.assets import encode_data_url, encode_file
from regression_course.publish.render.markdown import (
    TAGS,
    highlight_code,
    render_markdown,
)
from regression_course.publish.render.stills import VEGA, VEGA_LITE, add_still
from regression_course.translation.prose import normalise_heading
lazy from regression_course.exercises.tasks import TASK_TYPE

IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/svg+xml"]
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {
    "*": {"align", "class", "id", "style"},
    "font": {"color"},
}
STYLES = {"background-color", "color", "float", "font-size", "font-style"}
STYLES |= {"font-weight", "height", "margin", "padding", "text-align", "width"}
# What a last line such as `plt.plot(...)` or `plt.title(...)` returns.
ARTIST_REPR = re.compile(r"\[?<(matplotlib|seaborn|Axes|BarContainer|Figure)|Text\(")
ANSI_ESCAPE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# From a link's target file and anchor to its URL. With None it becomes plain text.
type LinkResolver = Callable[[Path, str], str | None]


@dataclass
class Renderer:
    """Renders the cells of one notebook, and collects what it had to omit."""

    path: Path
    resolve_link: LinkResolver = lambda *_: None
    problems: list[str] = field(default_factory=list)
    dependencies: set[Path] = field(default_factory=set)  # read or looked for

    def render_cell(self, cell: NotebookNode, *, hide_plot_code: bool = False) -> str:
        if cell.cell_type == "markdown":
            return self._render_markdown(cell.source, cell.get("attachments", {}))
        if cell.cell_type == "raw":
            return _render_text(cell.source)
        is_plot = cell.outputs and all(map(_is_figure, _list_outputs(cell)))
        if hide_plot_code and is_plot and not has_tag(cell, "show-input"):
            return self.render_outputs(cell)
        return highlight_code(cell.source) + self.render_outputs(cell)

    def render_outputs(self, cell: NotebookNode) -> str:
        alt = str(cell.metadata.get("alt", ""))
        return "".join(self._render_output(out, alt) for out in _list_outputs(cell))

    def _render_output(self, output: NotebookNode, alt: str) -> str:
        if output.output_type == "stream":
            return _render_text(output.text)
        if output.output_type == "error":
            return _render_text(f"{output.ename}: {output.evalue}")
        if _is_figure(output):
            return self._render_figure(add_still(output), alt)
        data = output.data
        html = data.get("text/html", "")
        is_interactive = re.search(r"<(script|iframe|video|audio)", html)
        if 'class="dataframe"' in html or (html and not is_interactive):
            return self._sanitise_html(html, {})
        if html or any(
            kind.startswith("application/") for kind in data.keys() - {TASK_TYPE}
        ):
            self.problems.append("an output needs Jupyter: only its text is shown")
        if text := data.get("text/markdown") or data.get("text/latex"):
            return self._render_markdown(text, {})
        return _render_text(data.get("text/plain", ""))

    def _render_figure(self, output: NotebookNode, alt: str) -> str:
        data = output.data
        kind = next((kind for kind in IMAGE_TYPES if kind in data), None)
        if kind is None:
            self.problems.append("a Vega chart cannot be drawn offline")
            return ""
        source = f"data:{kind};base64,{data[kind]}"
        if kind == "image/svg+xml":
            source = encode_data_url(kind, data[kind].encode())
        metadata = output.metadata.get(kind, {})
        width = metadata.get("width")
        image = (
            f'<img src="{escape(source)}" '
            f'alt="{escape(str(metadata.get("alt", alt)))}"'
            + (f' style="--width: {width}"' if isinstance(width, int | float) else "")
            + ">"
        )
        if not (spec := data.get(VEGA) or data.get(VEGA_LITE)):
            return f"<figure>{image}</figure>"
        mode = "vega" if VEGA in data else "vega-lite"
        return (
            f'<figure class="explorer" data-mode="{mode}" '
            f'data-spec="{escape(json.dumps(spec))}">{image}</figure>'
        )

    def _render_markdown(self, source: str, attachments: dict[str, Any]) -> str:
        return self._sanitise_html(render_markdown(source), attachments)

    def _sanitise_html(self, html: str, attachments: dict[str, Any]) -> str:
        def rewrite_attribute(tag: str, attribute: str, value: str) -> str | None:
            if attribute == "href":
                return self._rewrite_link(value)
            if attribute == "id":
                return create_anchor(value)
            return (
                self._embed_image(value, attachments) if attribute == "src" else value
            )

        return nh3.clean(
            html,
            tags=TAGS,
            attributes=ATTRIBUTES,
            attribute_filter=rewrite_attribute,
            filter_style_properties=STYLES,
            url_schemes={"attachment", "data", "http", "https", "mailto"},
        )

    def _rewrite_link(self, url: str) -> str | None:
        if url.lower().startswith(("http:", "https:", "mailto:")):
            return url
        name, _, heading = map(unquote, url.partition("#"))
        target = Path(os.path.normpath(self.path.parent / name)) if name else self.path
        return self.resolve_link(target, create_anchor(heading) if heading else "")

    def _embed_image(self, url: str, attachments: dict[str, Any]) -> str | None:
        if url.startswith("data:image/"):
            return url
        name = unquote(url)
        if attached := attachments.get(name.removeprefix("attachment:")):
            media_type, content = next(iter(attached.items()))
            return f"data:{media_type};base64,{content}"
        if re.match(r"https?:|//", url):
            self.problems.append(f"the image {name} is on the web: save it as a file")
            return None
        is_image = (mimetypes.guess_file_type(name)[0] or "").startswith("image/")
        if is_image:
            self.dependencies.add(path := self.path.parent / name)
            if path.is_file():
                return encode_file(path)
        self.problems.append(f"the image {name} was not found")
        return None


def create_anchor(heading: str) -> str:
    """An id that a heading shares with its anchors in JupyterLab and on GitHub."""
    return "on-" + normalise_heading(heading)


def extract_text(html: str) -> str:
    return unescape(nh3.clean(html, tags=set()))


def _list_outputs(cell: NotebookNode) -> list[NotebookNode]:
    has_figure = any(map(_is_figure, cell.outputs))
    return [out for out in cell.outputs if not (has_figure and _is_artist_repr(out))]


def _is_figure(output: NotebookNode) -> bool:
    return any(
        kind in output.get("data", {}) for kind in [*IMAGE_TYPES, VEGA, VEGA_LITE]
    )


def _is_artist_repr(output: NotebookNode) -> bool:
    text = output.get("data", {}).get("text/plain", "")
    return not _is_figure(output) and bool(ARTIST_REPR.match(text))


def _render_text(text: str) -> str:
    plain = ANSI_ESCAPE.sub("", text).rstrip()
    is_narrow = all(len(line) <= 75 for line in plain.expandtabs().splitlines())
    kind = "output narrow" if is_narrow else "output"
    # A browser drops the line break that directly follows <pre>.
    return f'<pre class="{kind}">\n{escape(plain)}</pre>' if plain else ""
