//! The front end for Python, on ruff's parser.

mod definitions;
mod expressions;
mod resolve;
mod statements;
mod types;

use ruff_python_ast::PySourceType;
use ruff_text_size::Ranged;

use crate::builder::Builder;
use crate::{Fault, Parsed};

pub(crate) use resolve::{module_at, resolve};

struct Lowering<'a, 's> {
    build: Builder<'a>,
    source: &'s str,
    /// The names that the function being lowered declares `global` or `nonlocal`.
    outer_names: Vec<&'a str>,
}

pub(crate) fn lower<'a>(build: Builder<'a>, source: &str) -> Parsed<'a> {
    let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
    let fault = (parsed.errors().first()).map(|error| Fault::Syntax {
        message: error.error.to_string(),
        offset: error.location.start().into(),
    });
    let mut lowering = Lowering { build, source, outer_names: Vec::new() };
    let body = lowering.block(&parsed.syntax().body);
    lowering.build.finish(body, None, fault)
}

fn start(node: impl Ranged) -> u32 {
    node.start().into()
}
