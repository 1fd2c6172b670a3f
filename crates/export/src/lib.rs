//! Tickets, reports and the map's layout.

pub mod forge;
mod json;
pub mod map;
mod markup;
pub mod mermaid;
pub mod report;
pub mod sarif;
mod text;
pub mod ticket;

pub use text::printable;
