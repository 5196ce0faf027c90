use quickcheck::{Gen, QuickCheck};

use super::*;

fn both(subject: &str, predicate: &str) -> String {
    let (clause, negated) = statement(subject, predicate);
    assert_eq!(statement(&clause.subject, &clause.predicate), (clause.clone(), false));
    assert!(crate::requirement::is_negative(&negative(&clause)));
    format!("{}{} / {}", if negated { "NOT " } else { "" }, clause.affirmative(), negative(&clause))
}

#[test]
fn clauses_are_put_in_the_present_and_negated() {
    let table = "
        the door | is open | the door is open / the door is not open
        the user | presses Esc | the user presses Esc / the user does not press Esc
        the system | SHALL log the error | the system logs the error / the system does not log the error
        the system | shall not retry | NOT the system retries / the system does not retry
        the doors | must be locked | the doors are locked / the doors are not locked
        the status of the pumps | shall be shown | the status of the pumps is shown / the status of the pumps is not shown
        orders | do not exceed the limit | NOT orders exceed the limit / orders do not exceed the limit
        the cache | doesn't match | NOT the cache matches / the cache does not match
        the job | caches it | the job caches it / the job does not cache it
        the table | isn’t locked | NOT the table is locked / the table is not locked
        the point | cannot be evaluated | NOT the point can be evaluated / the point cannot be evaluated
        the card | has expired | the card has expired / the card has not expired
        the card | has a chip | the card has a chip / the card does not have a chip
        the upload | failed | the upload failed / the upload did not fail
        the pump | shall immediately stop | the pump immediately stops / the pump does not immediately stop
        the pump | shall then stop | the pump stops / the pump does not stop
        the app | shall log or display it | the app logs or displays it / the app does not log or display it
        the app | shall log the name and type | the app logs the name and type / the app does not log the name and type
        the app | shall, for each file, log the size | the app logs the size, for each file / the app does not log the size, for each file
        the app | shall log errors or reject jobs | the app logs errors or rejects jobs / the app does not log errors or reject jobs
        the app | shall let users create and delete jobs | the app lets users create and delete jobs / the app does not let users create and delete jobs
        the app | shall frobnify it | the app frobnifies it / the app does not frobnify it
        an error | occurs | an error occurs / no error occurs
        an album | contains photos | an album contains photos / an album does not contain photos
        no override | is set | NOT an override is set / no override is set
        no zone | calls for heat | NOT any zone calls for heat / no zone calls for heat
        all guards | are closed | all guards are closed / not all guards are closed
        each pump | shall not run | NOT any pump runs / no pump runs
        there | is a signal | there is a signal / there is no signal
        speed | >= 30 | speed is at least 30 / speed is not at least 30
        the count | is no more than 5 | the count is at most 5 / the count is not at most 5
        it | says that a test shall be run | it says that a test is run / it does not say that a test is run
        the mode | ACTIVE | the mode ACTIVE / it is not the case that the mode ACTIVE";
    for row in table.trim().lines() {
        let cells: Vec<_> = row.trim().split(" | ").collect();
        assert_eq!(both(cells[0], cells[1]), cells[2]);
    }
}

#[test]
fn fragments_become_clauses() {
    use Role::*;
    for (cue, fragment, role, wanted) in [
        ("upon", "receipt of a Reset command", Moment, "a Reset command is received"),
        ("upon", "loss of both links", Moment, "both links are lost"),
        ("upon", "a power cut", Moment, "a power cut occurs"),
        ("on", "success", Moment, "the operation succeeds"),
        ("during", "start-up", Period, "start-up is in progress"),
        ("", "Pressing Esc", Moment, "Esc is pressed"),
        ("", "Setting the limit to 0", Moment, "the limit is set to 0"),
        ("when", "setting up a link", Moment, "a link is set up"),
        ("when", "checking labels against a list", Moment, "labels are checked against a list"),
        ("if", "frobbing a final block", Circumstance, "a final block is frobbed"),
        ("when", "adding or removing a file", Moment, "the robot is adding or removing a file"),
        ("while", "dragging a card", Period, "a card is being dragged"),
        ("while", "charging", Period, "the robot is charging"),
        ("once", "cleared by the tower", Moment, "the robot is cleared by the tower"),
        ("if", "approved beforehand", Circumstance, "the robot is approved beforehand"),
        ("when", "absent", Moment, "the robot is absent"),
        ("unless", "otherwise noted", Circumstance, "it is otherwise noted"),
        ("if", "`n == 0`", Circumstance, "`n` is 0"),
        ("with", "--dry-run", Circumstance, "--dry-run is given"),
        ("with", "autosave turned on", Circumstance, "autosave is turned on"),
        ("with", "a read-only token", Circumstance, "there is a read-only token"),
        ("in", "strict mode", Circumstance, "the system is in strict mode"),
        ("for", "remote mirrors", Circumstance, "the case concerns remote mirrors"),
        ("on", "the settings", Basis, "the settings call for it"),
        ("the", "first time a clerk opens it", Moment, "a clerk opens it for the first time"),
        ("", "Retry after 5 s", Effect, "the robot retries after 5 s"),
    ] {
        let (subject, predicate) = complete(fragment, role, cue, Some("the robot"));
        let clause = statement(&subject, &predicate).0;
        assert_eq!((clause.affirmative().as_str(), flaw(&clause)), (wanted, None));
    }
}

#[test]
fn any_words_give_a_clause_without_a_panic() {
    const WORDS: [&str; 26] = [
        "shall", "not", "be", "is", "no", "a", "there", "to", "has", "and", "é", "≥", "<", "ing",
        "ed", "s", "then", ",", ":", "of", "receipt", "n't", "", "did", "only", "closing",
    ];
    fn is_negated(subject: Vec<usize>, predicate: Vec<usize>, is_effect: bool) -> bool {
        let phrase = |words: &[usize]| {
            Vec::from_iter(words.iter().map(|word| WORDS[word % WORDS.len()])).join(" ")
        };
        let (subject, predicate) = (phrase(&subject), phrase(&predicate));
        let cue = if subject.len() % 2 == 0 { "with" } else { "if" };
        complete(&predicate, if is_effect { Role::Effect } else { Role::Moment }, cue, None);
        flaw(&statement(&subject, &predicate).0);
        with_article(&uncapitalised(&predicate, true));
        crate::requirement::is_negative(&negative(&statement(&subject, &predicate).0))
    }
    let mut check = QuickCheck::new().rng(Gen::from_size_and_seed(5, 1)).tests(3000);
    check.quickcheck(is_negated as fn(_, _, _) -> _);
}
