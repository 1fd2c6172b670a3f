#![allow(clippy::unwrap_used)]

mod captures;
mod correlation;
mod exports;
mod fuzzing;
mod limits;
mod settings;
mod wire;
mod wrappers;
