//! Adding, refreshing and removing sources. Everything is read first, then stored in one step.

mod folders;
mod identity;
mod neighbours;
mod refresh;
mod rotation;
pub(crate) mod saved;
mod storing;

pub(crate) use folders::repositories_in;
pub(crate) use identity::{Known, find_source, is_same_place};
use offramp_model::source::Source;
use offramp_review::describe::{self, count};
use storing::{changed_parts, replace};

use crate::view::Outcome;
use crate::{AppError, Input, Progress, Result, Workspace, input};

const MOST_NAMES: usize = 3;

impl Workspace {
    /// Adds all of `inputs` or, if one cannot be read, none. A source that is there is read anew.
    /// Of a folder of repositories, those that can be read are added.
    pub fn add(&self, inputs: &[Input], progress: &Progress) -> Result<Outcome> {
        let (read, failures) = self.reading(|| self.read_all(inputs, progress))?;
        self.change(|transaction, before| {
            let (keys, mut notices) = replace(transaction, &before, read)?;
            let new = keys.iter().filter(|key| before.source(key).is_none());
            if let added @ [_, ..] = &Vec::from_iter(new)[..] {
                let sentence = format!("Added {}.", describe::short_list(added, MOST_NAMES));
                self.author().note(transaction, sentence, None)?;
            }
            notices.extend(self.adopt_documents(transaction, &keys)?);
            let outcome = self.take_stock(transaction, &before, keys, notices, "Added")?;
            Ok(Outcome { failures, ..outcome })
        })
    }

    fn read_all(
        &self,
        inputs: &[Input],
        progress: &Progress,
    ) -> Result<(Vec<Source>, Vec<AppError>)> {
        let now = self.clock.now().timestamp();
        let (mut read, mut failures) = (Vec::new(), Vec::new());
        for input in inputs {
            let Some(many) = folders::spread(input)? else {
                read.extend(input.read_to_keep(now, progress)?);
                continue;
            };
            for one in many.iter().take_while(|_| !progress.is_cancelled()) {
                match one.read_to_keep(now, progress) {
                    Ok(sources) => read.extend(sources),
                    Err(error) => failures.push(error),
                }
            }
        }
        if progress.is_cancelled() { Err(input::cancelled()) } else { Ok((read, failures)) }
    }

    /// Runs the long part of a scan. A thread cannot get its priority back, so it has its own.
    fn reading<T: Send>(&self, read: impl FnOnce() -> T + Send) -> T {
        if !self.gives_way {
            return read();
        }
        let politely = || {
            // Only on Linux is this a trait of one thread, and of those that it starts.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(10);
            read()
        };
        let result = std::thread::scope(|scope| scope.spawn(politely).join());
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Takes a source's key, name or path, and returns a sentence that says what was done.
    pub fn remove(&self, source: &str) -> Result<String> {
        self.change(|transaction, before| {
            let source = find_source(before.stored(), source)?;
            transaction.delete_source(&source.key)?;
            let after = self.settle_down(transaction)?;
            let plans = describe::distinct(changed_parts(&before, &after).map(|(plan, _)| plan));
            let sentence = match plans.len() {
                0 => format!("Removed {}.", source.name),
                plans => format!(
                    "Removed {}, and kept {} as not scanned.",
                    source.name,
                    count(plans, "plan")
                ),
            };
            self.author().note(transaction, sentence.clone(), None)?;
            Ok(sentence)
        })
    }
}
