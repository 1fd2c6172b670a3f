//! Adding, refreshing and removing sources. Everything is read first, then stored in one step.

mod folders;
mod identity;
mod neighbours;
mod readers;
mod refresh;
mod rotation;
pub(crate) mod saved;
mod staging;
mod storing;

pub(crate) use folders::repositories_in;
pub(crate) use identity::{Known, find_source};
use offramp_model::source::Source;
use offramp_review::describe::{self, count};
pub(crate) use readers::Readers;
use staging::News;
use storing::changed_parts;

use crate::view::Outcome;
use crate::{AppError, Input, Progress, Result, Snapshot, Workspace};

const MOST_NAMES: usize = 3;

impl Workspace {
    /// Adds all of `inputs` or, if one cannot be read, none. A source that is there is read anew.
    /// Of a folder of repositories, those that can be read are added.
    pub fn add(&self, inputs: &[Input], progress: &Progress) -> Result<Outcome> {
        let readers = Readers::new(self.gives_way)?;
        let (read, failures) = self.read_all(&readers, inputs, progress)?;
        let news = |_: &Snapshot| News { read: read.clone(), failed: Vec::new() };
        let stored =
            self.store_news(&readers, news, |transaction, before, keys, mut notices| {
                let new = keys.iter().filter(|key| before.source(key).is_none());
                if let added @ [_, ..] = &Vec::from_iter(new)[..] {
                    let sentence = format!("Added {}.", describe::short_list(added, MOST_NAMES));
                    self.author().note(transaction, sentence, None)?;
                }
                notices.extend(self.adopt_documents(transaction, keys)?);
                self.take_stock(transaction, before, keys, notices)
            })?;
        Ok(stored.outcome("Added", failures))
    }

    fn read_all(
        &self,
        readers: &Readers,
        inputs: &[Input],
        progress: &Progress,
    ) -> Result<(Vec<Source>, Vec<AppError>)> {
        let (now, mut singles) = (self.clock.now().timestamp(), Vec::new());
        for input in inputs {
            input.path()?;
            match folders::spread(input)? {
                Some(many) => singles.extend(many.into_iter().map(|one| (one, true))),
                None => singles.push((input.clone(), false)),
            }
        }
        let results = readers.each(&singles, progress, |(input, is_one_of_many)| {
            match input.read_to_keep(now, progress) {
                Err(error) if !is_one_of_many => Err(error),
                result => Ok(result),
            }
        })?;
        let (mut read, mut failures) = (Vec::new(), Vec::new());
        for result in results {
            match result {
                Ok(sources) => read.extend(sources),
                Err(error) => failures.push(error),
            }
        }
        Ok((read, failures))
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
