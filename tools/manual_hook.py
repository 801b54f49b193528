"""A hook for MkDocs, so that the same pages read well in the repository and as a site.

MkDocs knows only `docs`. Each file or folder outside it that a page links to therefore
becomes a page under `repository`, and MkDocs checks those links like any other.
Equations become MathML, which browsers draw with no script and no network.
"""

import html
import logging
import posixpath
import re
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).resolve().parents[1]
OUTSIDE = "repository/"
# These are checked even if no page links to them.
ROOT_PAGES = ["README.md", "CONTRIBUTING.md"]
PICTURES = {".gif", ".jpg", ".mp4", ".png", ".svg", ".webp"}
LANGUAGES = {".cff": "yaml", ".cl": "c", ".h": "c", ".hpp": "cpp", ".txt": "text"}

# Code comes first, so that what looks like a link within it is passed over.
CODE_OR_LINK = re.compile(
    r"^ *```.*?^ *```|`[^`]*`|\]\((?P<path>[^)#:\s]+)(?=[)#])", re.DOTALL | re.MULTILINE
)
EQUATION = re.compile(
    r'<(?P<tag>span|div) class="arithmatex">\\[(\[](?P<latex>.*?)\\[)\]]</(?P=tag)>',
    re.DOTALL,
)

# Under --strict, a warning of this logger fails the build.
log = logging.getLogger("mkdocs.hooks.manual")


def site_path(path: str) -> str:
    """Where the site has a path of the repository."""
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    is_kept = Path(path).suffix in {".md", *PICTURES}
    return OUTSIDE + path + ("" if is_kept else ".md")


def relink(markdown: str, path: str) -> tuple[str, list[str]]:
    """The page at `path` with the site's links, and their targets in the repository."""
    targets = []

    def replace(match: re.Match[str]) -> str:
        link = match["path"]
        # MkDocs refuses an absolute link itself.
        if link is None or link.startswith("/"):
            return match[0]
        target = posixpath.normpath(f"{Path(path).parent}/{link}")
        if target.startswith("../"):
            log.warning("%s: the link %s leaves the repository", path, link)
            return match[0]
        targets.append(target)
        return "](" + posixpath.relpath(site_path(target), Path(site_path(path)).parent)

    return CODE_OR_LINK.sub(replace, markdown), targets


def text_of(file: Path) -> str | None:
    try:
        return file.read_text(encoding="utf-8")
    except (IsADirectoryError, UnicodeDecodeError):
        return None


def page_for(path: str) -> str:
    """Markdown that shows a file or lists a folder, with links as in the repository."""
    file = ROOT / path
    if file.suffix == ".md":
        return file.read_text(encoding="utf-8")
    head = f"---\nsearch: {{exclude: true}}\n---\n# `{path}`\n\n"
    if file.is_dir():
        return head + "".join(
            f"- [`{entry.name}`]({file.name}/{entry.name})\n"
            if text_of(entry)
            else f"- `{entry.name}`\n"
            for entry in sorted(file.iterdir())
            if not entry.name.startswith((".", "__pycache__"))
        )
    language = LANGUAGES.get(file.suffix, file.suffix[1:] or "text")
    text = text_of(file) or "This file is empty, or is not text."
    return f"{head}````{language}\n{text}\n````\n"


def on_files(files: Any, config: Any) -> None:
    wanted = list(ROOT_PAGES)
    for page in files.documentation_pages():
        if not page.generated_by:
            markdown, targets = relink(page.content_string, f"docs/{page.src_uri}")
            page.content_string = markdown
            wanted += targets
    while wanted:
        path = wanted.pop()
        # A target that is left out here is reported by MkDocs as a broken link.
        if path.startswith("docs/") or not (ROOT / path).exists():
            continue
        if site_path(path) in files.src_uris:
            continue
        content: str | bytes
        if Path(path).suffix in PICTURES:
            content = (ROOT / path).read_bytes()
        else:
            content, targets = relink(page_for(path), path)
            wanted += targets
        files.append(
            File.generated(
                config,
                site_path(path),
                content=content,
                inclusion=InclusionLevel.NOT_IN_NAV,
            )
        )


def on_page_markdown(markdown: str, **_: Any) -> str:
    """In a table, GitHub needs `\\|` even within code, where MkDocs would print the `\\`."""

    def unescape(row: re.Match[str]) -> str:
        return re.sub("`[^`]*`", lambda code: code[0].replace(r"\|", "|"), row[0])

    return re.sub(r"^\|.*", unescape, markdown, flags=re.MULTILINE)


def on_page_content(content: str, page: Any, **_: Any) -> str:
    def to_mathml(match: re.Match[str]) -> str:
        latex = html.unescape(match["latex"]).strip()
        # Only with braces does the converter take the bold letters that Chromium needs. The
        # pages leave them out, since GitHub may read `}_` as the start of an emphasis.
        latex = re.sub(r"\\mathbf (\w)", r"\\mathbf{\1}", latex)
        mathml = convert(latex, display="block" if match["tag"] == "div" else "inline")
        # The converter passes a command that it does not know through as text.
        if "\\" in mathml:
            log.warning("%s: unknown command in %s", page.file.src_uri, latex)
        return f'<{match["tag"]} class="equation">{mathml}</{match["tag"]}>'

    return EQUATION.sub(to_mathml, content)
