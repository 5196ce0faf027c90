//! Tells by its name what a column of a table, or a field of a requirement, holds.
//!
//! Every name here is in the form that [`plain`] gives it, so "ReqIF.Text" is "reqif text".
//!
//! A parameter `name` is such a name, and `names` has one for each column in order. A `value` is
//! what one row has in that column. A *demand* is a text with "shall", "must" or the like. A
//! `Draft` is a requirement as one file has it, before it gets its final ID.

use std::cell::RefCell;
use std::collections::HashSet;

use super::{Draft, cues};
use crate::english::sentences::{is_nothing, qualifies};
use crate::project::config::{Columns, Config, Texts};
use crate::support::error::{Error, Result};
use crate::support::index::index_type;
use crate::support::text::{is_one_of, mentions, one_line, regex, words};

index_type! {
    /// The position of a cell in its row, or of a field among those of an object.
    Column
}

/// The usual names of the columns with the text, the title and the section, the best first.
const TEXT: &str = "requirement text,reqif text,object text,acceptance criteria,\
    acceptance criterion,statement,requirement statement,requirement description,description,\
    reqif description,text,requirement,requirements,primary text,content,specification,summary";
const TITLE: &str = "title,requirement title,reqif name,name,requirement name,reqif chaptername,\
    object heading,summary";
const SECTION: &str = "section,chapter,heading,category,area";
const COMMENTARY: &str = "rationale comment comments note notes remark remarks verification reason \
    justification explanation question review priority";
/// Columns that say again, in short, what the text says.
const SUMMARIES: &str = "summary title name story";

/// What a column is for.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Role {
    Id,
    Text,
    Title,
    Section,
}

/// Finds the column for each role, by the names in reqwalk.toml or else by the usual ones.
pub struct ColumnNames<'a> {
    settings: &'a Columns,
    /// The roles for which some table has a column that reqwalk.toml names.
    used: RefCell<HashSet<Role>>,
}

/// Returns a name in lower case and without punctuation, so that its spellings compare as equal.
pub fn plain(name: &str) -> String {
    words(&name.replace('_', " ")).collect::<Vec<_>>().join(" ")
}

/// Says whether a column with this name only comments on the requirement, as "Rationale" does.
pub fn is_commentary(name: &str) -> bool {
    mentions(name, COMMENTARY)
}

/// Says whether a column with this name only restates the requirement in short, as "Title" does.
pub fn is_summary(name: &str) -> bool {
    mentions(name, SUMMARIES)
}

/// Says whether a "shall" or a "must" in this value is no demand of its own, as in a rationale, a
/// title, or a value of at most two words such as "Must have".
pub fn demands_nothing(name: &str, value: &str) -> bool {
    is_commentary(name) || is_summary(name) || value.split(' ').count() <= 2
}

/// Gives a requirement what one of its fields says: a status that withdraws it, or a note.
pub fn apply_field(draft: &mut Draft, name: &str, value: &str) {
    // A name such as "HTTP status" or "Expected status" is about the system.
    const OWN: &str =
        "status resolution requirement req reqif object item issue approval review workflow";
    if mentions(name, "status resolution") && name.split(' ').all(|word| is_one_of(word, OWN)) {
        withdraw(draft, value);
    }
    add_note(draft, name, value);
}

/// Does that for a line such as "Status: rejected". Any other line changes nothing.
pub fn take_status(draft: &mut Draft, line: &str) {
    if let Some(status) = regex!("^(?i-u:status) ?: *([A-Za-z']+)").captures(line) {
        withdraw(draft, &status[1]);
    }
}

/// Marks a requirement as withdrawn if its status says so. One that is deprecated still holds.
fn withdraw(draft: &mut Draft, status: &str) {
    const WITHDRAWN: &str = "rejected,deleted,removed,withdrawn,obsolete,retired,superseded,\
        cancelled,canceled,declined,won t do,won t fix";
    if position(WITHDRAWN, &plain(status)).is_some() {
        draft.withdrawn_as = Some(one_line(status));
    }
}

/// Adds a value to a requirement as a note, if it narrows it and is not in its text already. Any
/// value in a column such as "Exceptions" does, and one in "Comments" may.
fn add_note(draft: &mut Draft, name: &str, value: &str) {
    const NOTES: &str = "note notes comment comments remark remarks footnote";
    const LIMITS: &str = "exception exceptions exemption exemptions exclusion exclusions limit limits \
        limitation limitations restriction restrictions constraint constraints caveat caveats condition \
        conditions precondition preconditions trigger unless except";
    // A column such as "Test conditions" or "Constraint ID" does not limit the requirement itself.
    let is_limit = mentions(name, LIMITS) && !mentions(name, "test id");
    let is_note = || mentions(name, NOTES) && !mentions(name, "review test verification");
    let is_said = || format!(" {} ", plain(&draft.text)).contains(&format!(" {} ", plain(value)));
    // `is_nothing` holds for a filler such as "n/a".
    if !is_limit && !is_note() || is_nothing(&one_line(value)) || is_said() {
        return;
    }
    // "ex" stands for exceptions, exemptions and exclusions. Below, `qualifies` holds for any
    // comment that is not evidently harmless.
    let label = if name.starts_with("ex") || name == "unless" { "Exception" } else { "Constraint" };
    if is_limit {
        draft.add_note(&format!("{label}: {value}"));
    } else if qualifies(&one_line(value)) {
        draft.add_note(value);
    }
}

/// Says whether a column with this name holds acceptance criteria.
fn is_criteria(name: &str) -> bool {
    name.contains("acceptance criteri")
}

/// Says whether the column would hold all of a requirement, as against its title or its criteria.
pub fn is_whole_text(name: &str) -> bool {
    rank(Role::Text, name).is_some() && !is_summary(name) && !is_criteria(name)
}

/// Says whether a value is a part of the requirement too, beside the text in the column `text_name`.
/// A demand or a criterion is. A title is only if it is a demand and the text reads as none.
pub fn adds_to_text((name, value): (&str, &str), (text_name, text): (&str, &str)) -> bool {
    // Two words, such as "Must have", are a priority and no demand.
    let is_demand = cues::is_demand(value) && value.split(' ').count() > 2;
    match is_summary(name) {
        _ if value.is_empty() || value == text || is_commentary(name) => false,
        true => is_demand && !cues::may_be_requirement(text) && !name.contains("story"),
        false => is_demand || is_criteria(name) || is_criteria(text_name) && is_whole_text(name),
    }
}

/// Returns the values that make an object's text: that of its main attribute, and those that add to
/// it. `keys` has the name of the attribute for each of the `values`. Returns `None` if no
/// attribute holds a text.
pub fn text_values<'a>(
    keys: &[String],
    values: &'a [String],
    names: &ColumnNames,
) -> Option<Vec<&'a str>> {
    let columns = || Column::all(keys.len());
    // Some tools give their attributes only identifiers, such as FUNC-REQ-TXT.
    let by_ending =
        |&column: &Column| keys[column].ends_with("txt") || keys[column].ends_with("objecttext");
    let by_words =
        |&column: &Column| !is_commentary(&keys[column]) && cues::is_demand(&values[column]);
    let main = names.best(Role::Text, keys).or_else(|| columns().find(by_ending));
    let main = main.or_else(|| columns().find(by_words))?;
    let field = |column: Column| (keys[column].as_str(), values[column].trim());
    let parts =
        columns().filter(|&column| column == main || adds_to_text(field(column), field(main)));
    Some(parts.map(|column| values[column].as_str()).collect())
}

/// What a row or an object is, if it is no requirement.
#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    Heading,
    /// Information, a test and the like.
    Other,
}

/// Returns what a row is instead of a requirement, if this is the column of its type and says so.
pub fn row_kind(name: &str, value: &str) -> Option<RowKind> {
    const TYPES: &str =
        "type,object type,ie object type,artifact type,item type,reqif category,kind";
    let value = position(TYPES, name).map(|_| plain(value))?;
    // The value must name such a kind and nothing else, so "Test case" counts and "Test
    // requirement" does not.
    let is = |kinds| {
        let fits = |word| is_one_of(word, kinds) || is_one_of(word, "type object case");
        mentions(&value, kinds) && value.split(' ').all(fits)
    };
    let is_other = is("information info informational comment note rationale test testcase");
    let is_heading = is("heading header headline section chapter folder");
    is_heading.then_some(RowKind::Heading).or(is_other.then_some(RowKind::Other))
}

/// The warning for a row with a demand whose type says that it is no requirement.
pub const NOT_A_REQUIREMENT: &str = "its type is not that of a requirement, so it is not read";

/// Says whether this is a usual name for the column of the IDs or of the text.
pub fn is_usual(name: &str) -> bool {
    id_rank(name).is_some() || rank(Role::Text, name).is_some()
}

impl<'a> ColumnNames<'a> {
    /// Starts with the `columns` settings of reqwalk.toml, none of which a table has used yet.
    pub fn new(settings: &'a Columns) -> Self {
        Self { settings, used: RefCell::default() }
    }

    /// Returns the names that reqwalk.toml gives for the column with this role, with their place in
    /// that file.
    fn setting(&self, role: Role) -> Option<&'a toml::Spanned<Texts>> {
        match role {
            Role::Id => self.settings.id.as_ref(),
            Role::Text => self.settings.text.as_ref(),
            Role::Title => self.settings.title.as_ref(),
            Role::Section => self.settings.section.as_ref(),
        }
    }

    /// Returns the column with the first name that reqwalk.toml gives for this role, among `names`.
    /// It records that the setting was used, for `refuse_unused`.
    pub fn chosen(&self, role: Role, names: &[String]) -> Option<Column> {
        let find =
            |wanted: String| names.iter().position(|name| !name.is_empty() && *name == wanted);
        let column =
            self.setting(role)?.get_ref().all().iter().find_map(|name| find(plain(name)))?;
        self.used.borrow_mut().insert(role);
        Some(Column(column))
    }

    /// Returns the chosen column, or else the one with the best of the usual names.
    pub fn best(&self, role: Role, names: &[String]) -> Option<Column> {
        let ranked = |(column, name): (_, &String)| Some((rank(role, name)?, column));
        let usual = || Column::enumerate(names).filter_map(ranked).min();
        self.chosen(role, names).or_else(|| Some(usual()?.1))
    }

    /// Fails if reqwalk.toml names a column that no table has had, since that is a slip.
    pub fn refuse_unused(&self, config: &Config) -> Result<()> {
        let roles = [Role::Id, Role::Text, Role::Title, Role::Section].into_iter();
        let mut unused = roles.filter(|role| !self.used.borrow().contains(role));
        let Some(setting) = unused.find_map(|role| self.setting(role)) else { return Ok(()) };
        let names = setting.get_ref().all().join("\" or \"");
        let remedy = "write the name as it stands in the header, or delete the line";
        let error = Error::new(format!("no table has a column called \"{names}\""), remedy);
        Err(config.locate(error, setting))
    }
}

/// Says how well a name fits a role. 0 is the best, and `None` means that it does not.
pub fn rank(role: Role, name: &str) -> Option<usize> {
    match role {
        Role::Id => id_rank(name),
        Role::Text => position(TEXT, name),
        Role::Title => position(TITLE, name),
        Role::Section => position(SECTION, name),
    }
}

/// Returns the position of a name in a list that is separated by commas.
fn position(list: &str, name: &str) -> Option<usize> {
    list.split(',').position(|listed| listed == name)
}

/// Ranks "ID" before "Requirement ID", that before "Key", and any other "… ID" last. The ID of
/// something else, such as "Parent ID", has no rank.
fn id_rank(name: &str) -> Option<usize> {
    let last_word = name.rsplit(' ').next().unwrap_or_default();
    // A name of more than five words is a sentence rather than the name of a column.
    match name {
        "id" | "reqif foreignid" => Some(0),
        "uid" | "identifier" | "reqid" | "requirementid" => Some(1),
        _ if !is_one_of(last_word, "id uid puid identifier key") => None,
        _ if name.split(' ').count() > 5 || mentions(name, "parent test related linked") => None,
        _ if mentions(name, "requirement req") => Some(1),
        "key" | "issue key" => Some(2),
        _ => Some(3),
    }
}
