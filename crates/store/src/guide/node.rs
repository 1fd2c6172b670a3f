//! YAML as a tree that knows its lines, since these documents have no fixed types: a prompt's
//! source may be a word or a list, and an answer `false` or `maybe`.

use std::fmt;

use offramp_model::date::narrow;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::yaml::Spanned;

/// A key this close to a known one is a slip, not a team's own.
const MOST_SLIPS: usize = 2;

pub(super) struct Fault {
    pub line: u32,
    pub cause: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) struct Node {
    pub line: u32,
    shape: Shape,
}

enum Shape {
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// A mapping's values under the keys that Offramp knows, and the rest.
pub(super) struct Fields<'a> {
    line: u32,
    known: Vec<(&'static str, &'a Node)>,
    pub others: Vec<(&'a str, &'a Node)>,
}

impl Node {
    pub fn fault<T>(&self, cause: impl Into<String>) -> Result<T> {
        Err(Fault { line: self.line, cause: cause.into() })
    }

    /// One item stands for a list of one.
    pub fn items(&self) -> impl Iterator<Item = &Node> {
        let items = match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        };
        items.iter().filter(|item| !item.is_blank())
    }

    pub fn text(&self) -> Result<String> {
        match &self.shape {
            Shape::Scalar(Value::String(text)) => Ok(text.trim().to_owned()),
            Shape::Scalar(value) if value.is_f64() => {
                self.fault("this reads as a fraction, where 1.10 is 1.1, so put it in quotes")
            }
            Shape::Scalar(value) => Ok(value.to_string()),
            Shape::List(_) => self.fault("one value belongs here, not a list"),
            Shape::Map(_) => {
                self.fault("a value belongs here, not keys; if it has a colon, put it in quotes")
            }
        }
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        self.items().map(Self::text).collect()
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.shape, Shape::Map(_))
    }

    /// `keys` may be written in any letter case, and with `-` or nothing for `_`.
    pub fn fields(&self, keys: &[&'static str]) -> Result<Fields<'_>> {
        let Shape::Map(entries) = &self.shape else {
            return self.fault(format!("keys belong here, such as `{}:`", keys[0]));
        };
        let mut fields = Fields { line: self.line, known: Vec::new(), others: Vec::new() };
        for (typed, value) in entries {
            match nearest(typed, keys) {
                Some((key, 0)) if fields.known.iter().any(|it| it.0 == key) => {
                    return value.fault(format!("`{key}` is given twice"));
                }
                Some((key, 0)) => fields.known.push((key, value)),
                Some((key, _)) => {
                    return value
                        .fault(format!("`{typed}` is not a key here; the nearest is `{key}`"));
                }
                None => fields.others.push((typed, value)),
            }
        }
        Ok(fields)
    }

    pub fn json(&self) -> Value {
        match &self.shape {
            Shape::Scalar(value) => value.clone(),
            Shape::List(items) => items.iter().map(Self::json).collect(),
            Shape::Map(entries) => entries.iter().map(|(key, it)| (key, it.json())).collect(),
        }
    }

    fn is_blank(&self) -> bool {
        let Shape::Scalar(value) = &self.shape else { return false };
        value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
    }
}

impl<'a> Fields<'a> {
    /// A key with a blank value is as good as left out.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.known.iter().find(|it| it.0 == key && !it.1.is_blank()).map(|it| it.1)
    }

    pub fn need(&self, key: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| Fault { line: self.line, cause: format!("`{key}` is missing") })
    }

    pub fn read<T>(&self, key: &str, read: impl Fn(&Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.read(key, Node::text)
    }

    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.read(key, Node::texts)?.unwrap_or_default())
    }

    pub fn items(&self, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    /// For where a key of a team's own could not be kept.
    pub fn refuse_others(self, keys: &[&str]) -> Result<Self> {
        match self.others.first() {
            Some((key, value)) => {
                value.fault(format!("`{key}` is not a key here; the keys are {}", keys.join(", ")))
            }
            None => Ok(self),
        }
    }
}

/// Letters and digits alone, in lower case.
pub(super) fn folded(word: &str) -> String {
    narrow(word).chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The key that `typed` is or may be a slip for, with the number of slips.
pub(crate) fn nearest(typed: &str, keys: &[&'static str]) -> Option<(&'static str, usize)> {
    let typed = folded(typed);
    let near = keys.iter().filter_map(|&key| {
        let wanted = folded(key);
        // A short key has room for one slip only: `keep` is no slip for `key`.
        let most = if wanted.len() > 6 { MOST_SLIPS } else { 1 };
        let slips = (typed.len().abs_diff(wanted.len()) <= most)
            .then(|| strsim::osa_distance(&typed, &wanted))?;
        (slips <= most).then_some((key, slips))
    });
    near.min_by_key(|&(_, slips)| slips)
}

fn line_of<T>(spanned: &Spanned<T>) -> u32 {
    spanned.referenced.line().try_into().unwrap_or(u32::MAX)
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let shape = Spanned::<Shape>::deserialize(from)?;
        Ok(Self { line: line_of(&shape), shape: shape.value })
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_any(AnyShape)
    }
}

struct AnyShape;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: Error>(self, value: $type) -> std::result::Result<Shape, E> {
            Ok(Shape::Scalar(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyShape {
    type Value = Shape;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value, a list or keys")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(self) -> std::result::Result<Shape, E> {
        Ok(Shape::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut from: A) -> std::result::Result<Shape, A::Error> {
        std::iter::from_fn(|| from.next_element().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> std::result::Result<Shape, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = from.next_entry::<Spanned<String>, Node>()? {
            // People look for a value by its key, which may stand a line above it.
            let value = Node { line: line_of(&key), ..value };
            entries.push((key.value, value));
        }
        Ok(Shape::Map(entries))
    }
}
