//! One pass over the tree: which files there are, what they belong to, and where to start.

mod callers;
mod exclusions;
pub mod git;
pub mod leftovers;
mod manifests;
mod marks;
mod other_languages;
mod scope;
pub mod stamp;
mod tsconfig;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use offramp_model::analysis::{Endpoints, Settings};
use offramp_model::code::{CodeCoverage, Sdk, SkipReason, SkippedFile};
use offramp_model::repository::Repository;
use offramp_model::{Location, Progress, Scope};
use offramp_syntax::{Language, Layout, Namespaces, namespaces_of};
use rayon::prelude::*;

use crate::ScanError;
use crate::knowledge::schema::Library;
use crate::knowledge::{KNOWLEDGE, Libraries};
pub use callers::Callers;
use manifests::Packages;
pub use marks::{Mark, Marks};

const MAX_SOURCE_BYTES: u64 = 5 << 20;
/// No person writes lines this long on average.
const MINIFIED_LINE_BYTES: usize = 1000;

pub struct Survey {
    root: PathBuf,
    /// Of every file, source or not.
    paths: Vec<String>,
    pub repository: Repository,
    /// In the order of their paths.
    pub files: Vec<SourceFile>,
    pub packages: Packages,
    pub libraries: Libraries,
    pub endpoints: Endpoints,
    pub coverage: CodeCoverage,
    /// The packages that declare an MCP SDK or have a file that mentions one.
    mcp_packages: Vec<bool>,
}

pub struct SourceFile {
    pub path: String,
    pub language: Language,
    pub scope: Scope,
    /// Index into [`Survey::packages`].
    pub package: usize,
    pub text: String,
    pub marks: Marks,
    line_starts: OnceLock<Vec<u32>>,
    /// The namespaces that it adds to. An SDK's own source has none, so that it is never entered.
    namespaces: Vec<String>,
}

impl Survey {
    pub fn of(root: &Path, settings: &Settings, progress: &Progress) -> Result<Self, ScanError> {
        let unreadable = |source| ScanError::Unreadable { path: root.into(), source };
        let libraries = Libraries::new(settings).map_err(ScanError::Settings)?;
        let root = &root.canonicalize().map_err(unreadable)?;
        let walk::Tree { mut paths, mut skipped, .. } = walk::tree(root).map_err(unreadable)?;
        let files_seen = paths.len() as u32;
        let excluded = exclusions::apply(&settings.exclude, &mut paths);
        skipped.extend(excluded.map_err(|error| ScanError::Settings(error.to_string()))?);
        let own_marks = marks::Finder::new(libraries.own());
        let packages = Packages::read(root, &paths);
        let sources: Vec<_> =
            paths.iter().filter_map(|path| Some((path, source_language(path)?))).collect();
        // Reading is the first half of the work, and evaluation the second.
        progress.expect(2 * sources.len() as u64);
        let read: Vec<_> = (sources.par_iter().filter(|_| !progress.is_cancelled()))
            .map(|&(path, language)| {
                progress.advance(1);
                SourceFile::read(root, path, language, &packages, (&libraries, &own_marks))
            })
            .collect();
        let mut files = Vec::with_capacity(read.len());
        for file in read {
            match file {
                Ok(file) => files.push(file),
                Err(skip) => skipped.push(skip),
            }
        }
        let mut mcp_packages: Vec<_> = packages.iter().map(|package| package.has_sdk()).collect();
        files.iter().for_each(|file| mcp_packages[file.package] |= file.marks.mentions_sdk);
        skipped.extend(packages.unknown_sdks(&mcp_packages).map(|(manifest, library)| SkippedFile {
    file: manifest.clone(),
    line: None,
    reason: SkipReason::Unresolved,
    message: format!("It depends on {library}, which the analyser does not know, so tools and uses may be missing. Check them by hand."),
    leaves_scan_incomplete: scope::of(manifest) != Scope::Test,
}));
        let coverage = CodeCoverage {
            files_seen,
            files_read: files.len() as u32,
            files_parsed: 0,
            skipped,
            not_understood: other_languages::survey(root, &paths),
        };
        let repository = git::identify(root, packages.root_name());
        files.iter().for_each(|file| mcp_packages[file.package] |= file.marks.names_method);
        Ok(Self {
            libraries,
            endpoints: settings.http.clone(),
            root: root.clone(),
            paths,
            repository,
            files,
            packages,
            coverage,
            mcp_packages,
        })
    }

    /// Index into [`Self::packages`].
    pub fn package_of(&self, file: u32) -> usize {
        self.files[file as usize].package
    }

    /// The MCP SDK that a file is part of, as in that SDK's own repository.
    pub fn sdk_of(&self, file: usize) -> Option<&str> {
        let file = &self.files[file];
        self.packages[file.package].as_sdk(file.language, file.scope)
    }

    /// The SDK that a file imports under this name, else the one that its package declares.
    pub fn sdk(&self, file: u32, import: &str) -> Option<Sdk> {
        let file = &self.files[file as usize];
        let imported = KNOWLEDGE.library(file.language, import).filter(|it| it.is_sdk());
        let is_sdk = imported.is_some();
        let declared = self.packages.sdks_of(file.package).find(|sdk| {
            sdk.package == import
                || imported.is_some_and(|it| it.packages.matches(&sdk.package))
                || !is_sdk && KNOWLEDGE.sdk_in(file.language, &sdk.package).is_some()
        });
        declared.cloned().or_else(|| {
            imported.map(|it| Sdk {
                package: it
                    .packages
                    .iter()
                    .next()
                    .filter(|name| !name.contains('*'))
                    .unwrap_or(import)
                    .to_owned(),
                ..Sdk::default()
            })
        })
    }

    pub fn sdk_library(&self, file: u32) -> Option<&'static Library> {
        KNOWLEDGE.sdk_in(self.files[file as usize].language, &self.sdk(file, "")?.package)
    }

    /// Whether a file is somewhere that MCP code can be.
    pub fn is_near_sdk(&self, file: usize) -> bool {
        self.mcp_packages[self.files[file].package]
    }

    pub fn namespaces(&self) -> Namespaces<'_> {
        let mut namespaces = Namespaces::default();
        for (index, file) in (0..).zip(&self.files).filter(|(_, file)| !file.namespaces.is_empty())
        {
            namespaces.add(
                index,
                self.packages[file.package].unit(file.language, &file.path, &file.text),
                &file.namespaces,
            );
        }
        namespaces
    }

    pub fn layout(&self) -> Layout<'_> {
        let mut layout = Layout::new(&self.packages.node, &self.packages.aliases);
        self.files.iter().enumerate().for_each(|(index, file)| layout.add_file(&file.path, index));
        layout
    }
}

fn source_language(path: &str) -> Option<Language> {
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
    fn read(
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
