//! JSON documents that are too large to build as one tree.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::Value;

pub(crate) fn document(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is text") + "\n"
}

/// An array whose items are made as they are written.
pub(crate) struct Each<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// The fields of an object, and after them one more.
pub(crate) fn with(object: Value, key: &'static str, last: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Joined<T> {
        #[serde(flatten)]
        object: Value,
        #[serde(flatten)]
        last: BTreeMap<&'static str, T>,
    }
    Joined { object, last: [(key, last)].into() }
}
