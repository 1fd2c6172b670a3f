//! `offramp state`. The doc comments here are the help text.

use clap::{Args, Subcommand};
use offramp_app::view::{StatementForm, Target, TargetKind};
use offramp_app::{Result, Workspace};

use super::text;
use crate::arguments::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Answer one of the five questions
    Answer {
        /// The id of a use or a generation
        id: String,
        /// responsibility, outside_content, leads_to_write or auditable
        question: String,
        /// yes or no; for responsibility, server or host
        answer: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// Attach evidence to a control
    Control {
        /// The id of a use or a generation
        id: String,
        /// As `offramp show` names it, such as review_before_send
        control: String,
        /// evidenced, missing or not_applicable
        state: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// Correct what some code does, or say that it cannot be reached
    Correct {
        /// The id of a use, a generation or a finding
        id: String,
        /// A nested tool, or an executor's FILE:LINE. Left out: what the model's answer sets off
        /// or, with `--is unreachable`, the use itself
        code: Option<String>,
        /// read, write, destructive or unreachable
        #[arg(long, value_name = "EFFECT")]
        is: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// Add a nested tool that the sources do not show
    NestedTool {
        /// The id of a use or a generation
        id: String,
        /// As the model is offered it
        name: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// Declare that a tool is meant to only read, whatever its hints say
    ReadOnly {
        /// SERVER/TOOL, or the id of a use that only this tool reaches
        tool: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// Bear a finding up to and including a day. It stays listed, and keeps its verdict
    Accept {
        /// The id of a finding
        finding: String,
        /// The last day, such as 2027-03-31
        #[arg(long, value_name = "DATE")]
        until: String,
        #[command(flatten)]
        grounds: Grounds,
    },
    /// List the statements, with those that need another look first
    List {
        #[command(flatten)]
        output: Output,
    },
    /// Say that a statement still holds, now that its code has changed
    Confirm {
        /// As `offramp state list` prints it
        key: String,
    },
    /// Take a statement back
    Withdraw {
        /// As `offramp state list` prints it
        key: String,
    },
}

#[derive(Args)]
pub struct Grounds {
    /// How you know
    #[arg(long)]
    why: String,
    /// The address of what backs it
    #[arg(long, value_name = "URL")]
    link: Option<String>,
}

pub fn run(command: Command, workspace: &Workspace) -> Result<String> {
    use TargetKind as Kind;
    let (kind, id, name, value, Grounds { why, link }) = match command {
        Command::List { output } => {
            return output.of(&workspace.statements()?, |all| text::statements(all));
        }
        Command::Confirm { key } => return Ok(text::statements(&[workspace.confirm(&key)?])),
        Command::Withdraw { key } => return Ok(crate::text::sentence(&workspace.withdraw(&key)?)),
        Command::Answer { id, question, answer, grounds } => {
            (Kind::Answer, id, Some(question), answer, grounds)
        }
        Command::Control { id, control, state, grounds } => {
            (Kind::Control, id, Some(control), state, grounds)
        }
        Command::Correct { id, code, is, grounds } => (Kind::Correct, id, code, is, grounds),
        Command::NestedTool { id, name, grounds } => (Kind::NestedTool, id, None, name, grounds),
        Command::ReadOnly { tool, grounds } => (Kind::ReadOnly, tool, None, String::new(), grounds),
        Command::Accept { finding, until, grounds } => {
            (Kind::Accept, finding, None, until, grounds)
        }
    };
    let form = StatementForm { target: Target { kind, id, name }, value, why, link };
    Ok(text::statements(&[workspace.state(&form)?]))
}
