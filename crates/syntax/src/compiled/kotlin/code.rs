//! Kotlin's statements and expressions.

use tree_sitter::Node;

use super::super::Lowering;
use super::super::control::Case;
use super::super::node::Syntax;
use crate::ir::{Argument, Binding, Expr, FunctionKind, Stmt, Target, Type};

pub(super) fn lower<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>) -> Option<Expr<'a>> {
    Some(match node.kind() {
        "identifier" => match l.text(node) {
            "null" => Expr::Null,
            word @ ("true" | "false") => Expr::Bool(word == "true"),
            "break" => l.emit(Stmt::Break),
            "continue" => l.emit(Stmt::Continue),
            _ => l.name(node),
        },
        "navigation_expression" | "call_expression" | "index_expression" => {
            // The grammar gives the `!` of `!a.b()` to `a`.
            let (value, is_negated) = postfix(l, node);
            if is_negated { l.build.not(value) } else { value }
        }
        "callable_reference" => match node.one("user_type") {
            None => l.name(node.last()),
            owner => l.member(super::type_name(l, owner), node.one("identifier")),
        },
        "unary_expression" if node.has("!!") => l.expr(node.first()),
        "annotated_expression" | "labeled_expression" | "annotated_lambda" => l.expr(node.last()),
        "annotation" => {
            let call = node.one("constructor_invocation");
            let name = super::type_name(l, call.unwrap_or(node).one("user_type"));
            let arguments = arguments(l, call.one("value_arguments"));
            l.construct(name, &arguments, node.at())
        }
        "collection_literal" => l.list(&node.parts()),
        "infix_expression" => {
            let &[left, name, right] = &node.parts()[..] else { return None };
            if l.text(name) == "to" {
                return Some(l.list(&[left, right]));
            }
            let (receiver, arguments) = (l.expr(left), l.positional(&[right]));
            l.build.call(l.member(receiver, name), &arguments, name.at())
        }
        "as_expression" => {
            let (value, declared) = (l.expr(node.field("left")), l.declared(node.field("right")));
            l.typed(value, declared)
        }
        "is_expression" | "in_expression" => {
            let subject = l.expr(node.field("left"));
            test(l, node, subject)
        }
        "lambda_literal" => lambda(l, node),
        "anonymous_function" => super::function(l, "", FunctionKind::Closure, node),
        "object_literal" => super::class(l, node),
        "function_declaration" | "class_declaration" => {
            let name = node.field("name");
            let value = match node.kind() {
                "class_declaration" => super::class(l, node),
                _ => super::function(l, l.text(name), FunctionKind::Closure, node),
            };
            let target = l.variable(name);
            l.store(target, value)
        }
        "property_declaration" => {
            declare(l, node);
            Expr::Null
        }
        "block" => l.scoped(|l| l.sequence(&node.parts())),
        "if_expression" => {
            let yes = node.after(")").filter(|&it| Some(it) != node.after("else"));
            l.either([node.field("condition"), yes, node.after("else")])
        }
        "when_expression" => l.scoped(|l| when(l, node)),
        "for_statement" => {
            let items = l.expr(node.after("in"));
            l.each(items, |l| variables(l, declaration_in(node)), node.after(")"))
        }
        "try_expression" => {
            let handlers: Vec<_> = node
                .all("catch_block")
                .into_iter()
                .map(|it| [it.after(":"), it.one("identifier"), it.one("block")])
                .collect();
            l.attempt(node.one("block"), &handlers, node.one("finally_block").first())
        }
        _ => return None,
    })
}

fn declaration_in(node: Node<'_>) -> Option<Node<'_>> {
    node.one("variable_declaration").or(node.one("multi_variable_declaration"))
}

pub(super) fn variables<'a>(l: &mut Lowering<'a, '_>, node: Option<Node<'_>>) -> Target<'a> {
    if !node.is("multi_variable_declaration") {
        return l.variable(node.one("identifier"));
    }
    let targets: Vec<_> =
        node.parts().into_iter().map(|it| l.variable(it.one("identifier"))).collect();
    Target::List(l.build.slice(&targets), None)
}

/// Gives what reads the variable.
fn declare<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>) -> Expr<'a> {
    let variable = declaration_in(node);
    let (value, declared) = (l.expr(super::first_value(node)), l.declared(variable.after(":")));
    let target = variables(l, variable);
    l.store(target, l.typed(value, declared));
    l.name(variable.one("identifier"))
}

pub(super) fn arguments<'a>(l: &mut Lowering<'a, '_>, list: Option<Node<'_>>) -> Vec<Argument<'a>> {
    let argument = |node: Node<'_>| match (node.first().filter(|_| node.has("=")), node.last()) {
        (Some(name), value) => {
            let value = l.expr(value);
            l.keyword(name, value)
        }
        (None, value) if value.is("spread_expression") => Argument::Spread(l.expr(value.first())),
        (None, value) if node.has("*") => Argument::Spread(l.expr(value)),
        (None, value) => Argument::Positional(l.expr(value)),
    };
    list.parts().into_iter().map(argument).collect()
}

/// A chain of members, calls and indices, and whether it starts with a `!`.
fn postfix<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>) -> (Expr<'a>, bool) {
    let inner = |l: &mut Lowering<'a, '_>, node: Option<Node<'_>>| {
        node.and_then(|node| l.nested(node, |l| postfix(l, node))).unwrap_or((Expr::DATA, false))
    };
    match node.kind() {
        "unary_expression" if node.has("!") => (l.expr(node.last()), true),
        "navigation_expression" => {
            let (object, is_negated) = inner(l, node.first());
            let is_class = l.text(node.last()) == "class";
            (if is_class { Expr::DATA } else { l.member(object, node.last()) }, is_negated)
        }
        "index_expression" => {
            let ((object, is_negated), key) = (inner(l, node.first()), l.expr(node.last()));
            (Expr::Index(l.pair(object, key)), is_negated)
        }
        "call_expression" => {
            // A lambda after the brackets is the last argument of the same call.
            let is_continued = !node.has("value_arguments") && node.first().is("call_expression");
            let head = if is_continued { node.first() } else { Some(node) };
            let (callee, is_negated) = inner(l, head.first());
            let mut given = arguments(l, head.one("value_arguments"));
            let lambdas =
                [head.filter(|_| is_continued), Some(node)].map(|it| it.one("annotated_lambda"));
            given.extend(l.positional(&lambdas.into_iter().flatten().collect::<Vec<_>>()));
            let is_type = callee.last_name().is_some_and(|it| it.starts_with(char::is_uppercase));
            let call = match is_type {
                true => l.construct(callee, &given, node.at()),
                false => l.build.call(callee, &given, node.at()),
            };
            (call, is_negated)
        }
        _ => (l.expr(node), false),
    }
}

fn lambda<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>) -> Expr<'a> {
    l.function(("", FunctionKind::Lambda, Type::Unknown), node.span(), |l| {
        let mut body = node.parts();
        body.retain(|part| !part.is("lambda_parameters"));
        let mut parameters = super::parameters(l, node.one("lambda_parameters"));
        if parameters.is_empty() {
            // With no argument, `it` is still that of the lambda around it.
            let it = l.parameter(Target::Name("it", Binding::Block), Type::Unknown, false);
            parameters.push(crate::ir::Parameter { default: Some(Expr::Name("it")), ..it });
        }
        (parameters, l.sequence(&body))
    })
}

fn test<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>, subject: Expr<'a>) -> Expr<'a> {
    let test = match node.kind() {
        "is_expression" | "type_test" => l.is_of_type(subject, node.last(), None),
        _ => {
            let container = l.expr(node.last());
            Expr::In(l.pair(subject, container))
        }
    };
    if node.has("!is") || node.has("!in") { l.build.not(test) } else { test }
}

fn when<'a>(l: &mut Lowering<'a, '_>, node: Node<'_>) -> Expr<'a> {
    let subject = node.one("when_subject").map(|head| {
        let value = if head.has("=") { declare(l, head) } else { l.expr(head.last()) };
        l.hold(value)
    });
    let mut cases = Vec::new();
    for entry in node.all("when_entry") {
        let lower = |condition: Node<'_>| match (subject, condition.kind()) {
            (Some(subject), "type_test" | "range_test") => test(l, condition, subject),
            _ => {
                let value = l.expr(condition);
                subject.map_or(value, |subject| Expr::Equal(l.pair(subject, value)))
            }
        };
        let tests: Vec<_> = entry.fields("condition").into_iter().map(lower).collect();
        let body = l.arm_of(entry.after("->"));
        cases.push(Case { is_default: tests.is_empty(), tests, body, falls_through: false });
    }
    l.select(cases)
}
