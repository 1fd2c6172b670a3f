//! One pass over the tree: which files there are, what they belong to, and where to start.

mod callers;
mod exclusions;
pub mod git;
pub mod leftovers;
mod manifests;
mod marks;
mod other_languages;
mod scope;
mod source;
pub mod stamp;
mod tsconfig;
mod walk;

use std::path::{Path, PathBuf};

use offramp_model::analysis::{Endpoints, Settings};
use offramp_model::code::{CodeCoverage, Sdk, SkipReason, SkippedFile};
use offramp_model::repository::Repository;
use offramp_model::{Progress, Scope};
use offramp_syntax::{Layout, Namespaces};
use rayon::prelude::*;

use crate::ScanError;
use crate::knowledge::schema::Library;
use crate::knowledge::{KNOWLEDGE, Libraries};
pub use callers::Callers;
use manifests::Packages;
pub use marks::{Mark, Marks};
use source::source_language;
pub use source::{SourceFile, has_long_lines, read_text};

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
        skipped.extend(
            packages
                .unknown_sdks(&mcp_packages)
                .map(|(manifest, library)| unknown_sdk(manifest, library)),
        );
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

fn unknown_sdk(manifest: &str, library: &str) -> SkippedFile {
    SkippedFile {
        file: manifest.to_owned(),
        line: None,
        reason: SkipReason::Unresolved,
        message: format!(
            "It depends on {library}, which the analyser does not know, so tools and uses may be missing. Check them by hand."
        ),
        leaves_scan_incomplete: scope::of(manifest) != Scope::Test,
    }
}
