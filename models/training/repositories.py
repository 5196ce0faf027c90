"""Finds the requirement sentences in the specifications of public git repositories."""

import csv
import io
import re
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

from archived_text import split, texts

SOURCES = Path(__file__).parent / "data" / "repositories.tsv"
# In order: markup of any of the formats, and what stands in its place.
UNMARKING = [
    (r"(?s)```.*?```|<!--.*?-->", "\n\n"),
    (r"(?m)^[ \t]*(> ?)+", ""),
    (r"(?m)^[ \t]*(#+ |=+ |\.\. |:[\w-]+:|\w+\[[\w.+-]+\]).*", "\n"),
    (r"\**\w*SRS_\w+: ?\[ ?\**|\*\*\]\*\*|'''|>>>|<<<| \| |</?(br|p|li|td|hr) ?/?>", "\n\n"),
    (r"(?m)^[ \t]*([-*+|]|\d+\.|[A-Za-z_]+(:| =)( [|>]-?$)?)(?= |$)", "\n\n"),
    (r"\*\*|\\(?=[_*<>])|\*(?=[A-Z]{3})|(?<=[A-Z]{3})\*", ""),
    (r"(?m)^ *[A-Z]+-[\w.-]*\d\w?( \([^)]*\))?: ", ""),
    (r"\[([^]]*)\](\([^)\s]*\)|\[[^]]*\])", r"\1"),
    (r":[a-z]+:`([^`<]*?) ?(<[^`]*)?`", r"\1"),
    (r"``", "`"),
]
SENTENCE = re.compile(r"[A-Z`](?:[^\s|{}]+ ){4,55}[^\s|{}]*[\w.)`\"']")
NORMATIVE = re.compile(r"(?i)\b(shall|must|should|may|if|when|while|unless|once|upon|only)\b")
# These are single steps of a scenario, and no sentences.
STEP = re.compile(r"(GIVEN|Given|THEN|Then|AND|And|As an?) |WHEN (?!.*(THEN|SHALL|MUST|shall))")


@dataclass
class Repository:
    name: str
    commit: str
    licence: str
    # Whether it is left out of all training, to judge by.
    is_held_out: bool
    paths: list[str]

    def sentences(self, downloads: Path) -> list[str]:
        """In a fixed order, each once. The repository is cloned if `downloads` lacks it."""
        clone = downloads / self.name.replace("/", "+")
        if not clone.exists():
            address = f"https://github.com/{self.name}"
            subprocess.run(["git", "clone", "--quiet", "--bare", address, clone], check=True)
        command = ["git", f"--git-dir={clone}", "archive", self.commit, "--", *self.paths]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as files:
            return sorted({sentence for file in texts(files) for sentence in prose(*file)})


def repositories() -> list[Repository]:
    rows = (line.split("\t") for line in SOURCES.read_text("utf-8").splitlines())
    return [
        Repository(name, commit, licence, use == "judge", paths.split(" "))
        for name, commit, licence, use, paths in rows
    ]


def prose(name: str, source: str) -> list[str]:
    if name.endswith(".csv"):
        source = "\n\n".join(cell for row in csv.reader(io.StringIO(source)) for cell in row)
    return [
        piece
        for piece in split(source, UNMARKING)
        if SENTENCE.fullmatch(piece) and NORMATIVE.search(piece) and not STEP.match(piece)
    ]
