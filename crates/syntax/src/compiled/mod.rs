//! The front ends on tree-sitter, and what they share.
//!
//! Every node is lowered as an expression. One that is a statement, or holds statements, emits them
//! first and gives the variable that has its value. A node that no front end knows is lowered as
//! data computed from its children, so that no call inside it is lost.

mod classes;
mod common;
mod control;
mod csharp;
mod go;
mod java;
mod kotlin;
mod namespaces;
mod node;
mod outline;
mod rust;
mod types;

use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, Parser, Point, Tree};

use crate::builder::{Builder, Signature};
use crate::ir::{
    Argument, Binding, Call, Definition, DefinitionKind, Expr, FunctionKind, Import, Parameter,
    ParameterKind, Record, Stmt, Target, Type,
};
use crate::{Fault, Language, Parsed};
pub use namespaces::{Namespaces, Unit, namespaces_of};
use node::Syntax;
pub use outline::Role;

pub(crate) struct Grammar {
    language: fn() -> tree_sitter::Language,
    /// Rewrites text that the grammar would pass over, keeping every offset.
    reveal: fn(&str) -> Option<Vec<u8>>,
    /// Lowers one declaration of a file.
    item: for<'a> fn(&mut Lowering<'a, '_>, Node<'_>),
    /// `None` leaves the node to [`common`].
    node: for<'a> fn(&mut Lowering<'a, '_>, Node<'_>) -> Option<Expr<'a>>,
    declared: for<'a> fn(&mut Lowering<'a, '_>, Node<'_>) -> Type<'a>,
}

pub(crate) fn grammar(language: Language) -> Option<&'static Grammar> {
    match language {
        Language::Go => Some(&go::GRAMMAR),
        Language::CSharp => Some(&csharp::GRAMMAR),
        Language::Java => Some(&java::GRAMMAR),
        Language::Kotlin => Some(&kotlin::GRAMMAR),
        Language::Rust => Some(&rust::GRAMMAR),
        Language::JavaScript | Language::Python => None,
    }
}

struct Lowering<'a, 's> {
    build: Builder<'a>,
    source: &'s str,
    grammar: &'static Grammar,
    parser: &'s mut Parser,
    /// The statements of the block being lowered.
    out: Vec<Stmt<'a>>,
    /// The class being lowered.
    class: &'a str,
    /// The result type of the function being lowered.
    returns: Type<'a>,
    /// What a bare `return` gives.
    named_results: Expr<'a>,
    /// How many inline modules, and how many macros, the node is inside.
    modules: usize,
    macros: usize,
    temporaries: u32,
    /// In Go's `for i := range items`, each `items[i]` with the variable that holds it.
    items_in_hand: Vec<(String, Expr<'a>)>,
}

/// Statements, and the value that they end with.
type Arm<'a> = (Vec<Stmt<'a>>, Expr<'a>);

const NOTHING: Arm<'static> = (Vec::new(), Expr::Null);

pub(crate) fn lower<'a>(
    build: Builder<'a>,
    parser: &mut Parser,
    grammar: &'static Grammar,
    source: &str,
) -> Parsed<'a> {
    parser.set_language(&(grammar.language)()).expect("the grammars fit the runtime");
    let whole = 0..source.len();
    let revealed = (grammar.reveal)(source).and_then(|text| parse(parser, &text, &whole, b"\n"));
    let tree = (revealed.filter(|tree| !tree.root_node().has_error()))
        .or_else(|| parse(parser, source.as_bytes(), &whole, b"\n"));
    let mut lowering = Lowering {
        build,
        source,
        grammar,
        parser,
        out: Vec::new(),
        class: "",
        returns: Type::Unknown,
        named_results: Expr::Null,
        modules: 0,
        macros: 0,
        temporaries: 0,
        items_in_hand: Vec::new(),
    };
    let error_at = tree.map_or(Some(0), |tree| {
        lowering.items(tree.root_node());
        tree.root_node().first_error()
    });
    let message = "the parser does not know this syntax";
    let fault = error_at.map(|offset| Fault::Syntax { message: message.into(), offset });
    lowering.build.finish(&lowering.out, None, fault)
}

/// Parses a part of a text as if `ending` followed it. `None` where that takes more steps than
/// any program needs, as recovering from errors in noise can.
fn parse(parser: &mut Parser, text: &[u8], part: &Range<usize>, ending: &[u8]) -> Option<Tree> {
    let range = tree_sitter::Range {
        start_byte: part.start,
        end_byte: part.end + ending.len(),
        start_point: Point::default(),
        end_point: Point::new(usize::from(u16::MAX) << 8, 0),
    };
    parser.reset();
    parser.set_included_ranges(&[range]).ok()?;
    // It reports after every hundred steps.
    let mut reports_left = 100 + part.len() / 10;
    let mut watch = |_: &_| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    // A grammar's own scanner may look ahead to the end from every token, which takes no step.
    let mut pieces_left = 4096 + part.len() / 16;
    let mut read = |at: usize, _| {
        pieces_left = pieces_left.saturating_sub(1);
        match at.checked_sub(part.end) {
            _ if pieces_left == 0 => &[][..],
            Some(beyond) => ending.get(beyond..).unwrap_or_default(),
            None => &text[at..part.end.min(at + 1024)],
        }
    };
    let tree = parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut watch)),
    );
    tree.filter(|_| pieces_left > 0)
}

impl<'a, 's> Lowering<'a, 's> {
    fn text<'t>(&self, node: impl Into<Option<Node<'t>>>) -> &'s str {
        node.into().and_then(|node| self.source.get(node.byte_range())).unwrap_or_default()
    }

    /// Runs `code` one level deeper, unless that is too deep.
    fn nested<T>(&mut self, node: Node<'_>, code: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.build.descend(node.at()).then(|| {
            let result = code(self);
            self.build.ascend();
            result
        })
    }

    fn items(&mut self, parent: Node<'_>) {
        for node in parent.parts() {
            self.nested(node, |this| match node.is_error() {
                true => this.items(node),
                false => (this.grammar.item)(this, node),
            });
        }
    }

    fn expr<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Expr<'a> {
        let Some(node) = node.into() else { return Expr::Null };
        let lower = |this: &mut Self| {
            (this.grammar.node)(this, node).unwrap_or_else(|| common::lower(this, node))
        };
        self.nested(node, lower).unwrap_or(Expr::DATA)
    }

    fn exprs(&mut self, nodes: &[Node<'_>]) -> &'a [Expr<'a>] {
        let lowered: Vec<_> = nodes.iter().map(|&node| self.expr(node)).collect();
        self.build.slice(&lowered)
    }

    fn declared<'t>(&mut self, node: impl Into<Option<Node<'t>>>) -> Type<'a> {
        let lower = |node| self.nested(node, |this| (this.grammar.declared)(this, node));
        node.into().and_then(lower).unwrap_or(Type::Unknown)
    }

    /// Emits a statement, and gives what a statement is worth as an expression.
    fn emit(&mut self, statement: Stmt<'a>) -> Expr<'a> {
        self.out.push(statement);
        Expr::Null
    }

    fn perform(&mut self, value: Expr<'a>) -> Expr<'a> {
        match value {
            Expr::Null | Expr::Name(_) => Expr::Null,
            _ => self.emit(Stmt::Expr(value)),
        }
    }

    fn statement<'t>(&mut self, node: impl Into<Option<Node<'t>>>) {
        let value = self.expr(node);
        self.perform(value);
    }

    fn name<'t>(&self, node: impl Into<Option<Node<'t>>>) -> Expr<'a> {
        Expr::Name(self.build.str(self.text(node)))
    }

    fn member<'t>(&self, object: Expr<'a>, name: impl Into<Option<Node<'t>>>) -> Expr<'a> {
        name.into().map_or(object, |name| self.part(object, self.text(name), name.at()))
    }

    fn part(&self, object: Expr<'a>, name: &str, offset: u32) -> Expr<'a> {
        Expr::Member(self.build.member(object, name, offset))
    }

    fn namespace(&self, name: &str) -> Expr<'a> {
        Expr::Imported(self.build.alloc(Import { module: self.build.str(name), name: None }))
    }

    /// A dotted name that starts at the root of all namespaces.
    fn qualified(&self, node: Node<'_>) -> Expr<'a> {
        let path = self.text(node).trim_start_matches("global::");
        let path = path.split('<').next().unwrap_or(path);
        let mut names = path.split('.').map(|name| name.trim().trim_matches('`'));
        let root = self.namespace(names.next().unwrap_or_default());
        names.take(32).fold(root, |outer, name| self.part(outer, name, node.at()))
    }

    fn construct(&self, class: Expr<'a>, arguments: &[Argument<'a>], offset: u32) -> Expr<'a> {
        let arguments = self.build.slice(arguments);
        Expr::Build(self.build.alloc(Call { callee: class, arguments, is_tag: false, offset }))
    }

    fn keyword(&self, name: Node<'_>, value: Expr<'a>) -> Argument<'a> {
        Argument::Keyword(self.build.literal(self.text(name), name.at()), value)
    }

    fn positional(&mut self, nodes: &[Node<'_>]) -> Vec<Argument<'a>> {
        nodes.iter().map(|&node| Argument::Positional(self.expr(node))).collect()
    }

    fn list(&mut self, nodes: &[Node<'_>]) -> Expr<'a> {
        let items = self.positional(nodes);
        Expr::List(self.build.slice(&items))
    }

    fn map(&self, entries: &[(Option<Expr<'a>>, Expr<'a>)], offset: u32) -> Expr<'a> {
        let entries = self.build.slice(entries);
        Expr::Record(self.build.alloc(Record { entries, is_map: true, offset }))
    }

    fn pair(&self, first: Expr<'a>, second: Expr<'a>) -> &'a [Expr<'a>; 2] {
        self.build.alloc([first, second])
    }

    /// A new variable.
    fn variable<'t>(&mut self, name: impl Into<Option<Node<'t>>>) -> Target<'a> {
        match self.text(name) {
            "" | "_" => Target::Ignore,
            name => self.build.name_target(name, Binding::Block),
        }
    }

    /// The target that stores where an expression reads.
    fn place(&mut self, place: Expr<'a>) -> Target<'a> {
        match place {
            Expr::Name("_") => Target::Ignore,
            Expr::Name(name) => self.build.name_target(name, Binding::Existing),
            Expr::Out(&inner) => self.place(inner),
            Expr::List(items) => {
                let place = |item: &Argument<'a>| match *item {
                    Argument::Positional(item) => self.place(item),
                    _ => Target::Ignore,
                };
                let targets: Vec<_> = items.iter().map(place).collect();
                Target::List(self.build.slice(&targets), None)
            }
            _ => self.build.place(place),
        }
    }

    /// An argument that the callee may fill in.
    fn filled(&mut self, place: Expr<'a>) -> Expr<'a> {
        if !matches!(place, Expr::Name(_) | Expr::Member(_)) {
            return place;
        }
        self.place(place);
        Expr::Out(self.build.alloc(place))
    }

    fn store(&mut self, target: Target<'a>, value: Expr<'a>) -> Expr<'a> {
        self.emit(Stmt::Expr(self.build.assign(target, value)))
    }

    fn define(&mut self, name: &str, kind: DefinitionKind, value: Expr<'a>) {
        let name = self.build.str(name);
        self.build.definitions.push(Definition { name, kind, value });
    }

    fn parameter(&self, target: Target<'a>, declared: Type<'a>, is_rest: bool) -> Parameter<'a> {
        let kind = if is_rest { ParameterKind::Rest } else { ParameterKind::PositionalOrKeyword };
        Parameter { target, kind, default: None, declared }
    }

    /// `inside` gives the parameters, emits the body, and gives the result.
    fn function(
        &mut self,
        (name, kind, returns): (&str, FunctionKind, Type<'a>),
        span: (u32, u32),
        inside: impl FnOnce(&mut Self) -> (Vec<Parameter<'a>>, Expr<'a>),
    ) -> Expr<'a> {
        self.build.open_function(name);
        let outer = (std::mem::take(&mut self.out), self.returns, self.named_results);
        (self.returns, self.named_results) = (returns, Expr::Null);
        let (parameters, result) = inside(self);
        if !matches!(result, Expr::Null) {
            self.emit(Stmt::Return(result));
        }
        let body = std::mem::take(&mut self.out);
        (self.out, self.returns, self.named_results) = outer;
        let class = if name.is_empty() { "" } else { self.class };
        self.build.close_function(Signature { class, kind, returns, span }, &parameters, &body)
    }

    /// A function of no parameters that is called where it stands.
    fn immediate(&mut self, node: Node<'_>, body: impl FnOnce(&mut Self) -> Expr<'a>) -> Expr<'a> {
        let head = ("", FunctionKind::Closure, Type::Unknown);
        let function = self.function(head, node.span(), |this| (Vec::new(), body(this)));
        self.build.call(function, &[], node.at())
    }

    /// A value that stands outside any block, and so has to carry its own statements.
    fn detached(&mut self, node: Node<'_>, code: impl FnOnce(&mut Self) -> Expr<'a>) -> Expr<'a> {
        let (statements, value) = self.arm(code);
        if statements.is_empty() {
            return value;
        }
        self.immediate(node, |this| {
            this.out = statements;
            value
        })
    }

    /// The first value of a variable that other code, or a setting, may change.
    fn changeable(&self, value: Expr<'a>, declared: Type<'a>) -> Expr<'a> {
        match (value, declared) {
            (Expr::Bool(_), _) | (Expr::Null, Type::Data) => Expr::DATA,
            (Expr::Null, _) => Expr::Cast(self.build.alloc((value, declared))),
            _ => self.typed(value, declared),
        }
    }

    fn typed(&self, value: Expr<'a>, declared: Type<'a>) -> Expr<'a> {
        match declared {
            Type::Data => value,
            _ => self.build.cast(value, declared),
        }
    }
}
