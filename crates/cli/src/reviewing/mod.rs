//! The commands that look closer. The doc comments here are the help text.

mod state;
mod text;

use clap::Subcommand;
use offramp_app::Result;
use offramp_app::view::WhatIfForm;

use crate::arguments::Output;
use crate::commands::Place;
use crate::reply::Reply;

#[derive(Subcommand)]
pub enum Command {
    /// Show a use or a finding in full, with its verdict and evidence
    Show {
        /// The id of a use, a generation or a finding
        id: String,
        #[command(flatten)]
        output: Output,
    },
    /// Compare the replacements for one use or finding
    Options {
        /// The id of a use, a generation or a finding
        id: String,
        #[command(flatten)]
        output: Output,
    },
    /// Show what a change would close and leave open
    WhatIf {
        /// The id of a use, a generation or a finding
        id: String,
        /// Such as host_owned or server_owned. The recommended one if left out
        replacement: Option<String>,
        /// Have the executor refuse this nested tool or, with no name, all but offered reads
        #[arg(long, value_name = "TOOL", num_args = 0..=1, default_missing_value = "")]
        #[arg(conflicts_with = "replacement")]
        restrict: Option<String>,
        #[command(flatten)]
        output: Output,
    },
    /// Say where to start: choke points, gaps, blockers and easy wins
    Order {
        #[command(flatten)]
        output: Output,
    },
    /// Record what you know: answers, evidence, corrections, acceptances
    #[command(subcommand)]
    State(state::Command),
    /// Say what a rule finds and how to mend it, or list the rules
    Explain {
        /// Left out: every rule, one a line
        rule: Option<String>,
    },
}

pub fn run(command: Command, place: &Place) -> Result<Reply> {
    Ok(Reply::from(match command {
        Command::Show { id, output } => {
            let snapshot = place.open()?.snapshot()?;
            let detail = snapshot.detail(&id)?;
            output.of(&snapshot.assess(&id)?, |it| text::assessment(&detail, it))?
        }
        Command::Options { id, output } => {
            let assessment = place.open()?.assess(&id)?;
            output.of(&assessment.options, |_| text::options(&assessment))?
        }
        Command::WhatIf { id, replacement, restrict, output } => {
            let form = WhatIfForm { replacement, restrict };
            output.of(&place.open()?.what_if(&id, &form)?, text::what_if)?
        }
        Command::Order { output } => output.of(&place.open()?.agenda()?, text::work_order)?,
        Command::State(command) => state::run(command, place.open()?)?,
        Command::Explain { rule: Some(rule) } => text::rule(offramp_app::explain(&rule)?),
        Command::Explain { rule: None } => text::rules(offramp_app::rules()),
    }))
}
