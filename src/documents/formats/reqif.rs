//! Reads ReqIF, as DOORS, Polarion and other tools export it.
//!
//! A SPEC-OBJECT is a requirement, a heading or the like, and has attributes, which are read as the
//! columns of a table are. SPEC-HIERARCHY elements give the objects their order and their nesting.
//!
//! ReqIF is the Requirements Interchange Format, which is XML. `ColumnNames` tells by its name
//! which attribute has a `Role`, such as the ID or the text. An `Extraction` has the requirements
//! found in a file (as `Draft`s), warnings of what was not read, and the lines that are *exempt*
//! from such a warning. A *demand* is a text with "shall", "must" or the like.

use std::collections::HashMap;

use indexmap::IndexMap;
use roxmltree::Node;

use super::{File, items::is_requirement_type};
use crate::documents::columns::{self, ColumnNames, Role, RowKind};
use crate::documents::extraction::{Draft, Extraction, LineRange};
use crate::documents::{Headings, IdPlace, cues, superscripts};
use crate::support::error::{Error, Result};
use crate::support::text::{Lines, is_one_of, one_line, regex};
use crate::support::{files, xml, xml::children};

/// What a file declares about its objects.
struct Declarations<'a> {
    long_names: LongNames<'a>,
    /// For the identifier of each type, the values that an object has unless it gives its own.
    defaults: HashMap<&'a str, Vec<Node<'a, 'a>>>,
    /// Some type is for requirements, so that one called "Text" is not.
    has_requirement_type: bool,
}

/// The name for the identifier of each type, attribute and value of an enumeration.
type LongNames<'a> = HashMap<&'a str, &'a str>;

struct Object {
    draft: Draft,
    /// What it is, if it is no requirement.
    kind: Option<RowKind>,
    is_deleted: bool,
    /// Its rationales and the like, in which a "shall" demands nothing.
    exempt: Vec<String>,
}

/// Returns the requirements in the bytes of a .reqif file.
pub fn extract(bytes: &[u8], file: &File) -> Result<Extraction> {
    let source = files::decode(bytes, &file.path.display().to_string())?;
    extract_xml(&source, file.name, file.columns)
}

/// Reads a .reqifz, which is a zip archive with a ReqIF file for each module.
#[cfg(feature = "reqifz")]
pub fn extract_zipped(bytes: &[u8], file: &File) -> Result<Extraction> {
    let mut extraction = Extraction::default();
    let is_reqif = |name: &str| name.ends_with(".reqif") && !name.starts_with("__macosx/");
    for (name, content) in super::archive::members(bytes, file.name, is_reqif)? {
        let place = format!("{}/{name}", file.name);
        let module = extract_xml(&files::decode(&content, &place)?, &place, file.columns)?;
        let stem = std::path::Path::new(&name).file_stem().unwrap_or_default();
        extraction.append_named(&stem.to_string_lossy(), module);
    }
    Ok(extraction)
}

/// Reads the objects in the order of the hierarchy, and then those that are in none. `file` names
/// the XML `source` in errors.
fn extract_xml(source: &str, file: &str, names: &ColumnNames) -> Result<Extraction> {
    const REMEDY: &str = "export it as ReqIF again";
    let (document, lines) = (xml::parse(source, file, REMEDY)?, Lines::of(source));
    if document.root_element().tag_name().name() != "REQ-IF" {
        return Err(Error::new("this XML is not ReqIF", REMEDY).at_line(file, 1));
    }
    let all = |name| document.descendants().filter(move |node| node.tag_name().name() == name);
    let long_names: LongNames = document
        .descendants()
        .filter_map(|node| node.attribute("IDENTIFIER").zip(node.attribute("LONG-NAME")))
        .collect();
    let defaults = all("SPEC-OBJECT-TYPE").filter_map(|kind| {
        let defaults = kind.descendants().filter(|node| node.tag_name().name() == "DEFAULT-VALUE");
        let values = defaults.filter_map(|default| default.first_element_child());
        Some((kind.attribute("IDENTIFIER")?, values.collect()))
    });
    let has_requirement_type = all("SPEC-OBJECT-TYPE")
        .filter_map(|kind| kind.attribute("LONG-NAME"))
        .any(is_requirement_type);
    let declared = Declarations { long_names, defaults: defaults.collect(), has_requirement_type };
    // Each object is taken out of its `Option` when the hierarchy first places it, which leaves
    // those that are in none.
    let mut objects = IndexMap::new();
    for node in all("SPEC-OBJECT") {
        let identifier = node.attribute("IDENTIFIER").unwrap_or_default();
        let (line, end_line) = (lines.at(node.range().start), lines.at(node.range().end - 1));
        let object = Object::read(node, line..=end_line, &declared, names);
        if let Some(Some(first)) = objects.insert(identifier, Some(object)) {
            let message = format!("two objects have the identifier {identifier:?}");
            let error = Error::new(message, REMEDY).at_line(file, first.draft.line);
            return Err(error.at_line(file, line));
        }
    }
    let (mut extraction, mut headings) = (Extraction::default(), Headings::default());
    for node in all("SPEC-HIERARCHY") {
        let above = node.ancestors().filter(|above| above.tag_name().name() == "SPEC-HIERARCHY");
        if let Some(object) = objects.get_mut(reference(node, "OBJECT")).and_then(Option::take) {
            object.add(above.count(), &mut headings, &mut extraction);
        }
    }
    for object in objects.into_values().flatten() {
        object.add(0, &mut Headings::default(), &mut extraction);
    }
    // Only the values are checked for a lost demand, and not the XML around them.
    let demands = all("VALUES").flat_map(|values| values.descendants()).filter_map(|node| {
        let text = node.attribute("THE-VALUE").or(node.text().filter(|_| node.is_text()))?;
        let is_shown_demand = cues::is_demand(text) && !node.ancestors().any(is_struck);
        is_shown_demand.then(|| (lines.at(node.range().start), text))
    });
    Ok(extraction.account_for(demands, IdPlace::Field))
}

/// Returns the identifier that the `child` element with this name refers to, as in
/// `<TYPE><…-REF>identifier</…-REF></TYPE>`. It is empty if there is none.
fn reference<'a>(node: Node<'a, 'a>, child: &'a str) -> &'a str {
    let text = children(node, child).find_map(|child| child.first_element_child()?.text());
    text.unwrap_or_default().trim()
}

/// Returns the name, in lower case and without punctuation, of what the `child` element refers to,
/// or else its identifier.
fn referred_name(node: Node, child: &str, long_names: &LongNames) -> String {
    let identifier = reference(node, child);
    columns::plain(long_names.get(identifier).unwrap_or(&identifier))
}

/// Returns the names and the values of those attributes of an object that are not empty.
fn attributes(
    object: Node,
    Declarations { long_names, defaults, .. }: &Declarations,
) -> (Vec<String>, Vec<String>) {
    let attribute = |node: Node| {
        let value = match (node.attribute("THE-VALUE"), children(node, "THE-VALUE").next()) {
            (Some(plain), _) => plain.to_owned(),
            (_, Some(xhtml)) => plain_text(xhtml),
            _ => referred_name(node, "VALUES", long_names),
        };
        (referred_name(node, "DEFINITION", long_names), value)
    };
    let nodes = children(object, "VALUES").flat_map(|values| values.children());
    let mut given = Vec::from_iter(nodes.filter(Node::is_element).map(attribute));
    let defaults =
        defaults.get(reference(object, "TYPE")).into_iter().flatten().copied().map(attribute);
    let lacking =
        Vec::from_iter(defaults.filter(|(name, _)| given.iter().all(|(own, _)| own != name)));
    given.extend(lacking);
    given.into_iter().filter(|(_, value)| !value.trim().is_empty()).unzip()
}

impl Object {
    /// Reads the SPEC-OBJECT `node`, which stands on these `lines`: its ID, title, text and notes,
    /// and whether it is deleted or no requirement.
    fn read(node: Node, lines: LineRange, declared: &Declarations, names: &ColumnNames) -> Self {
        let (keys, values) = attributes(node, declared);
        let fields = || keys.iter().zip(&values);
        let value = |role| names.best(role, &keys).map(|column| values[column].trim());
        let parts = columns::text_values(&keys, &values, names);
        // An object without an attribute for its text may have a description instead.
        let parts = parts.unwrap_or_else(|| Vec::from_iter(node.attribute("DESC")));
        let written = parts.into_iter().flat_map(str::lines).map(str::trim);
        let (mut exempt, text): (Vec<_>, Vec<_>) =
            written.filter(|line| !line.is_empty()).partition(|line| cues::is_annotation(line));
        let id = value(Role::Id).or(node.attribute("IDENTIFIER")).map(str::to_owned);
        let mut draft = Draft::new(id, text.join("\n"), lines);
        draft.title = one_line(value(Role::Title).or(node.attribute("LONG-NAME")).unwrap_or(""));
        for (key, value) in fields() {
            exempt.extend(columns::demands_nothing(key, value).then_some(value.as_str()));
            if !text.is_empty() {
                columns::apply_field(&mut draft, key, value);
            }
        }
        let is_heading = text.is_empty()
            && keys.iter().any(|key| key == "reqif chaptername" || key == "object heading");
        let type_name = referred_name(node, "TYPE", &declared.long_names);
        let is_text = type_name == "text" && declared.has_requirement_type;
        let kind = fields()
            .find_map(|(key, value)| columns::row_kind(key, value))
            .or_else(|| columns::row_kind("type", &type_name))
            .or(is_heading.then_some(RowKind::Heading))
            .or(is_text.then_some(RowKind::Other));
        let is_deleted = fields()
            .any(|(key, value)| key == "reqif foreigndeleted" && is_one_of(value.trim(), "true 1"));
        Self { draft, kind, is_deleted, exempt: exempt.into_iter().map(str::to_owned).collect() }
    }

    /// Adds the object as a requirement, a heading or a warning. `depth` is that in the hierarchy,
    /// and `headings` are those of the sections that are open there.
    fn add(self, depth: usize, headings: &mut Headings, extraction: &mut Extraction) {
        let Self { draft, kind, is_deleted, exempt } = self;
        exempt.iter().for_each(|text| extraction.exempt_text(draft.lines(), text));
        if is_deleted {
            extraction.warn(draft.lines(), "this object is marked as deleted, and is not read");
        } else if let Some(kind) = kind {
            if cues::is_demand(&draft.text) {
                extraction.warn(draft.lines(), columns::NOT_A_REQUIREMENT);
            }
            if kind == RowKind::Heading {
                let title = if draft.title.is_empty() { &draft.text } else { &draft.title };
                headings.enter(depth, title, Default::default());
            }
        } else {
            // In a flat list, a heading stands beside what it heads.
            headings.leave(depth + 1);
            extraction.requirements.push(Draft { section: headings.path(), ..draft });
        }
    }
}

/// Says whether an XHTML element strikes out its text, which then is no part of a requirement.
fn is_struck(node: Node) -> bool {
    is_one_of(node.tag_name().name(), "del s strike")
        || node.attribute("style").is_some_and(|style| style.contains("line-through"))
}

/// Turns XHTML into a line for each paragraph, item and row, without what is struck out.
fn plain_text(node: Node) -> String {
    let (name, style) = (node.tag_name().name(), node.attribute("style").unwrap_or_default());
    let alignment = || regex!("vertical-align: *(su[a-z]+)").captures(style);
    let is_aligned = |how| !style.is_empty() && alignment().is_some_and(|value| &value[1] == how);
    let inner: String = node.children().map(plain_text).collect();
    match name {
        _ if node.is_text() => node.text().unwrap_or_default().replace(['\n', '\u{a0}'], " "),
        _ if is_struck(node) => String::new(),
        "object" => format!("[{}]", node.attribute("data").unwrap_or("object")),
        _ if name == "sup" || is_aligned("super") => superscripts::raised(&inner),
        _ if name == "sub" || is_aligned("sub") => superscripts::lowered(&inner),
        "dt" => format!("\n- {}: ", inner.trim().trim_end_matches(':')),
        "dd" => format!("{}\n", one_line(&inner)),
        // The colon shows that the items after it are its own.
        "li" if inner.trim().contains("\n- ") => {
            format!("\n- {}\n", regex!(r":?\s*\n- ").replace(inner.trim(), ":\n- "))
        }
        "li" | "tr" => format!("\n- {}\n", inner.trim().trim_end_matches(" |")),
        "td" | "th" => format!("{} | ", one_line(&inner)),
        _ if is_one_of(name, "p div br ul ol h1 h2 h3 h4 h5 h6 pre blockquote") => {
            format!("\n{inner}\n")
        }
        _ => inner,
    }
}
