"""Finds the sentences in the comments and descriptions of public npm packages."""

import re
import subprocess
import tarfile
from pathlib import Path

from archived_text import split, texts

PROSE_FILES = (".ts", ".js", ".json", ".md", ".sol", ".proto")
# In order: what joins or wraps lines in source code, and what stands in its place.
UNWRAPPING = [
    (r'"\s*\+\s*"', ""),
    (r"\\n", "\n"),
    (r"\\(['\"])", r"\1"),
    (r"(?m)^[ \t]*(/\*+|\*+/?|///?)[ \t]?", ""),
    (r"\w*SRS_\w+: \[(\*\* ?)?|(\*\*)?\] ?\*/|\*/|</?p>", "\n\n"),
    (r'(?m)"?(details|description)"?: "|",?$', "\n\n"),
    (r"</?code>", "`"),
    (r"\{@link(?:code)? ([^}]*)\}", r"`\1`"),
    (r"\[([^]\n]*)\]\([^)\s]*\)", r"\1"),
]


def fetch(package: str, folder: Path) -> Path:
    """The archive of `name@version`, downloaded once."""
    archive = folder / (package.lstrip("@").replace("/", "-").replace("@", "-") + ".tgz")
    if not archive.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    return archive


def sentences(archive: Path) -> set[str]:
    with tarfile.open(archive) as files:
        sources = (text for name, text in texts(files) if name.endswith(PROSE_FILES))
        return {sentence for source in sources for sentence in prose(source)}


def prose(source: str) -> list[str]:
    pieces = split(source, UNWRAPPING)
    return [piece for piece in pieces if re.fullmatch(r"[A-Z`][^{}@|]{30,360}\.", piece)]
