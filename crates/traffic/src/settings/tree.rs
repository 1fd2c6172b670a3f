//! JSON with comments and TOML as one kind of tree, with a line for each value.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::json::{clean_name, is_too_deep};
use crate::limits::{MAX_DEPTH, MAX_TOML_DEPTH};

#[derive(Default)]
pub struct Node {
    pub line: u32,
    /// Empty for a list's item.
    pub key: String,
    value: Value,
}

#[derive(Default)]
enum Value {
    #[default]
    Absent,
    Flag(bool),
    Text(String),
    Children(Vec<Node>),
}

static ABSENT: Node = Node { line: 0, key: String::new(), value: Value::Absent };

impl Node {
    /// With a repeated key the last one counts, as it does for the hosts.
    pub fn get(&self, key: &str) -> &Self {
        self.children().iter().rfind(|child| child.key == key).unwrap_or(&ABSENT)
    }

    pub fn exists(&self) -> bool {
        !matches!(self.value, Value::Absent)
    }

    pub fn children(&self) -> &[Self] {
        if let Value::Children(children) = &self.value { children } else { &[] }
    }

    pub fn flag(&self) -> Option<bool> {
        if let Value::Flag(flag) = self.value { Some(flag) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The texts of a list, or the one text that stands in its place, each with its line.
    pub fn names(&self) -> impl Iterator<Item = (String, u32)> {
        let nodes = std::iter::once(self).chain(self.children());
        nodes.filter_map(|node| Some((clean_name(node.text()?)?, node.line)))
    }
}

/// The offsets at which lines end.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|end| *end < offset) as u32 + 1
    }
}

/// An error names the line and never quotes it, since it may hold a secret.
pub fn from_jsonc(text: &str) -> Result<Node, String> {
    if is_too_deep(text) {
        return Err(format!("it nests deeper than {MAX_DEPTH} levels"));
    }
    let lines = Lines::of(text);
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| {
            format!("line {} is not valid JSON ({})", lines.at(error.range().start), error.kind())
        })?;
    Ok(parsed.value.map(|value| json_node("", &value, &lines)).unwrap_or_default())
}

fn json_node(key: &str, value: &ast::Value, lines: &Lines) -> Node {
    let line = lines.at(value.start());
    let value = match value {
        ast::Value::BooleanLit(flag) => Value::Flag(flag.value),
        ast::Value::StringLit(text) => Value::Text(text.value.to_string()),
        ast::Value::Array(list) => {
            Value::Children(list.elements.iter().map(|item| json_node("", item, lines)).collect())
        }
        ast::Value::Object(object) => {
            let fields = object.properties.iter();
            Value::Children(
                fields.map(|field| json_node(field.name.as_str(), &field.value, lines)).collect(),
            )
        }
        _ => Value::Absent,
    };
    Node { line, key: key.to_owned(), value }
}

pub fn from_toml(text: &str) -> Result<Node, String> {
    let lines = Lines::of(text);
    let table = DeTable::parse(text).map_err(|error| {
        let line = lines.at(error.span().map_or(0, |span| span.start));
        if error.message().contains("recursion") {
            return format!(
                "it nests deeper than {MAX_TOML_DEPTH} levels, the TOML reader's limit"
            );
        }
        format!("line {line} is not valid TOML ({})", error.message())
    })?;
    Ok(toml_node("", &Spanned::new(table.span(), DeValue::Table(table.into_inner())), &lines))
}

fn toml_node(key: &str, value: &Spanned<DeValue>, lines: &Lines) -> Node {
    let line = lines.at(value.span().start);
    let value = match value.get_ref() {
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Array(list) => {
            Value::Children(list.iter().map(|item| toml_node("", item, lines)).collect())
        }
        DeValue::Table(table) => Value::Children(
            table.iter().map(|(key, value)| toml_node(key.get_ref(), value, lines)).collect(),
        ),
        _ => Value::Absent,
    };
    Node { line, key: key.to_owned(), value }
}
