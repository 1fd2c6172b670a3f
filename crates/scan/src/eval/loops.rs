//! Running a loop's body for what it may see.

use offramp_syntax::ir::{Loop, Target};

use super::Evaluator;
use super::branches::{Flow, Fork};
use super::contents::Items;
use super::repetition::Times;
use super::value::{Taint, Value};

/// A request's loop over more plain items than this runs once, on all of them together.
const MAX_PLAIN_ROUNDS: usize = 12;

/// Once such a loop has taken this many steps, one more round stands for all the plain items
/// left, unless it builds what may be tools.
const LONG_LOOP_STEPS: u32 = 20_000;

impl<'a> Evaluator<'a> {
    pub(super) fn rounds(&mut self, collection: Value<'a>) -> Items<'a> {
        let items = self.items(collection);
        let is_plain = |item: &Value<'a>| {
            item.options().iter().all(|option| option.is_constant() || option.is_vague())
        };
        if self.serving
            && items.values.len() > MAX_PLAIN_ROUNDS
            && items.values.iter().all(is_plain)
        {
            return Items { values: vec![self.join_all(items.values)], is_exact: false };
        }
        items
    }

    pub(super) fn repeat(&mut self, repeat: &'a Loop<'a>) -> Flow {
        let (target, items, times) = match &repeat.over {
            Some((target, collection)) => {
                let collection = self.eval(collection);
                (target, self.rounds(collection), self.times_over(collection))
            }
            None => {
                let times = if self.serving { self.times_while(repeat) } else { Times::Unknown };
                (&Target::Ignore, Items { values: vec![Value::Null], is_exact: false }, times)
            }
        };
        self.repeating(times, |this| this.run_rounds(repeat, target, items))
    }

    fn run_rounds(
        &mut self,
        repeat: &'a Loop<'a>,
        target: &'a Target<'a>,
        Items { values, is_exact }: Items<'a>,
    ) -> Flow {
        if !is_exact {
            repeat.assigned.iter().for_each(|name| self.loosen_variable(name));
        }
        let (control, jumps) = (self.frame.control, self.branching.jumps);
        let round = |this: &mut Self, item| {
            this.in_scope(|this| {
                this.assign(target, item);
                this.run(repeat.body)
            })
        };
        let mut flow = Flow::Next;
        let (fuel, definitions, mut may_merge) =
            (self.fuel, self.detours.definitions, self.serving);
        for (done, &item) in values.iter().enumerate() {
            if fuel - self.fuel > LONG_LOOP_STEPS
                && std::mem::take(&mut may_merge)
                && self.detours.definitions == definitions
                && let Some(rest) = self.as_any_data(&values[done..])
            {
                self.run_rounds(repeat, target, Items { values: vec![rest], is_exact: false });
                break;
            }
            if is_exact && self.branching.jumps == jumps {
                let ended = round(self, item);
                if ended <= Flow::Break && self.branching.jumps == jumps {
                    flow = if ended == Flow::Exit { Flow::Exit } else { Flow::Next };
                    break;
                }
                continue;
            }
            // What a model said in one round may be acted on at the top of the next.
            let generations = self.found.generations_run;
            for _ in 0..2 {
                let mut fork = Fork::new(self.taint(item).only(Taint::MODEL));
                self.arm(&mut fork, |this| round(this, item));
                fork.skip();
                self.merge(fork);
                if self.found.generations_run == generations {
                    break;
                }
            }
        }
        (self.frame.control, self.branching.jumps) = (control, jumps);
        flow
    }
}
