//! The `offramp` command.

mod arguments;
mod commands;
mod exporting;
mod help;
mod planning;
mod project;
mod reviewing;
mod spinner;
mod text;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::FromArgMatches;
use offramp_app::{AppError, ErrorCode};

use arguments::Arguments;
use commands::{Reply, Status};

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

/// Whether all of it was taken. A reader such as `head` may stop early, and that is no fault.
fn print(output: &str) -> offramp_app::Result<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_bytes()).and(stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => {
            let message = format!("The output could not be written: {error}.");
            Err(AppError::new(ErrorCode::Unwritable, message, "Check where it is sent."))
        }
    }
}
