//! Finds the IDs in the Markdown of the tool StrictDoc. A `Block` is a heading, a paragraph or the like.

use crate::documents::block::{Block, Kind};
use crate::support::text::regex;

/// Gives each heading the ID that StrictDoc's Markdown has among the fields right below it, as in
/// `**UID**: PUMP-1`. Those fields are then dropped, except for a status.
pub fn attached(mut blocks: Vec<Block>) -> Vec<Block> {
    let is_field = |block: &Block| {
        regex!("^(?:[MU]ID|[A-Z][a-z]+): ").is_match(&block.text) && block.kind == Kind::Paragraph
    };
    for heading in 0..blocks.len() {
        let (above, below) = blocks.split_at_mut(heading + 1);
        if !above[heading].is_heading() {
            continue;
        }
        let mut runs =
            below.chunk_by_mut(|field, next| next.line == field.end_line + 1 && is_field(next));
        let Some(fields) = runs.next().filter(|fields| is_field(&fields[0])) else { continue };
        let uid =
            |field: &Block| Some(regex!(r"(?:^| )UID: (\S+)").captures(&field.text)?[1].to_owned());
        above[heading].given_id = fields.iter().find_map(uid);
        for field in fields.iter_mut().filter(|_| above[heading].given_id.is_some()) {
            let kept = regex!(r"(?:^| )(Statement: .*|Status: \S+)").captures(&field.text);
            field.text = kept.map_or_else(String::new, |kept| kept[1].to_owned());
        }
    }
    blocks
}
