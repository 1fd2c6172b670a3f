//! What is known of the compiled languages' libraries. It is read only once one of them is met.

use std::sync::LazyLock;

use offramp_syntax::Language;
use rustc_hash::{FxHashMap, FxHashSet};

use super::schema::{Library, Like, Words};
use super::{Knowledge, parse};

const FILES: &[(&str, &str)] = &embedded![
    "mcp-go",
    "mcp-csharp",
    "mcp-jvm",
    "mcp-rust",
    "methods",
    "go",
    "csharp",
    "jvm",
    "rust",
    "services",
];

const PLATFORMS: [Language; 4] = [Language::Go, Language::CSharp, Language::Java, Language::Rust];

pub static COMPILED: LazyLock<Compiled> = LazyLock::new(Compiled::load);

pub struct Compiled {
    pub(super) knowledge: Knowledge,
    likes: FxHashMap<String, Like>,
    pub setters: FxHashMap<String, String>,
    /// Each library's namespace, and those that hold it.
    namespaces: FxHashSet<(Language, String)>,
    /// The libraries that have an extension method, or a setting, of each name.
    owners: FxHashMap<String, Vec<usize>>,
}

impl Compiled {
    fn load() -> Self {
        let mut files = parse(FILES);
        let (mut likes, mut setters) = (FxHashMap::default(), FxHashMap::default());
        for file in &mut files {
            for (like, names) in &file.methods {
                likes.extend(names.iter().map(|name| (folded(name), *like)));
            }
            setters.extend(std::mem::take(&mut file.setters));
        }
        let knowledge = Knowledge::new(files, &PLATFORMS);
        let (mut namespaces, mut owners) =
            (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        let imports = PLATFORMS
            .iter()
            .flat_map(|it| knowledge.by_import[*it as usize].keys().map(move |name| (it, name)));
        for (language, name) in imports {
            let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
            namespaces.extend(ends.map(|end| (*language, name[..end].to_owned())));
        }
        for (index, library) in knowledge.libraries.iter().enumerate() {
            for name in library.extensions.iter().chain(library.settings.iter()) {
                owners.entry(name.to_owned()).or_default().push(index);
            }
        }
        Self { knowledge, likes, setters, namespaces, owners }
    }

    pub fn has_namespace(&self, language: Language, name: &str) -> bool {
        self.namespaces.contains(&(language.platform(), name.to_owned()))
    }

    /// The first import name of the library that has a type.
    pub fn with_type(&self, language: Language, name: &str) -> Option<&str> {
        let mut libraries = self.knowledge.libraries_of(language);
        libraries.find(|library| library.types.matches(name))?.imports(language).iter().next()
    }

    pub fn with_extension(&self, language: Language, name: &str) -> Option<&str> {
        self.owner(language, name, |library| &library.extensions)
    }

    pub fn with_setting(&self, language: Language, name: &str) -> Option<&str> {
        self.owner(language, name, |library| &library.settings)
    }

    fn owner(&self, language: Language, name: &str, list: fn(&Library) -> &Words) -> Option<&str> {
        let libraries =
            self.owners.get(name)?.iter().map(|&index| &self.knowledge.libraries[index]);
        libraries
            .filter(|it| list(it).matches(name))
            .find_map(|it| it.imports(language).iter().next())
    }

    pub fn like(&self, method: &str) -> Option<Like> {
        self.likes.get(&folded(method.strip_suffix("Async").unwrap_or(method))).copied()
    }
}

fn folded(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

/// Go and C# start a public method's name with a capital.
pub(super) fn matches_uncapitalised(patterns: &Words, name: &str) -> bool {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    patterns.matches(&first.chain(letters).collect::<String>())
}
