//! A library value is known by the names that lead to it, such as `httpx`, `Client`, `post`.
//! Each distinct path is matched against the rules once.

use offramp_model::Effect;
use offramp_syntax::Language;
use rustc_hash::FxHashMap;

use super::schema::{Action, Gives, Library, Meaning, Note, Rule, Words};
use super::{KNOWLEDGE, Libraries, UNTRACED, glob};

/// Rules look at the end of a path, so a longer one forgets its start.
const MAX_NAMES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathId(u32);

pub struct Path<'a> {
    pub package: &'a str,
    pub names: Vec<&'a str>,
    language: Language,
    pub library: Option<&'a Library>,
    /// The rules that say what a call does.
    pub rules: Vec<&'a Rule>,
    pub meaning: Option<&'a Meaning>,
    /// The effect that the library lists for it by name.
    pub listed: Option<Effect>,
    pub otherwise: Effect,
    pub note: Option<Note>,
    pub prepares: bool,
    pub is_on_path: bool,
    /// Called with no arguments, it gives plain data.
    pub gives_plain: bool,
    /// The path of its first two names, where it has more.
    stem: Option<PathId>,
    /// The effect of performing the statement that it builds, and the name that says so.
    stated: Option<(Effect, &'a str)>,
}

impl<'a> Path<'a> {
    pub fn last_name(&self) -> &'a str {
        self.names.last().copied().unwrap_or(self.package)
    }

    pub fn gives(&self) -> Gives {
        self.library.map_or(Gives::Handles, |library| library.gives)
    }

    pub fn is_known(&self) -> bool {
        self.listed.is_some() || !self.rules.is_empty()
    }

    pub fn registers(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule.does, Some(Action::Register(_))))
    }

    /// It only ever computes data.
    pub fn is_plain(&self) -> bool {
        self.gives() == Gives::Data
            && self.listed.is_none_or(|effect| effect == Effect::Bookkeeping)
            && self.otherwise == Effect::Bookkeeping
    }

    /// How a report names a call to it.
    pub fn label(&self) -> String {
        match self.names.last() {
            Some(name) if self.package.starts_with('<') => format!("{name}()"),
            Some(name) => format!("{}.{name}()", self.package),
            None => format!("{}()", self.package),
        }
    }
}

pub struct Paths<'a> {
    libraries: &'a Libraries,
    paths: Vec<Path<'a>>,
    roots: FxHashMap<(Language, &'a str), PathId>,
    children: FxHashMap<(PathId, &'a str), PathId>,
}

impl<'a> std::ops::Index<PathId> for Paths<'a> {
    type Output = Path<'a>;

    fn index(&self, id: PathId) -> &Path<'a> {
        &self.paths[id.0 as usize]
    }
}

impl<'a> Paths<'a> {
    pub fn new(libraries: &'a Libraries) -> Self {
        Self {
            libraries,
            paths: Vec::new(),
            roots: FxHashMap::default(),
            children: FxHashMap::default(),
        }
    }

    pub fn root(&mut self, language: Language, package: &'a str) -> PathId {
        let language = language.platform();
        if let Some(&id) = self.roots.get(&(language, package)) {
            return id;
        }
        let id = self.add(language, package, Vec::new(), None);
        self.roots.insert((language, package), id);
        id
    }

    pub fn child(&mut self, parent: PathId, name: &'a str) -> PathId {
        if let Some(&id) = self.children.get(&(parent, name)) {
            return id;
        }
        let Path { language, package, names, stated, library, stem, .. } = &self[parent];
        let id = match (library, *stem) {
            // With no rules to match, the names between say nothing, and would only keep values apart.
            (None, Some(stem)) => self.child(stem, name),
            (_, stem) => {
                let stem = stem.or((names.len() == 2).then_some(parent));
                let names = [&names[names.len().saturating_sub(MAX_NAMES)..], &[name]].concat();
                let id = self.add(*language, package, names, *stated);
                self.paths[id.0 as usize].stem = stem;
                id
            }
        };
        self.children.insert((parent, name), id);
        id
    }

    pub fn stated_effect(&self, id: PathId) -> Option<(Effect, String)> {
        self[id].stated.map(|(effect, name)| (effect, format!("{} {name}", self[id].package)))
    }

    fn add(
        &mut self,
        language: Language,
        package: &'a str,
        names: Vec<&'a str>,
        inherited: Option<(Effect, &'a str)>,
    ) -> PathId {
        // Python nests unrelated libraries under one name, as in `os.path` and `google.genai`.
        let levels = if matches!(language, Language::Python | Language::Rust) { 2 } else { 0 };
        let nested = (names.iter().take(levels)).scan(package.to_owned(), |dotted, name| {
            dotted.extend([".", name]);
            Some(self.libraries.get(language, dotted))
        });
        let library = nested.flatten().last().or_else(|| self.libraries.get(language, package));
        let family = std::iter::successors(library, |library| {
            KNOWLEDGE.library(language, library.extends.as_ref()?)
        });
        let whole = [&[package], &names[..]].concat();
        let name = whole[whole.len() - 1];
        let fits =
            |patterns: &Words| patterns.ending_like(name).any(|pattern| ends_with(&whole, pattern));
        let matching: Vec<&Rule> = family
            .clone()
            .flat_map(|library| &library.rule)
            .filter(|rule| fits(&rule.at))
            .collect();
        let otherwise =
            family.clone().find_map(|library| library.otherwise).unwrap_or(Effect::Unknown);
        // A known client's default export is its class.
        let is_client = names.is_empty() && library.is_some() && otherwise == Effect::Unknown;
        let builds_object = match language.is_compiled() {
            true => name == "new",
            false => is_client || name.starts_with(char::is_uppercase) && package != UNTRACED,
        };
        let is_data_method =
            names.len() > 1 && KNOWLEDGE.is_data_method(language, name) && name != "get";
        let computes = builds_object
            || is_data_method
            || otherwise == Effect::Unknown && KNOWLEDGE.only_computes(language, name);
        let otherwise = if computes { Effect::Bookkeeping } else { otherwise };
        // Reads come first, since a list of writes may end in a pattern for all the rest.
        let order = [Effect::Read, Effect::Destructive, Effect::Write];
        let mut builds = family.clone().flat_map(|library| {
            order.iter().filter_map(|effect| library.builds.get_key_value(effect))
        });
        let stated = builds.find(|(_, patterns)| fits(patterns)).map(|(effect, _)| (*effect, name));
        let mut notes = family.clone().flat_map(|library| &library.notes);
        let note = notes.find(|(_, patterns)| fits(patterns)).map(|(note, _)| *note);
        let prepares = family.clone().any(|library| fits(&library.prepares));
        let is_on_path = family.clone().any(|library| fits(&library.on_path));
        let listed = family.into_iter().find_map(|library| {
            let lists = [
                (&library.unknown, Effect::Unknown),
                (&library.pure, Effect::Bookkeeping),
                (&library.destructive, Effect::Destructive),
                (&library.write, Effect::Write),
                (&library.read, Effect::Read),
            ];
            lists.into_iter().find(|(patterns, _)| fits(patterns)).map(|(_, effect)| effect)
        });
        self.paths.push(Path {
            package,
            names,
            language,
            library,
            meaning: matching.iter().find_map(|rule| rule.is.as_ref()),
            rules: matching.into_iter().filter(|rule| rule.does.is_some()).collect(),
            listed,
            otherwise,
            note,
            prepares,
            is_on_path,
            gives_plain: is_data_method
                && listed.is_none()
                && KNOWLEDGE.plain_results.matches(name),
            stem: None,
            stated: stated.max(inherited),
        });
        PathId(self.paths.len() as u32 - 1)
    }
}

/// Whether `names` end as a dotted pattern says. `**` stands for any run of names.
fn ends_with(names: &[&str], pattern: &str) -> bool {
    let (earlier, last) = pattern.rsplit_once('.').unwrap_or(("", pattern));
    if last == "**" {
        return (1..=names.len()).any(|end| ends_with(&names[..end], earlier));
    }
    names.split_last().is_some_and(|(name, before)| {
        glob(last, name) && (earlier.is_empty() || ends_with(before, earlier))
    })
}
