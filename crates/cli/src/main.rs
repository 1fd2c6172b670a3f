//! The `offramp` command.

mod arguments;
mod commands;
mod exporting;
mod help;
mod listing;
mod planning;
mod project;
mod reply;
mod reviewing;
mod spinner;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::FromArgMatches;

use arguments::Arguments;
use reply::{Reply, Status, print};

/// A review is made of many small strings, and takes a fifth less time than with the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::from_arg_matches(&help::command().get_matches());
    let reply =
        commands::run(arguments.unwrap_or_else(|error| error.exit())).unwrap_or_else(|error| {
            Reply { aside: text::errors(&[error]), status: Status::Failed, ..Reply::default() }
        });
    let (aside, status) = match print(&reply.output) {
        Ok(_) => (reply.aside, reply.status),
        Err(error) => (text::errors(&[error]), Status::Failed),
    };
    // There is nowhere left to report a failure of this.
    let _ = io::stderr().write_all(aside.as_bytes());
    ExitCode::from(status as u8)
}
