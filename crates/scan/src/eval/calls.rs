//! Calls, from the syntax to whatever the callee turns out to be.

use offramp_syntax::Language;
use offramp_syntax::ir::{self, Argument, Decorator, Expr};

use super::Evaluator;
use super::compiled::stores_arguments;
use super::heap::Kind;
use super::repetition::Times;
use super::value::{Bound, Site, Taint, Value, Values};

#[derive(Clone, Debug, Default)]
pub struct Arguments<'a> {
    pub positional: Values<'a>,
    pub keywords: Vec<(&'a str, Value<'a>)>,
    /// What any further parameter gets, when the caller is not followed.
    pub rest: Option<Value<'a>>,
}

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

impl<'a> Arguments<'a> {
    pub fn of(positional: &[Value<'a>]) -> Self {
        Self { positional: positional.into(), ..Self::default() }
    }

    pub fn open(rest: Value<'a>) -> Self {
        Self { rest: Some(rest), ..Self::default() }
    }

    pub fn at(&self, position: usize) -> Value<'a> {
        self.positional.get(position).copied().unwrap_or(Value::Null)
    }

    pub fn keyword(&self, name: &str) -> Option<Value<'a>> {
        self.keywords.iter().rev().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'a>> {
        self.positional.iter().copied().chain(self.keywords.iter().map(|(_, value)| *value))
    }

    /// Some argument is a function for certain.
    pub fn has_function(&self) -> bool {
        self.values().any(|value| matches!(value, Value::Function(_) | Value::Bound(_)))
    }

    pub fn map(&self, each: impl Fn(Value<'a>) -> Value<'a>) -> Self {
        Self {
            positional: self.positional.iter().map(|&value| each(value)).collect(),
            keywords: self.keywords.iter().map(|&(name, value)| (name, each(value))).collect(),
            rest: self.rest,
        }
    }

    pub fn after(&self, count: usize) -> Self {
        Self { positional: self.positional.iter().skip(count).copied().collect(), ..self.clone() }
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
                if self.language().is_compiled() && stores_arguments(member.name)
                    || matches!(
                        member.name,
                        "push"
                            | "unshift"
                            | "append"
                            | "extend"
                            | "insert"
                            | "add"
                            | "set"
                            | "update"
                    )
                {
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

    pub(super) fn eval_arguments(&mut self, syntax: &'a [Argument<'a>]) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        for argument in syntax {
            match argument {
                Argument::Positional(value) => arguments.positional.push(self.eval(value)),
                Argument::Keyword(name, value) => {
                    let value = self.eval(value);
                    self.note_field(name.text, value);
                    arguments.keywords.push((name.text, value));
                }
                Argument::Spread(values) => {
                    let values = self.eval(values);
                    self.spread_positional(&mut arguments, values);
                }
                Argument::SpreadKeywords(values) => {
                    let values = self.eval(values);
                    let merged = self.allocate(Kind::Map, self.site(0));
                    self.spread(merged, values);
                    let merged = self.object(merged);
                    arguments.keywords.extend(&merged.fields);
                    arguments.rest =
                        Some(merged.rest).filter(|rest| !rest.is_absent()).or(arguments.rest);
                }
            }
        }
        arguments
    }

    pub(super) fn spread_positional(&mut self, arguments: &mut Arguments<'a>, values: Value<'a>) {
        let items = self.items(values);
        if let Value::Object(id) = values {
            arguments.rest = Some(self.object(id).rest).filter(|rest| !rest.is_absent());
        } else if items.values.iter().all(Value::is_vague) {
            arguments.rest = items.values.first().copied();
        }
        arguments.positional.extend(items.values);
    }

    pub(super) fn taint_of_all(&self, arguments: &Arguments<'a>) -> Taint {
        arguments
            .values()
            .chain(arguments.rest)
            .fold(Taint::NONE, |taint, value| taint | self.taint(value))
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
            Value::Data(taint) if taint.has(Taint::WIDENED) && at.call.is_some() => {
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
        // Plain data beside something traced is what a lookup gives when it finds nothing.
        let options = if options.is_traced() {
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

    /// Runs a function that was given to code which is not followed.
    pub(super) fn call_back(
        &mut self,
        function: Value<'a>,
        given: Value<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let function = self.keep_options(function, Value::is_function);
        self.perhaps(Taint::NONE, |this| {
            this.call(function, &Arguments::open(given), At::of(at.site))
        })
    }

    /// Runs the functions among some arguments and their options. Gives what they return, and
    /// the functions themselves, since a wrapper returns one or the other.
    pub(super) fn call_back_all(
        &mut self,
        arguments: &Arguments<'a>,
        given: Value<'a>,
        always: bool,
        at: At<'a>,
    ) -> Value<'a> {
        let mut result = Value::Never;
        for value in arguments.values() {
            if value.is_function() {
                // Routes and listeners that start-up installs do not run at start-up, but for a server's own.
                let runs = self.serving || always || self.leads_to_server(value);
                let returned = if runs { self.call_back(value, given, at) } else { Value::Never };
                // Where builders take lambdas, what comes back is more of the builder.
                let may_wrap =
                    !matches!(self.language().platform(), Language::Java | Language::CSharp);
                result = self.join_all([
                    result,
                    self.present(returned),
                    if may_wrap { value } else { Value::Never },
                ]);
            } else if let Value::Object(id) = value
                && matches!(self.object(id).kind, Kind::Record)
                && !self.object(id).is_shared
            {
                let options: Vec<_> = self
                    .object(id)
                    .fields
                    .iter()
                    .map(|field| field.1)
                    .filter(|&field| {
                        field.is_function() && (self.serving || self.leads_to_server(field))
                    })
                    .collect();
                for function in options {
                    self.call_back(function, given, at);
                }
            }
        }
        result
    }

    pub(super) fn decorate(
        &mut self,
        definition: Value<'a>,
        decorators: &'a [Decorator<'a>],
    ) -> Value<'a> {
        // An annotation says something of a definition, and leaves it as it is.
        if self.language().is_compiled() {
            return definition;
        }
        decorators.iter().fold(definition, |definition, decorator| {
            let site = self.site(decorator.offset);
            let decorator = self.eval(&decorator.expr);
            let decorator =
                self.keep_options(decorator, |&option| self.changes_what_it_decorates(option));
            let result = self.call(decorator, &Arguments::of(&[definition]), At::of(site));
            let replacement = self.keep_options(result, |option| {
                option.is_function() || matches!(option, Value::Object(_))
            });
            // TypeScript's decorators act on a descriptor, and leave the method's own code to run.
            if replacement.is_absent() || self.language() == Language::JavaScript {
                definition
            } else {
                replacement
            }
        })
    }

    fn changes_what_it_decorates(&self, decorator: Value<'a>) -> bool {
        match decorator {
            Value::Library(library) => {
                !library.is_result && !self.paths[library.path].rules.is_empty()
            }
            _ => !decorator.is_vague(),
        }
    }
}
