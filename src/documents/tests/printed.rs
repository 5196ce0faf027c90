//! Text that is laid out in pages, and RFCs.

use super::faithful::{input, read};
use super::found;

#[test]
fn wrapped_lines_contents_and_page_breaks_make_no_requirement_and_cut_none() {
    let wrapped = input("wrapped-id.txt").unwrap();
    assert!(
        wrapped.len() == 2
            && wrapped[0].ends_with("as V2_ALL_CLEAR. It keeps its present position.")
    );
    assert_eq!(
        input("contents-appendix.txt").unwrap(),
        ["? If the float rises, the controller MUST open the drain."]
    );
    assert_eq!(
        input("page-break.txt").unwrap(),
        [
            "? If the float rises above the upper mark and the drain is free, the controller MUST open the drain."
        ]
    );
    let cited =
        "- FR-006: It shall give the whole of the order and fallback\n  (FR-004) in one call.\n";
    assert_eq!(read("a.md", cited).len(), 1);
}

const RFC: &str = "\
Internet Engineering Task Force (IETF)                         A. Writer
Request for Comments: 9999                                    March 2020

1.  Terms

   The key words \"MUST\", \"MUST NOT\", and \"MAY\" are as usual.  A reader
   must know them.

2.1.  Closing

   A peer MUST send its flow-
   control limit.  It is a number.  It SHOULD NOT

Writer                       Standards Track                    [Page 1]
\u{c}
RFC 9999                         Tanks                        March 2020

   be zero.  If it is known, it is used.  Otherwise, a peer MAY guess.

   If the stream is closed:

   *  The peer MUST stop.

   A frame MUST have these fields:

   Type:  Its kind.

   +------+
   | MUST |
   +------+

Appendix A.  Old Peers

   Support is OPTIONAL.
";

#[test]
fn an_rfc_has_a_requirement_for_each_sentence_with_a_keyword() {
    assert_eq!(
        found("rfc9999.txt", RFC),
        [
            "rfc9999/2.1-1 11-12 A peer MUST send its flow-control limit.",
            "rfc9999/2.1-2 12-18 It SHOULD NOT be zero.",
            "rfc9999/2.1-3 18-18 If it is known, it is used. Otherwise, a peer MAY guess.",
            "rfc9999/2.1-4 22-22 If the stream is closed, the peer MUST stop.",
            "rfc9999/2.1-5 24-26 A frame MUST have these fields:\n- Type: Its kind.",
            "rfc9999/A-1 34-34 Support is OPTIONAL.",
        ]
    );
    assert_eq!(read("rfc9999.txt", RFC)[6..], ["! rfc9999.txt:28"]);
}
