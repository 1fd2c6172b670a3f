//! The use cases, shared by the command and the window.

pub mod desk;
mod error;
mod example;
pub mod exporting;
mod form;
mod history;
mod input;
mod links;
pub mod mapping;
mod planning;
mod present;
mod project;
pub mod report;
mod reviewed;
pub mod reviewing;
mod snapshot;
mod sources;
pub mod view;
mod workspace;

pub use error::{AppError, ErrorCode, Result};
pub use exporting::save;
pub use exporting::view::ExportFormat;
pub use input::{Input, record};
pub use offramp_export::printable;
pub use offramp_model::Progress;
pub use offramp_model::project::Word;
pub use offramp_model::source::ServerLink;
pub use offramp_review::{Evidence, Step, Tone};
pub use offramp_store::project::schema;
pub use planning::PlanFilter;
pub use project::gate::{Checked, check};
pub use project::init::init;
pub use reviewing::{Rule, explain, replacements, rules};
pub use snapshot::{Snapshot, scan};
pub use workspace::{Clock, Workspace};
