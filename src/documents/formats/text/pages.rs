//! Takes out of a printed text what only serves its pages: headers, footers and the table of contents.

use crate::documents::cues;
use crate::support::text::regex;

/// A line of the file with its number, counted from 1.
pub type Line<'a> = (&'a str, usize);

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Returns the lines that are left. A sentence that a page break cuts is whole again.
pub fn running_text(source: &str) -> Vec<Line<'_>> {
    let (mut kept, mut lines) = (Vec::<Line>::new(), source.lines().zip(1..).peekable());
    let is_blank = |(text, _): &Line| text.trim().is_empty();
    let footer = regex!(r"(?:^|  )(?:\[Page [0-9ivx]+\]|Page [0-9]+ of [0-9]+) *\x0c?$|^\x0c *$");
    while let Some((text, line)) = lines.next() {
        if footer.is_match(text) {
            while lines.next_if(is_blank).is_some() {}
            lines.next_if(|(text, _)| is_header(text));
            while lines.next_if(is_blank).is_some() || kept.pop_if(|last| is_blank(last)).is_some()
            {
            }
            let (above, below) =
                (kept.last().map_or("", |it| it.0), lines.peek().map_or("", |it| it.0));
            let goes_on = below.trim_start().starts_with(char::is_lowercase)
                || indent(below) > 0
                    && indent(above) > 0
                    && !above.trim_end().ends_with(['.', ':']);
            kept.extend((!goes_on).then_some(("", line)));
        } else if regex!("(?i-u)^ *(?:table of )?contents:? *$").is_match(text) {
            let is_entry = |(entry, _): &Line| {
                let has_leader = regex!(r"(?:\. ?){4} *[0-9ivx]+ *$").is_match(entry);
                entry.trim().is_empty() || has_leader || indent(entry) > indent(text)
            };
            // A demand shows that the contents have ended without a heading.
            while lines.next_if(|entry| is_entry(entry) && !cues::is_binding(entry.0)).is_some() {}
            kept.push(("", line));
        } else {
            kept.push((text, line));
        }
    }
    kept
}

/// Says whether a line has the parts of a page's header, which stand far apart.
fn is_header(line: &str) -> bool {
    line.trim().contains("   ") && !line.starts_with(' ') && !cues::is_demand(line)
        || regex!(r"^\x0c?RFC [0-9]+ .* [0-9]{4} *$").is_match(line)
}
