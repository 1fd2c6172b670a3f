//! Where the work goes at start-up. Most of a program has no bearing on what its tools can do, so
//! a call that does not lead to a server is a detour, and gets only so many steps.

use offramp_syntax::ir::Function;
use rustc_hash::FxHashSet;

use super::purpose::Purpose;
use super::value::{Closure, Value};
use super::{Arguments, At, Evaluator};
use crate::survey::Mark;

/// Steps for a call during start-up that is not known to lead to a server.
const DETOUR_STEPS: u32 = 3_000;
/// The same, where that allowance has left tools unnamed.
const PATIENT_DETOUR_STEPS: u32 = 60_000;
/// For all such detours together.
const PATIENCE: u32 = 5 * PATIENT_DETOUR_STEPS;
/// Further steps for a detour each time that it builds what may be a tool.
const STEPS_PER_DEFINITION: u32 = 600;
/// Further steps for a detour in a compiled language, where builders take more to say the same.
const BUILDER_STEPS: u32 = 21_000;

const DEFINITION_FIELDS: [&str; 7] =
    ["description", "summary", "annotations", "inputSchema", "input_schema", "handler", "execute"];

#[derive(Default)]
pub struct Detours {
    /// Functions that call, at some remove, one that builds a server or registers an origin.
    leading: FxHashSet<(u32, u32)>,
    /// Detours from files that register tools get the longer allowance.
    pub may_be_patient: bool,
    /// Counts the fields that have been set on what may be tools.
    pub(super) definitions: usize,
    is_patient: bool,
    patience_spent: u32,
    /// The files from which a detour was cut short.
    pub cut_in: FxHashSet<u32>,
}

impl<'a> Evaluator<'a> {
    pub fn mark_as_leading(&mut self, file: u32, function: &Function<'a>) {
        self.detours.leading.insert((file, function.index));
    }

    pub(super) fn leads_to_server(&self, value: Value<'a>) -> bool {
        value.options().iter().any(|option| match option {
            Value::Function(closure) => {
                let marks = &self.survey.files[closure.file as usize].marks;
                let span = closure.function.start..closure.function.end;
                self.detours.leading.contains(&(closure.file, closure.function.index))
                    || marks
                        .of(Mark::Serves)
                        .chain(marks.of(Mark::Registers))
                        .any(|offset| span.contains(&offset))
            }
            Value::Bound(bound) => self.leads_to_server(bound.callee),
            _ => false,
        })
    }

    fn holds_server(&self, value: Value<'a>, depth: u32) -> bool {
        value.options().iter().any(|option| match option {
            Value::Library(library) => library.server.is_some(),
            Value::Object(id) if depth > 0 => self
                .object(*id)
                .fields
                .iter()
                .take(32)
                .any(|(_, field)| self.holds_server(*field, depth - 1)),
            _ => false,
        })
    }

    pub(super) fn call_at_start_up(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let is_log_line =
            self.modules.purpose_of(closure) == Purpose::WritesLog && !arguments.has_function();
        if is_log_line && !self.is_at_entry() {
            return Value::DATA;
        }
        let leads = self.leads_to_server(Value::Function(closure));
        let given = || arguments.values().chain(this);
        let result = self.unless_barren(closure, given(), leads, |evaluator| {
            let is_on_the_way = leads || given().any(|value| evaluator.holds_server(value, 1));
            let starts_detour = evaluator.reserve == 0;
            evaluator.within_allowance(closure, is_on_the_way, |evaluator| {
                let is_compiled = evaluator.language().is_compiled();
                if is_compiled && starts_detour && evaluator.reserve > 0 {
                    evaluator.reserve = evaluator.reserve.saturating_sub(BUILDER_STEPS).max(1);
                }
                let (result, _) = evaluator.summarise(closure, this, arguments, at);
                // A remembered call builds nothing, but what it gives may be a tool all the same.
                if is_compiled {
                    evaluator.note_items(&[result]);
                }
                result
            })
        });
        result
            .unwrap_or_else(|| self.refine(Value::UNKNOWN, closure.function.returns, closure.file))
    }

    /// No code of the repository's makes the call.
    pub(super) fn is_at_entry(&self) -> bool {
        self.stack.is_empty() && self.frame.scope == 0
    }

    /// `None` where the call is a detour that has proved too long.
    fn within_allowance(
        &mut self,
        closure: &'a Closure<'a>,
        is_on_the_way: bool,
        call: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Option<Value<'a>> {
        if is_on_the_way || self.is_at_entry() {
            let allowance = (self.reserve > 0).then(|| self.fuel.saturating_sub(self.reserve));
            self.reserve = 0;
            let result = call(self);
            // The detour has led somewhere after all.
            self.reserve =
                allowance.map_or(0, |allowance| self.fuel.saturating_sub(allowance + DETOUR_STEPS));
            return Some(result);
        }
        let (outer, was_patient) = (self.reserve, self.detours.is_patient);
        let turns_patient = !was_patient && self.has_patience();
        if self.modules.function_of(closure).is_long_detour && !was_patient && !turns_patient {
            self.detours.cut_in.insert(self.frame.file);
            return None;
        }
        // A callee leaves its caller enough to finish, so that the blame falls on the long part.
        let allowance = match outer {
            _ if turns_patient => PATIENT_DETOUR_STEPS,
            0 => DETOUR_STEPS,
            _ => (self.fuel - outer) * 3 / 4,
        };
        let (fuel, own) = (self.fuel, self.fuel.saturating_sub(allowance));
        (self.reserve, self.detours.is_patient) = (own, was_patient || turns_patient);
        let result = call(self);
        self.detours.is_patient = was_patient;
        self.detours.patience_spent += if turns_patient { fuel - self.fuel } else { 0 };
        let is_cut_short = !self.has_fuel();
        self.reserve = outer.min(self.fuel).saturating_sub(own.saturating_sub(self.reserve));
        self.modules.function_of(closure).is_long_detour =
            is_cut_short && allowance > DETOUR_STEPS / 3;
        self.detours.cut_in.extend(is_cut_short.then_some(self.frame.file));
        Some(result).filter(|_| !is_cut_short)
    }

    fn has_patience(&self) -> bool {
        let marks = &self.survey.files[self.frame.file as usize].marks;
        self.detours.may_be_patient
            && self.detours.patience_spent < PATIENCE
            && marks.of(Mark::Registers).next().is_some()
    }

    pub(super) fn note_definition(&mut self, field: &str) {
        if DEFINITION_FIELDS.contains(&field) {
            self.detours.definitions += 1;
            self.extend_detour(1);
        }
    }

    /// A loop over what may be tools is worth following, however many there are.
    pub(super) fn note_items(&mut self, items: &[Value<'a>]) {
        if !self.serving && self.reserve > 0 {
            let count = items.iter().filter(|&&item| !self.looks_plain(item)).count();
            self.extend_detour(count as u32);
        }
    }

    fn extend_detour(&mut self, definitions: u32) {
        if !self.serving && self.reserve > 0 && self.has_fuel() {
            let floor = self.reserve.min(super::FUEL / 2);
            self.reserve =
                self.reserve.saturating_sub(definitions * STEPS_PER_DEFINITION).max(floor);
        }
    }
}
