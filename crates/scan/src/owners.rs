//! CODEOWNERS, as GitHub and GitLab each read it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet};
use offramp_model::Location;
use offramp_model::repository::{CodeOwners, Repository};

const GITHUB_FILES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];
const GITLAB_FILES: [&str; 4] =
    ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS", ".github/CODEOWNERS"];
const WILD: [char; 3] = ['*', '?', '\\'];

struct Rule {
    section: String,
    is_exclusion: bool,
    line: CodeOwners,
    globs: Vec<String>,
    /// Text that every matching path holds. Few of thousands of rules get past it to be compiled.
    fragment: String,
    matcher: OnceLock<GlobSet>,
}

impl Rule {
    fn matches(&self, path: &str) -> bool {
        let compile = || {
            let globs = self.globs.iter().filter_map(|glob| {
                GlobBuilder::new(glob).literal_separator(true).backslash_escape(true).build().ok()
            });
            GlobSet::new(globs).unwrap_or_default()
        };
        path.contains(&self.fragment) && self.matcher.get_or_init(compile).is_match(path)
    }
}

pub struct Owners {
    rules: Vec<Rule>,
    /// By a name that a matching path has among its parts, or the empty one.
    rules_by_name: HashMap<String, Vec<usize>>,
    folder: String,
}

impl Owners {
    /// Those of the checkout that `root` lies in.
    pub fn read(root: &Path, repository: &Repository) -> Option<Self> {
        let top = root.ancestors().nth(repository.folder.matches('/').count())?;
        let is_on_gitlab = repository.key.split('/').next().is_some_and(|it| it.contains("gitlab"));
        let files = if is_on_gitlab { GITLAB_FILES } else { GITHUB_FILES };
        // A link could lead anywhere, and its lines would be shown.
        let is_plain = |file: &&str| top.join(file).symlink_metadata().is_ok_and(|it| it.is_file());
        let file = files.into_iter().find(is_plain)?;
        let text = crate::survey::read_text(&top.join(file)).ok()??;
        let has_sections = text.lines().any(|line| section_header(line.trim()).is_some());
        let is_gitlab = file.starts_with(".gitlab")
            || (!file.starts_with(".github") && (is_on_gitlab || has_sections));
        Some(Self::parse(file, &text, is_gitlab, repository.folder.clone()))
    }

    fn parse(file: &str, text: &str, is_gitlab: bool, folder: String) -> Self {
        let (mut rules, mut rules_by_name) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        let (mut section, mut defaults) = (String::new(), Vec::new());
        for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
            if let Some((name, rest)) = section_header(text).filter(|_| is_gitlab) {
                (section, defaults) = (name.to_lowercase(), owners_in(rest));
                continue;
            }
            let (pattern, rest) = split_pattern(text);
            let is_exclusion = pattern.starts_with('!');
            if pattern.is_empty() || pattern.starts_with('#') || (is_exclusion && !is_gitlab) {
                continue;
            }
            let mut owners = owners_in(if is_gitlab {
                rest
            } else {
                rest.split('#').next().unwrap_or_default()
            });
            if owners.is_empty() {
                owners.clone_from(&defaults);
            }
            let pattern = pattern.trim_start_matches('!');
            // A class or a choice may hold any character, so only what comes before one counts.
            let plain = pattern.split(['[', '{']).next().unwrap_or_default();
            let whole_parts = &plain
                [..if plain == pattern { plain.len() } else { plain.rfind('/').unwrap_or(0) }];
            let name = whole_parts.rsplit('/').find(|it| !it.is_empty() && !it.contains(WILD));
            rules_by_name.entry(name.unwrap_or_default().to_owned()).or_default().push(rules.len());
            let fragments = plain.split(WILD).map(|it| it.trim_matches('/'));
            let location = Location { file: file.to_owned(), line };
            rules.push(Rule {
                section: section.clone(),
                is_exclusion,
                line: CodeOwners { owners, location, text: text.to_owned() },
                globs: globs_of(pattern, is_gitlab),
                fragment: fragments.max_by_key(|it| it.len()).unwrap_or_default().to_owned(),
                matcher: OnceLock::new(),
            });
        }
        Self { rules, rules_by_name, folder }
    }

    /// In each section, the last line that matches, if it names anyone.
    pub fn of(&self, file: &str) -> Vec<CodeOwners> {
        let path = format!("{}{file}", self.folder);
        let names = path.split('/').chain([""]);
        let mut near: Vec<_> =
            names.filter_map(|it| self.rules_by_name.get(it)).flatten().collect();
        near.sort_unstable();
        let mut last: BTreeMap<&str, &Rule> = BTreeMap::new();
        for rule in near.into_iter().map(|&it| &self.rules[it]).filter(|it| it.matches(&path)) {
            let held = last.entry(&rule.section).or_insert(rule);
            if !held.is_exclusion {
                *held = rule;
            }
        }
        let owned = last.into_values().filter(|it| !it.is_exclusion && !it.line.owners.is_empty());
        owned.map(|rule| rule.line.clone()).collect()
    }
}

/// The name in `[Name]`, `^[Name]` or `[Name][2]`, and the default owners after it.
fn section_header(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim_start_matches('^').strip_prefix('[')?.split_once(']')?;
    (rest.is_empty() || rest.starts_with([' ', '\t', '['])).then_some((name, rest))
}

/// A backslash keeps a space in the pattern.
fn split_pattern(line: &str) -> (&str, &str) {
    let mut spaces = line.match_indices([' ', '\t']).map(|(at, _)| at);
    line.split_at(spaces.find(|&at| !line[..at].ends_with('\\')).unwrap_or(line.len()))
}

fn owners_in(text: &str) -> Vec<String> {
    text.split_whitespace().filter(|word| word.contains('@')).map(str::to_owned).collect()
}

fn globs_of(pattern: &str, is_gitlab: bool) -> Vec<String> {
    let path = pattern.trim_matches('/');
    let is_anchored = pattern.starts_with('/') || (!is_gitlab && path.contains('/'));
    let glob = if is_anchored { path.to_owned() } else { format!("**/{path}") };
    match pattern {
        "/" => vec!["**".to_owned()],
        _ if pattern.ends_with('/') => vec![format!("{glob}/**")],
        _ if is_gitlab || pattern.ends_with("/*") => vec![glob],
        _ => vec![format!("{glob}/**"), glob],
    }
}

#[cfg(test)]
mod tests {
    fn owners(text: &str, is_gitlab: bool, file: &str) -> String {
        let owners = super::Owners::parse("CODEOWNERS", text, is_gitlab, String::new());
        let lines = owners.of(file);
        lines.into_iter().flat_map(|line| line.owners).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn on_github_the_last_line_that_matches_decides() {
        let text = "\u{feff}* @all\r\n*.py @python # @nobody\ndocs/* @docs\nsrc/billing @billing\n\
            /src/billing/free.py\nmy\\ tools/ @tools\n!*.py @negated\n";
        for (file, expected) in [
            ("README.md", "@all"),
            ("a/b.py", "@python"),
            ("docs/a.md", "@docs"),
            ("docs/deep/a.md", "@all"),
            ("src/billing/a/b.py", "@billing"),
            ("old/src/billing/a.ts", "@all"),
            ("src/billing/free.py", ""),
            ("x/my tools/a.py", "@tools"),
        ] {
            assert_eq!(owners(text, false, file), expected, "{file}");
        }
    }

    #[test]
    fn on_gitlab_each_section_has_its_say() {
        let text =
            "* @all\n[Backend][2] @backend\n*.py\n!gen/*.py\nsrc/a.py @a\n^[BACKEND]\nb.py @b\n";
        for (file, expected) in [
            ("x.py", "@all @backend"),
            ("old/src/a.py", "@all @a"),
            ("b.py", "@all @b"),
            ("gen/b.py", "@all"),
        ] {
            assert_eq!(owners(text, true, file), expected, "{file}");
        }
    }

    #[test]
    fn fuzz_codeowners() {
        let samples =
            &["* @a\n/src/**/a.py @b # c\n", "[A][2] @a\n!src/\nmy\\ tools/[ab]?.py @b\n"];
        let words = &[
            "*", "**", "/", "\\", "[", "]", "{", ",", "}", "!", "^", "?", " @c", "\n", "é", "src",
        ];
        offramp_fuzz::Target { name: "owners", cases: 300, samples, words }.run_on_text(|text| {
            for is_gitlab in [false, true] {
                let quick = super::Owners::parse("CODEOWNERS", text, is_gitlab, String::new());
                let mut plain = super::Owners::parse("CODEOWNERS", text, is_gitlab, String::new());
                plain.rules_by_name = [(String::new(), (0..plain.rules.len()).collect())].into();
                plain.rules.iter_mut().for_each(|rule| rule.fragment.clear());
                for file in ["a.py", "src/a.py", "src/é/a.py", "my tools/ab.py"] {
                    assert_eq!(quick.of(file), plain.of(file), "{file}");
                }
            }
        });
    }
}
