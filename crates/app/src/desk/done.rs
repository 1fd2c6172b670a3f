//! What a change did, in the history's words, so that the window can offer to undo just that.

use serde::Serialize;
use ts_rs::TS;

use crate::{Result, Workspace};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Done {
    pub sentence: String,
    /// The history's event, where it can be undone.
    #[ts(type = "number | null")]
    pub event: Option<i64>,
}

impl Workspace {
    pub fn noting<T>(&self, change: impl FnOnce(&Self) -> Result<T>) -> Result<Done> {
        let before = self.history(None)?.first().map(|event| event.id);
        change(self)?;
        let new = self.history(None)?.into_iter().take_while(|event| Some(event.id) != before);
        // A scan that was stored meanwhile has an event too, which cannot be undone.
        Ok(match new.min_by_key(|event| (!event.can_undo, event.id)) {
            Some(event) => {
                Done { event: event.can_undo.then_some(event.id), sentence: event.sentence }
            }
            None => Done { sentence: "Nothing was different.".to_owned(), event: None },
        })
    }
}
