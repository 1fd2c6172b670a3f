//! Libraries that run a function again when it fails.

use super::Call;
use crate::eval::repetition::{Retry, Times};
use crate::eval::value::{Bound, Library, Value};
use crate::eval::{Arguments, Evaluator};
use crate::knowledge::schema::Retrying;

impl<'a> Evaluator<'a> {
    /// Gives a decorator where the function is still to come.
    pub(super) fn retry(
        &mut self,
        rule: &'a Retrying,
        callee: &'a Library,
        call: Call<'a, '_>,
    ) -> Value<'a> {
        let Some(function) = self.select_where(&rule.function, call, Value::is_function) else {
            return self.partial(Value::Library(callee), call.arguments);
        };
        let times = match self.select(&rule.limit, call) {
            Value::Null => rule.default_attempts.map_or(Times::Endless, Times::AtMost),
            limit => Times::up_to(limit, -i64::from(rule.counts_retries)),
        };
        let retry = Retry { times, is_for_any_error: self.takes_any_error(rule, call) };
        let retrying = self.bound(Bound { retry: Some(retry), ..Bound::of(function) });
        match rule.calls {
            true => self.call(retrying, &Arguments::open(Value::DATA), call.at),
            false => retrying,
        }
    }

    fn takes_any_error(&mut self, rule: &'a Retrying, call: Call<'a, '_>) -> bool {
        match self.select(&rule.errors, call) {
            Value::Library(class) => self.paths[class.path].last_name() == "Exception",
            errors => errors.is_absent(),
        }
    }
}
