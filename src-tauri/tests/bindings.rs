//! Keeps the page's types equal to the Rust types that cross to it.

use std::collections::BTreeMap;
use std::path::Path;

use offramp_app::mapping::view as map;
use offramp_app::{AppError, desk, view};
use ts_rs::{Config, TS, TypeVisitor};

const UPDATE: &str = "UPDATE_BINDINGS=1 cargo test --workspace --test bindings";

/// Collects a type and all that it refers to, by name.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types such as `String` have no file, and need no declaration.
        if T::output_path().is_none() {
            return;
        }
        let docs = T::docs().unwrap_or_default();
        let declaration = format!("\n{docs}export {}\n", T::decl(&self.config));
        match self.by_name.insert(T::ident(&self.config), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types share a name"),
            None => T::visit_dependencies(self),
        }
    }
}

#[test]
fn the_page_has_the_current_types() {
    let mut declarations = Declarations { config: Config::from_env(), by_name: BTreeMap::new() };
    macro_rules! visit {
        ($($kind:ty),*) => { $(declarations.visit::<$kind>();)* };
    }
    visit!(AppError, view::Overview, view::Outcome, view::RowDetail);
    visit!(desk::Done, desk::Editor, desk::Excerpt, desk::InventoryForm, desk::PathKind);
    visit!(view::PlanForm, view::PlanChoices, view::Timeline, view::Changes, view::Counts);
    visit!(
        view::Assessment,
        view::StatementForm,
        view::WhatIfForm,
        view::WhatIfView,
        view::WorkOrder
    );
    visit!(view::PlanFilePreview, view::Side);
    visit!(view::FormatView, view::ExportRequest, desk::ExportPreview);
    visit!(map::MapView, map::MapHit, map::TakeAway, map::TakeAwayFile);
    visit!(map::Agenda, map::Slide, map::Minutes);
    let mut current = format!("// Generated from the Rust types by: {UPDATE}\n");
    current.extend(declarations.by_name.into_values());

    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui/src/bindings.ts");
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(&file, &current).unwrap();
    }
    let committed = std::fs::read_to_string(&file).unwrap();
    assert!(committed.lines().eq(current.lines()), "ui/src/bindings.ts is stale. Run: {UPDATE}");
}
