//! Calls, from the syntax to whatever the callee turns out to be.

use offramp_syntax::ir::{self, Expr};

use super::compiled::stores_arguments;
use super::heap::Kind;
use super::repetition::Times;
use super::value::{Bound, Site, Taint, Value, Values};
use super::{Arguments, Evaluator};

const STORING_METHODS: [&str; 8] =
    ["push", "unshift", "append", "extend", "insert", "add", "set", "update"];

/// The place of a call, with its syntax if the code spells it out.
#[derive(Clone, Copy, Debug)]
pub struct At<'a> {
    pub site: Site,
    pub call: Option<&'a ir::Call<'a>>,
}

impl At<'_> {
    pub fn of(site: Site) -> Self {
        Self { site, call: None }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn eval_call(&mut self, call: &'a ir::Call<'a>) -> Value<'a> {
        let at = At { site: self.site(call.offset), call: Some(call) };
        match &call.callee {
            Expr::Super => {
                let arguments = self.eval_arguments(call.arguments);
                self.construct_bases(&arguments, at)
            }
            Expr::Member(member) if !matches!(member.object, Expr::Super) => {
                let control = self.frame.control;
                self.frame.control |=
                    if member.name == "catch" { Taint::CAUGHT } else { Taint::NONE };
                let generations = self.found.generations_run;
                let receiver = self.eval(&member.object);
                let is_refusal =
                    member.name == "catch" && self.found.generations_run != generations;
                self.frame.control = if is_refusal { control | Taint::REFUSED } else { control };
                let arguments = self.eval_arguments(call.arguments);
                self.note_handed_over(member.name, &arguments, at);
                if self.found.generations_run > 0 && self.stores_arguments(member.name) {
                    arguments.values().for_each(|value| self.absorb(&member.object, value));
                }
                self.follow_event(receiver, member.name, &arguments, at);
                let result = self.call_method(receiver, member.name, &arguments, at);
                if is_refusal {
                    self.frame.control = control;
                }
                self.fill_outputs(call, (receiver, &arguments), result);
                result
            }
            callee => {
                let callee = self.eval(callee);
                let arguments = self.eval_arguments(call.arguments);
                self.note_handed_over("", &arguments, at);
                let result = self.call(callee, &arguments, at);
                self.fill_outputs(call, (callee, &arguments), result);
                result
            }
        }
    }

    fn stores_arguments(&self, method: &str) -> bool {
        STORING_METHODS.contains(&method)
            || self.language().is_compiled() && stores_arguments(method)
    }

    pub fn call(&mut self, callee: Value<'a>, arguments: &Arguments<'a>, at: At<'a>) -> Value<'a> {
        self.call_on(callee, None, arguments, at)
    }

    fn call_on(
        &mut self,
        callee: Value<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if !self.descend() {
            return Value::UNKNOWN;
        }
        let result = match callee {
            Value::Function(closure) => {
                let instance = self.instance_from_prototype(closure, at.site);
                let result = self.invoke(closure, instance.or(this), arguments, at);
                instance.unwrap_or(result)
            }
            Value::Bound(bound) => self.call_bound(bound, this, arguments, at),
            Value::Library(library) => self.call_library(library, this, arguments, at),
            Value::Origin(origin) => self.call_origin(origin),
            Value::Union(_) => self
                .try_each(self.fitting(callee, arguments), |evaluator, option| {
                    evaluator.call_on(option, this, arguments, at)
                }),
            Value::Object(id) => match self.object(id).kind {
                Kind::Class(_) if self.language().is_compiled() => {
                    self.instantiate(id, arguments, false, at)
                }
                Kind::Record if self.object(id).is_loose => self.apply_option(id, arguments),
                Kind::Class(_) => self.construct(id, arguments, at),
                Kind::Instance(_) if self.language().is_compiled() => {
                    self.call_method(callee, "invoke", arguments, At::of(at.site))
                }
                Kind::Instance(_) if self.has_method(callee, "__call__") => {
                    self.call_method(callee, "__call__", arguments, at)
                }
                _ => Value::Null,
            },
            Value::Module(file) => match self.export(file, "default") {
                Some(default) if !matches!(default, Value::Module(_)) => {
                    self.call(default, arguments, at)
                }
                _ => Value::UNKNOWN,
            },
            Value::Declared(declared) => self.call_declared(declared, arguments, at),
            Value::Namespace(_) => self.call_unknown(Value::UNKNOWN, arguments, at),
            Value::Unknown(_) => self.call_unknown(callee, arguments, at),
            // What was taken for data has turned out to be a function.
            Value::Data(taint)
                if at.call.is_some_and(|call| {
                    taint.has(Taint::WIDENED) || matches!(call.callee, Expr::Index(_))
                }) =>
            {
                self.call_unknown(callee, arguments, at)
            }
            Value::Data(taint) => Value::Data(taint | self.taint_of_all(arguments)),
            _ => Value::Null,
        };
        self.ascend();
        result
    }

    /// Calls each thing that a value may be. Only one of the calls really happens.
    fn try_each(
        &mut self,
        value: Value<'a>,
        mut call: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let mut results = Values::new();
        let options = self.present(self.best_options(value));
        // Plain data beside a service or a function is what a lookup gives when it finds nothing.
        let is_more = |option: &Value<'a>| option.is_traced() && !self.looks_plain(*option);
        let options = if options.options().iter().any(is_more) {
            self.keep_options(options, |option| !matches!(option, Value::Data(Taint::NONE)))
        } else {
            options
        };
        self.each_perhaps(options, |this, option| results.push(call(this, option)));
        self.join_all(results)
    }

    fn call_bound(
        &mut self,
        bound: &'a Bound<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let arguments = Arguments {
            positional: bound.positional.iter().chain(&arguments.positional).copied().collect(),
            keywords: [bound.keywords, &arguments.keywords].concat(),
            rest: arguments.rest,
        };
        let (control, guessing) = (self.frame.control, self.frame.guessing);
        (self.frame.control, self.frame.guessing) =
            (control | bound.chosen_by, guessing || bound.is_guess);
        if bound.retry.is_some_and(|retry| retry.is_for_any_error) {
            self.frame.control |= Taint::RETRIED;
        }
        let times = bound.retry.map_or(Times::ONCE, |retry| retry.times);
        let result = self
            .repeating(times, |it| it.call_on(bound.callee, bound.this.or(this), &arguments, at));
        (self.frame.control, self.frame.guessing) = (control, guessing);
        result
    }

    pub(super) fn call_named(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        self.call_method(receiver, name, &Arguments::of(arguments), At::of(self.site(0)))
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if self.language().is_compiled()
            && let Some(result) = self.compiled_method(receiver, name, arguments, at)
        {
            return result;
        }
        if matches!(name, "then" | "catch" | "finally") && arguments.at(0).is_function() {
            return self.promise_method(receiver, name, arguments, at);
        }
        match receiver {
            Value::Union(_) => {
                return self.try_each(receiver, |this, option| {
                    this.call_method(option, name, arguments, at)
                });
            }
            Value::Declared(declared) => {
                return self.call_declared_method(declared, name, arguments, at);
            }
            Value::Null | Value::Never => return Value::Null,
            _ => {}
        }
        if let Some(result) = self.builtin_method(receiver, name, arguments, at) {
            return result;
        }
        let is_followed = matches!(
            receiver,
            Value::Object(_) | Value::Module(_) | Value::Folder(_) | Value::Library(_)
        );
        let callee = if is_followed { self.member_at(receiver, name, at.site) } else { receiver };
        if callee.is_traced() && is_followed || matches!(callee, Value::Declared(_)) {
            self.call_on(callee, Some(receiver), arguments, at)
        } else if callee.is_absent() {
            Value::Null
        } else {
            self.call_untraced_method(
                if is_followed { callee } else { receiver },
                name,
                arguments,
                at,
            )
        }
    }
}
