//! Finds elements and their properties in the XML of a Word document.

use roxmltree::Node;

use crate::support::xml::children;

/// Returns the value of the attribute with this name, in whatever namespace.
pub fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// Returns the element at the end of a path of children's names.
pub fn find<'a>(node: Node<'a, 'a>, path: &[&'static str]) -> Option<Node<'a, 'a>> {
    path.iter().try_fold(node, |node, name| children(node, name).next())
}

/// Returns the value of the property at the end of such a path, as in `<w:numId w:val="3"/>`.
pub fn property<'a>(node: Node<'a, 'a>, path: &[&'static str]) -> Option<&'a str> {
    attribute(find(node, path)?, "val")
}

/// Returns the nearest elements below a node that have one of these names. Content controls and
/// tracked insertions only wrap them, and what is deleted or a fallback for old versions is skipped.
pub fn nearest<'a>(node: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let within = |child: Node<'a, 'a>| match child.tag_name().name() {
        name if names.contains(&name) => vec![child],
        "del" | "moveFrom" | "Fallback" | "pPr" | "rPr" => Vec::new(),
        _ => nearest(child, names),
    };
    node.children().flat_map(within).collect()
}
