//! Annotations, reduced to what they say about a receiver.

use ruff_python_ast as py;

use super::{Lowering, start};
use crate::ir::{Expr, Type};

impl<'a> Lowering<'a, '_> {
    pub(super) fn annotation(&mut self, annotation: Option<&py::Expr>) -> Type<'a> {
        annotation.map_or(Type::Unknown, |annotation| self.declared(annotation))
    }

    pub(super) fn declared(&mut self, annotation: &py::Expr) -> Type<'a> {
        if !self.build.descend(start(annotation)) {
            return Type::Unknown;
        }
        let declared = match annotation {
            py::Expr::Name(_) | py::Expr::Attribute(_) => {
                let name = self.expr(annotation);
                self.named(name)
            }
            py::Expr::StringLiteral(it) => self.quoted(it.value.to_str(), start(it)),
            py::Expr::BinOp(it) => self.union([&*it.left, &*it.right]),
            py::Expr::Subscript(it) => self.generic(it),
            _ => Type::Unknown,
        };
        self.build.ascend();
        declared
    }

    fn named(&self, name: Expr<'a>) -> Type<'a> {
        match name {
            Expr::Name("str" | "int" | "float" | "bool" | "bytes") => Type::Data,
            Expr::Name("dict" | "list" | "Dict" | "List" | "set" | "tuple") => {
                Type::Many(&Type::Unknown)
            }
            Expr::Name("Any" | "object" | "Callable" | "Self") => Type::Unknown,
            _ => Type::Named(self.build.alloc(name)),
        }
    }

    /// The first name of a forward reference such as `"Optional[app.Client]"`.
    fn quoted(&self, text: &str, offset: u32) -> Type<'a> {
        let text = text.strip_prefix("Optional[").unwrap_or(text);
        let mut parts = text.split(['[', ']', '|', ' ']).next().unwrap_or_default().split('.');
        let first = Expr::Name(self.build.str(parts.next().unwrap_or_default()));
        self.named(
            parts
                .take(8)
                .fold(first, |object, name| Expr::Member(self.build.member(object, name, offset))),
        )
    }

    fn union<'e>(&mut self, options: impl IntoIterator<Item = &'e py::Expr>) -> Type<'a> {
        let mut known: Vec<_> = options.into_iter().map(|option| self.declared(option)).collect();
        known.retain(|declared| !matches!(declared, Type::Unknown));
        match known[..] {
            [] => Type::Unknown,
            [only] => only,
            _ => Type::Union(self.build.slice(&known)),
        }
    }

    fn generic(&mut self, generic: &py::ExprSubscript) -> Type<'a> {
        let arguments = generic
            .slice
            .as_tuple_expr()
            .map_or(std::slice::from_ref(&*generic.slice), |it| &it.elts);
        let name = self.expr(&generic.value);
        match (name.last_name().unwrap_or_default(), arguments) {
            ("Optional" | "Union" | "Awaitable" | "Final" | "ClassVar" | "type" | "Type", _) => {
                self.union(arguments)
            }
            ("Literal", _) if arguments.iter().all(py::Expr::is_string_literal_expr) => {
                let choices: Vec<_> = arguments.iter().map(|choice| self.expr(choice)).collect();
                Type::Choice(self.build.slice(&choices))
            }
            ("Literal", _) => Type::Data,
            ("Annotated", [inner, metadata @ ..]) => {
                let metadata: Vec<_> = metadata.iter().map(|item| self.expr(item)).collect();
                let inner = self.declared(inner);
                Type::Annotated(self.build.alloc((inner, self.build.slice(&metadata))))
            }
            ("Callable", [.., returns]) => {
                let returns = self.declared(returns);
                Type::Callable(self.build.alloc(returns))
            }
            ("dict" | "Dict" | "Mapping" | "MutableMapping", [.., item]) => {
                let item = match self.declared(item) {
                    Type::Choice(_) => Type::Data,
                    item => item,
                };
                Type::Many(self.build.alloc(item))
            }
            (
                "list" | "List" | "set" | "Set" | "Sequence" | "Iterable" | "Iterator"
                | "AsyncIterator" | "Generator" | "AsyncGenerator",
                [item, ..],
            ) => {
                let item = self.declared(item);
                Type::Many(self.build.alloc(item))
            }
            _ => self.named(name),
        }
    }
}
