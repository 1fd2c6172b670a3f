//! One source file, as text.

use super::manifests::Packages;
use super::{Marks, marks, scope};
use crate::knowledge::Libraries;
use offramp_model::code::{SkipReason, SkippedFile};
use offramp_model::{Location, Scope};
use offramp_syntax::{Language, namespaces_of};
use std::path::Path;
use std::sync::OnceLock;

const MAX_SOURCE_BYTES: u64 = 5 << 20;

/// No person writes lines this long on average.
const MINIFIED_LINE_BYTES: usize = 1000;

pub struct SourceFile {
    pub path: String,
    pub language: Language,
    pub scope: Scope,
    /// Index into [`super::Survey::packages`].
    pub package: usize,
    pub text: String,
    pub marks: Marks,
    line_starts: OnceLock<Vec<u32>>,
    /// The namespaces that it adds to. An SDK's own source has none, so that it is never entered.
    pub(super) namespaces: Vec<String>,
}

pub fn source_language(path: &str) -> Option<Language> {
    let (stem, extension) = path.rsplit_once('.')?;
    let is_declaration = stem.ends_with(".d") && extension.ends_with("ts");
    Language::of_extension(extension).filter(|_| !is_declaration)
}

/// The file's text, or `None` past the limit on size.
pub fn read_text(path: &Path) -> std::io::Result<Option<String>> {
    use std::io::Read;
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_SOURCE_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(Some(
        String::from_utf8(bytes)
            .unwrap_or_else(|error| encoding_rs::UTF_8.decode(error.as_bytes()).0.into_owned()),
    ))
}

impl SourceFile {
    pub(super) fn read(
        root: &Path,
        path: &str,
        language: Language,
        packages: &Packages,
        (libraries, own_marks): (&Libraries, &marks::Finder),
    ) -> Result<Self, SkippedFile> {
        let scope = scope::of(path);
        let package = packages.holding(path);
        let skip = |reason, message: String| SkippedFile {
            file: path.to_owned(),
            line: None,
            reason,
            message,
            // Its text was not seen, so its package has to speak for it.
            leaves_scan_incomplete: reason != SkipReason::NotSource
                && scope != Scope::Test
                && packages[package].has_sdk(),
        };
        let text = match read_text(&root.join(path)) {
            Ok(Some(text)) => text,
            Ok(None) => {
                let message = "It is over the limit of 5 MB for a source file. If it is generated, exclude it in offramp.yaml.";
                return Err(skip(SkipReason::TooLarge, message.into()));
            }
            Err(error) => {
                return Err(skip(
                    SkipReason::Unreadable,
                    format!("It cannot be read: {error}. Check its permissions."),
                ));
            }
        };
        if language == Language::JavaScript && is_built(path, &text) {
            return Err(skip(
                SkipReason::NotSource,
                "It is minified or compiled output; its source is what counts.".into(),
            ));
        }
        let unit = packages[package].unit(language, path, &text);
        let mut namespaces = if language.is_compiled() { namespaces_of(unit) } else { Vec::new() };
        let is_in_sdk = |name: &String| libraries.is_opaque(language, name);
        let is_sdk =
            packages[package].as_sdk(language, scope).is_some() || namespaces.iter().any(is_in_sdk);
        namespaces.retain(|_| !is_sdk);
        let marks = if is_sdk { Marks::default() } else { Marks::find(language, &text, own_marks) };
        Ok(Self {
            path: path.to_owned(),
            language,
            scope,
            package,
            text,
            marks,
            namespaces,
            line_starts: OnceLock::new(),
        })
    }

    /// Its faults leave a scan incomplete, so it is parsed whether or not a path leads into it.
    pub fn must_be_parsed(&self) -> bool {
        self.marks.mentions_sdk && self.scope != Scope::Test
    }

    pub fn location(&self, offset: u32) -> Location {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        });
        Location {
            file: self.path.clone(),
            line: starts.partition_point(|&start| start <= offset) as u32,
        }
    }
}

pub fn has_long_lines(text: &str) -> bool {
    text.len() / (memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1) > MINIFIED_LINE_BYTES
}

fn is_built(path: &str, text: &str) -> bool {
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or_default();
    let is_minified = || has_long_lines(text) && text.contains("function");
    path.ends_with("js")
        && (path.contains(".min.")
            || last_line.starts_with("//# sourceMappingURL=")
            || is_minified())
}
