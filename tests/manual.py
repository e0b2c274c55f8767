"""The manual's pages, for the tests that hold it to the product."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}


def blocks(text, language):
    """The contents of the text's code blocks in that language."""
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


def sections(page):
    """A page's text by heading. What comes before the first subheading is under the title."""
    title, _, text = PAGES[page].partition("\n")
    parts = [title.removeprefix("# "), *re.split(r"^##+ (.+)\n", text, flags=re.MULTILINE)]
    return dict(zip(parts[::2], parts[1::2], strict=True))
