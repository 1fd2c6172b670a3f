//! Short ways to ask about a node.

use tree_sitter::Node;

pub(super) trait Syntax<'t>: Copy {
    fn node(self) -> Option<Node<'t>>;

    fn field(self, name: &str) -> Option<Node<'t>> {
        self.node()?.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'t>> {
        let Some(node) = self.node() else { return Vec::new() };
        node.children_by_field_name(name, &mut node.walk()).filter(Node::is_named).collect()
    }

    /// Its children with their punctuation, but without comments.
    fn each_token(self) -> impl Iterator<Item = Node<'t>> {
        let mut cursor = self.node().filter(|node| node.child_count() > 0).map(|node| node.walk());
        let mut has_started = false;
        let children = std::iter::from_fn(move || {
            let cursor = cursor.as_mut()?;
            let has_moved = match std::mem::replace(&mut has_started, true) {
                true => cursor.goto_next_sibling(),
                false => cursor.goto_first_child(),
            };
            has_moved.then(|| cursor.node())
        });
        children.filter(|child| !child.is_extra() || child.is_error())
    }

    fn tokens(self) -> Vec<Node<'t>> {
        self.each_token().collect()
    }

    fn parts(self) -> Vec<Node<'t>> {
        self.each_token().filter(Node::is_named).collect()
    }

    fn first(self) -> Option<Node<'t>> {
        self.each_token().find(Node::is_named)
    }

    fn last(self) -> Option<Node<'t>> {
        self.each_token().filter(Node::is_named).last()
    }

    fn all(self, kind: &str) -> Vec<Node<'t>> {
        self.each_token().filter(|child| child.kind() == kind).collect()
    }

    fn one(self, kind: &str) -> Option<Node<'t>> {
        self.each_token().find(|child| child.kind() == kind)
    }

    fn has(self, kind: &str) -> bool {
        self.one(kind).is_some()
    }

    fn is(self, kind: &str) -> bool {
        self.node().is_some_and(|node| node.kind() == kind)
    }

    /// The first named child after a token.
    fn after(self, token: &str) -> Option<Node<'t>> {
        self.each_token().skip_while(|child| child.kind() != token).find(Node::is_named)
    }

    fn at(self) -> u32 {
        self.span().0
    }

    fn span(self) -> (u32, u32) {
        self.node().map_or((0, 0), |node| (node.start_byte() as u32, node.end_byte() as u32))
    }

    /// Where the parser first had to skip something. A token that it had to assume loses nothing.
    fn first_error(self) -> Option<u32> {
        let mut pending = Vec::from_iter(self.node());
        while let Some(node) = pending.pop() {
            if node.is_error() {
                return Some(node.at());
            }
            pending.extend(node.tokens().into_iter().rev().filter(Node::has_error));
        }
        None
    }
}

impl<'t> Syntax<'t> for Node<'t> {
    fn node(self) -> Option<Node<'t>> {
        Some(self)
    }
}

impl<'t> Syntax<'t> for Option<Node<'t>> {
    fn node(self) -> Self {
        self
    }
}
