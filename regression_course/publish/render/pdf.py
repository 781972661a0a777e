"""Rendered cells as an A4 PDF."""

import io
import re

from playwright.sync_api import Browser
from pypdf import PdfReader

from regression_course.publish.render import assets

# A browser may break a line between a formula and its punctuation mark.
FORMULA_WITH_PUNCTUATION = re.compile(r'\(?<span class="math">[^<]*</span>[.,:;?!)]+')
TEXT_WIDTH = 642  # pixels between the page margins of print.css
# One table that is too wide would be cut off, and make Chromium shrink every page.
SHRINK_WIDE_TABLES = """[...document.querySelectorAll("table")]
  .map((table) => [table, table.parentElement.clientWidth / table.offsetWidth])
  .forEach(([table, scale]) => { if (scale < 1) table.style.zoom = 0.97 * scale; })"""


def print_pdf(browser: Browser, title: str, body: str) -> bytes:
    """Print the HTML `body` with its formulas typeset and its headings as bookmarks."""
    styles = assets.concatenate_files(
        assets.STATIC / "content.css", assets.STATIC / "print.css"
    )
    html = assets.render_template(
        "render/static/print.html",
        title=title,
        body=FORMULA_WITH_PUNCTUATION.sub(r'<span class="nowrap">\g<0></span>', body),
        styles=styles + assets.build_font_faces(),
    )
    with browser.new_page(offline=True) as page:
        page.set_viewport_size({"width": TEXT_WIDTH, "height": 1000})
        page.emulate_media(media="print")
        page.set_default_timeout(0)
        page.set_content(html)
        if page.locator(".math").count():
            page.add_script_tag(path=assets.STATIC / "formulas.js")
            page.add_script_tag(path=assets.get_mathjax_path())
            page.evaluate("typesetFormulas()")
        page.evaluate("document.fonts.ready")
        page.evaluate(SHRINK_WIDE_TABLES)
        return page.pdf(
            prefer_css_page_size=True, print_background=True, tagged=True, outline=True
        )


def read_page_numbers(pdf: bytes) -> dict[str, int]:
    """The page, counted from 1, of each id that a link in the document leads to."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): (reader.get_destination_page_number(destination) or 0)
        + 1
        for name, destination in reader.named_destinations.items()
    }
