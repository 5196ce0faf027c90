"""Times `cargo reqwalk list` on a document of each format, at two sizes.

Usage: python benchmarks/documents.py [COMMAND]. All requirements have one sentence, which is in the
lock, so that the time is that of the format's reader and not of the language model.
"""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

SIZES = (2_000, 20_000)
RUNS = 5
TEXT = "The kiln MUST keep a log of each firing."
# For each file, its start, the text of requirement number {n}, and its end.
FORMATS = {
    "markdown.md": ("", "## K-{n}: Log\n\n{text}\n\n", ""),
    "tracey.md": ("", "r[kiln.log{n}]\n{text}\n\n", ""),
    "rfc.txt": ("Request for Comments: 9999\n\n", "1.{n}.  Log\n\n   It is kept.  {text}\n\n", ""),
    "needs.rst": ("", ".. req:: Log\n   :id: K_{n}\n\n   {text}\n\n", ""),
    "items.adoc": ("", '[.specitem,oft-sid="req~log{n}~1"]\n--\n{text}\n--\n\n', ""),
    "objects.trlc": ("package kiln\n", "Req Log{n} {{ text = '''{text}''' }}\n", ""),
    "list.yaml": ("requirements:\n", "- id: K-{n}\n  text: {text}\n", ""),
    "word.docx": ("<document><body>", "<p><r><t>K-{n}: {text}</t></r></p>", "</body></document>"),
}


def write(path: Path, size: int) -> None:
    start, item, end = FORMATS[path.name]
    content = start + "".join(item.format(n=n + 1, text=TEXT) for n in range(size)) + end
    if path.suffix == ".docx":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", content)
    else:
        path.write_text(content)


def seconds(command: str, path: Path, size: int) -> float:
    """The least time of several runs."""
    write(path, size)
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        listed = subprocess.check_output([command, "list", path.name], cwd=path.parent)
        times.append(time.perf_counter() - started)
        assert len(listed.splitlines()) == size
    return min(times)


def main(command: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)
        (project / "requirements").mkdir()
        (project / "requirements" / "one.md").write_text(f"- K-0: {TEXT}\n")
        subprocess.run([command, "generate"], cwd=project, check=True, capture_output=True)
        for file in FORMATS:
            small, large = (seconds(command, project / file, size) for size in SIZES)
            print(f"{file:13} {small:.3f} s  {large:.3f} s  {large / small:.1f} times", flush=True)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "cargo-reqwalk")
