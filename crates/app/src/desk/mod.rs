//! What only the window needs: the lines behind a step, the ways out to an editor and a browser,
//! and what is kept between launches.

mod done;
mod editors;
pub(crate) mod excerpt;
mod export_preview;
mod inventory_form;
mod preferences;
mod typed_path;
mod web_link;

pub use done::Done;
pub use editors::{Editor, Editors};
pub use excerpt::Excerpt;
pub use export_preview::ExportPreview;
pub use inventory_form::{CallForm, InventoryForm};
pub use preferences::Preferences;
pub use typed_path::PathKind;
pub use web_link::WebLink;
