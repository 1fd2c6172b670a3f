//! Start-up reaches the same code from many entry points. A costly function that keeps leading to
//! nothing new is not run again with what it has been given before.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::Evaluator;
use super::value::{Closure, Value};

/// How many steps it must have taken for nothing, in all and for each run.
const BARREN_STEPS: u32 = 5_000;
const BARREN_RUN_STEPS: u32 = 200;

/// A function's runs since one last led to anything.
#[derive(Clone, Copy, Default)]
pub struct Barren<'a> {
    steps: u32,
    runs: u32,
    /// Of the latest.
    result: Option<Value<'a>>,
}

impl Barren<'_> {
    fn is_hopeless(&self) -> bool {
        self.runs >= 2 && self.steps > BARREN_STEPS.max(self.runs.saturating_mul(BARREN_RUN_STEPS))
    }
}

impl<'a> Evaluator<'a> {
    /// With `leads`, the function is on the way to a server, and its last result stands for a run.
    pub(super) fn unless_barren(
        &mut self,
        closure: &'a Closure<'a>,
        given: impl Iterator<Item = Value<'a>>,
        leads: bool,
        run: impl FnOnce(&mut Self) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let mut likeness = FxHasher::default();
        std::ptr::hash(closure.function, &mut likeness);
        given.for_each(|value| self.liken(value, true, &mut likeness));
        let is_repeat = !self.calls_at_start_up.insert(likeness.finish());
        let barren = self.modules.function_of(closure).barren;
        if is_repeat && barren.is_hopeless() && !self.is_at_entry() {
            return barren.result.filter(|_| leads);
        }
        let (fuel, finds) = (self.fuel, self.finds(leads));
        let result = run(self);
        let is_fruitful =
            self.finds(leads) != finds || result.is_some_and(|it| it.exact_text().is_some());
        let steps = fuel - self.fuel;
        let barren = &mut self.modules.function_of(closure).barren;
        *barren = match is_fruitful {
            true => Barren::default(),
            false => {
                Barren { steps: barren.steps.saturating_add(steps), runs: barren.runs + 1, result }
            }
        };
        result
    }

    /// Hashes what could make a value another tool, or another server.
    fn liken(&self, value: Value<'a>, looks_inside: bool, likeness: &mut FxHasher) {
        for option in value.options() {
            match *option {
                Value::Text(text) => text.exact().hash(likeness),
                Value::Function(closure) => std::ptr::hash(closure.function, likeness),
                Value::Bound(bound) => self.liken(bound.callee, false, likeness),
                Value::Library(library) => library.server.hash(likeness),
                Value::Module(file) => file.hash(likeness),
                Value::Object(id) => {
                    let object = self.object(id);
                    (object.site, object.items.len()).hash(likeness);
                    if looks_inside {
                        let name =
                            object.field("name").into_iter().chain(object.items.last().copied());
                        name.for_each(|part| self.liken(part, false, likeness));
                    }
                }
                _ => {}
            }
        }
    }

    /// Grows with whatever start-up is run for. A detour may be building tools for others to register.
    fn finds(&self, leads: bool) -> usize {
        let found = &self.found;
        let places = found.servers.len() + found.mounts.len() + found.uses.len();
        let definitions = if leads { 0 } else { self.detours.definitions };
        places + found.origins.len() + found.method_handlers.len() + definitions
    }
}
