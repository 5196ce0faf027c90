"""The parts of the training scripts that need no PyTorch."""

from pathlib import Path

import pytest

from corpus import OWN, letters, own_corpus
from corrections import load_corrections, record_of
from evaluate import Evaluation
from marks import load_marked, parse
from public import digest, load_public
from repositories import repositories


def roles(record):
    """The words of each role, however they are cut into pieces."""
    return {
        (name, role): " ".join(record.text[begin:end] for begin, end in spans)
        for name, event in record.events.items()
        for role, spans in event.items()
    }


def test_marks_give_offsets():
    line = "If {v1a the \\{fan\\}} {p1 is} {n1 not} {p1 on}, it {pa rests}.\t!1 -> a"
    record = parse(line)
    assert record.text == "If the {fan} is not on, it rests."
    assert record.events["1"] == {
        "variable": [(3, 12)],
        "predicate": [(13, 15), (20, 22)],
        "negation": [(16, 19)],
    }
    assert record.rule == "!1 -> a"


@pytest.mark.parametrize(
    "line, remedy",
    [
        ("If {v1 it} {p1 rains}, {pa stop}.", "put a tab"),
        ("If {v1 it {p1 rains}, {pa stop}.\t1 -> a", "close each mark"),
        ("If {v1 it} {p1 rains}, {pa stop}.\t1 & 2 -> a", "name each marked"),
        ("If {v1 it} {p1 rains}, {pa stop}.\t(1 -> a", "close each bracket"),
        ("If {v1 it} {p1 rains}, {pa stop}.\t1 => a", "write the rule like"),
    ],
)
def test_a_bad_label_is_refused_with_its_line(tmp_path: Path, line, remedy):
    path = tmp_path / "labels.txt"
    path.write_bytes(f"\ufeffIt is blue.\t-\r\n\r\n{line}\r\n".encode())
    with pytest.raises(SystemExit, match=f"labels.txt:3: {remedy}"):
        load_marked(path)


def test_a_public_sentence_gets_its_label_back_without_being_stored(tmp_path: Path):
    record = parse("If {v1 the lid} {p1 is} {n1 not} {p1 shut}, {pa stop}.\t!1 -> a")
    path = tmp_path / "labels.tsv"
    spans = "v1:3-10 p1:11-13 p1:18-22 n1:14-17 pa:24-28"
    path.write_text(f"manual\t{digest(record.text)}\t!1 -> a\t{spans}\n")
    assert "lid" not in path.read_text()
    assert load_public(path, lambda _: ["Another.", record.text]) == {"manual": [record]}


def test_a_labelled_sentence_is_found_although_the_reader_adds_to_it(tmp_path: Path, monkeypatch):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/a.md").write_text("#### 1.1\n\n> The [lid](lid.md) **MUST** shut.\n")
    monkeypatch.setattr(Evaluation, "run", lambda *_: [{"text": "Where on, the lid MUST shut."}])
    assert "The lid MUST shut." in Evaluation("", tmp_path / "data", tmp_path).sentences("a.md")


def test_no_test_sentence_or_source_is_trained_on():
    trained = {letters(record.text) for record in own_corpus().records()}
    assert trained.isdisjoint(
        letters(record.text) for record in load_marked(OWN / "test/clean.txt")
    )
    public, others = (
        {line.split("\t")[0] for path in paths for line in path.read_text().splitlines()}
        for paths in ([OWN / "public.tsv", *OWN.glob("specifications*")], OWN.glob("test/*.tsv"))
    )
    assert public.isdisjoint(others)
    owners = {True: set(), False: set()}
    for repository in repositories():
        owners[repository.is_held_out].add(repository.name.split("/")[0])
        assert repository.name not in (public if repository.is_held_out else others)
    assert owners[True].isdisjoint(owners[False])


@pytest.mark.parametrize(
    "reading, wanted",
    [
        (
            "if [the lid | is open] and not [the door | is open] then [the mill | stops] "
            "and [the mill | logs the time]",
            "If {v1 the lid} {p1 is open} and {v2 the door} {p2 is} {n2 not} {p2 open}, "
            "{vab the mill} {pab shall} {pa stop} and {pb log the time}.\t1 & !2 -> a b",
        ),
        (
            "only if (not [a key | is in] or [the bin | empties]) then not [the lamp | is lit]",
            "{va The lamp} {pa shall} {na not} {pa be lit} only if {n1 no} {v1 key} {p1 is in} or "
            "{v2 the bin} {p2 empties}.\t(!1 | 2) <- !a",
        ),
        (
            "if [the tank | is dry] and when [the cook | presses Start] then [the system | beeps] "
            "else [the pump | runs]",
            "When {v1 the cook} {p1 presses Start} while {v2 the tank} {p2 is dry}, {pa beep}; "
            "otherwise {vb the pump} {pb runs}.\t2 & 1 -> a else b",
        ),
        (
            "if [pump 1 | stops] then [pump 2 | stops without delay]",
            "{va Pump 2} {pa shall stop without delay} if {v1 pump 1} {p1 stops}.\t1 -> a",
        ),
        (
            "if [ropes | fray] then [ropes | are tagged] and [ropes | are removed]",
            "{v1ab Ropes} that {p1 fray} {pab shall be} {pa tagged} and {pb removed}.\t1 -> a b",
        ),
        ("not conditional", "It checks if the lid is shut.\t-"),
    ],
)
def test_a_correction_becomes_the_label_that_the_scheme_gives(reading, wanted):
    label = parse(wanted)
    found = record_of(label.text, reading)
    assert (found.rule, roles(found)) == (label.rule, roles(label))


def test_a_correction_in_other_words_is_named_and_left_out(tmp_path: Path, capsys):
    path = tmp_path / "reqwalk.toml"
    path.write_text(
        'requirement.A.correct."If X is below it, go." = "if not [X | is above it] then [|go]"\n'
        'requirement.B.correct."See the map." = "remark"\n'
    )
    assert [record.text for record in load_corrections(path)] == ["See the map."]
    assert 'correction of A: "is above it" is not in its sentence' in capsys.readouterr().err
