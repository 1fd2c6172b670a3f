//! The front end for TypeScript and JavaScript, on oxc.

mod definitions;
mod expressions;
mod modules;
mod resolve;
mod statements;
mod types;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::builder::Builder;
use crate::ir::Expr;
use crate::{Fault, Parsed};

pub(crate) use resolve::resolve;

struct Lowering<'a> {
    build: Builder<'a>,
    exports: Vec<(&'a str, Expr<'a>)>,
}

pub(crate) fn source_type(path: &str) -> SourceType {
    let source_type = SourceType::from_path(path).unwrap_or_default();
    source_type.with_jsx(source_type.is_jsx() || source_type.is_javascript())
}

pub(crate) fn lower<'a>(
    build: Builder<'a>,
    scratch: &Allocator,
    path: &str,
    source: &str,
) -> Parsed<'a> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(scratch, source, source_type(path)).with_options(options).parse();
    // After the errors that oxc recovers from, the tree is whole.
    let fault = parsed.diagnostics.last().filter(|_| parsed.panicked).map(|error| Fault::Syntax {
        message: error.message.to_string(),
        offset: error.labels.first().map_or(0, |label| label.offset()),
    });
    let mut lowering = Lowering { build, exports: Vec::new() };
    let body = lowering.statements(&parsed.program.body);
    lowering.build.finish(&body, Some(&lowering.exports), fault)
}
