//! What the compiled languages add to evaluation: names that are declared instead of assigned,
//! overloads and interfaces, libraries' data types, and the methods of their standard libraries.

mod classes;
mod declarations;
mod heirs;
mod members;
mod methods;
mod names;
mod namespaces;
mod objects;
mod standard;
mod values;

use offramp_syntax::Namespaces;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::heap::ObjectId;
use super::value::Value;
use crate::knowledge::schema::Like;
use crate::survey::Survey;
pub use declarations::HANDLER;
pub use members::is_for_last;
pub use methods::stores_arguments;
use names::Place;

/// What has been looked up or computed so far.
#[derive(Default)]
pub struct Linker<'a> {
    pub namespaces: Namespaces<'a>,
    /// For each file, the positions of its definitions by name.
    positions: FxHashMap<u32, FxHashMap<&'a str, Vec<usize>>>,
    /// The value of each definition that has been needed, by its file.
    values: FxHashMap<(u32, &'a str), Value<'a>>,
    /// What a file means by a name in a namespace, or with none by a bare name.
    places: FxHashMap<(u32, Option<&'a str>, &'a str), Option<Place<'a>>>,
    /// The imports being followed, since they can form a cycle.
    sought: Vec<(u32, &'a str)>,
    opened: FxHashMap<u32, &'a [Value<'a>]>,
    initialised: FxHashSet<&'a str>,
    /// The classes of each file that has been defined whole.
    classes: FxHashMap<u32, Vec<ObjectId>>,
    declared: FxHashSet<u32>,
    /// The positions of a class's members by name, and its methods.
    members: FxHashMap<(ObjectId, &'a str), Members<'a>>,
    heirs: FxHashMap<ObjectId, Option<&'a [ObjectId]>>,
    likes: FxHashMap<&'a str, Option<Like>>,
}

#[derive(Default)]
struct Members<'a> {
    positions: SmallVec<[usize; 1]>,
    methods: SmallVec<[Value<'a>; 1]>,
}

impl<'a> Linker<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { namespaces: survey.namespaces(), ..Self::default() }
    }
}

/// Whether two names differ only in how their words are written, as `MaxTokens` and `max_tokens` do.
pub fn same_word(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// `name` without a first word that is one of these, as `Name` is of `getName`.
fn after_verb<'n>(name: &'n str, verbs: &[&str]) -> Option<&'n str> {
    verbs.iter().find_map(|verb| {
        let (first, rest) = name.split_at_checked(verb.len())?;
        let is_word = rest.starts_with(|c: char| c.is_uppercase() || c == '_');
        (is_word && first.eq_ignore_ascii_case(verb)).then(|| rest.trim_start_matches('_'))
    })
}
