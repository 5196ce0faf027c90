"""Reads the files of a tar archive as text, and splits that into sentences."""

import re
import tarfile
from collections.abc import Iterator


def texts(archive: tarfile.TarFile) -> Iterator[tuple[str, str]]:
    """The name and the text of each file."""
    for member in archive:
        if member.isfile() and (file := archive.extractfile(member)):
            yield member.name, file.read().decode(errors="replace")


def split(text: str, replacements: list[tuple[str, str]]) -> list[str]:
    """Replaces each pattern in turn, and splits. Stored labels are found by the pieces' digests."""
    for pattern, plain in replacements:
        text = re.sub(pattern, plain, text)
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [piece for line in paragraphs for piece in re.split(r"(?<=\.) (?=[A-Z`])", line)]
