//! Functions that are handed to other code: callbacks, and what decorators wrap.

use super::Evaluator;
use super::heap::Kind;
use super::value::{Taint, Value};
use super::{Arguments, At};
use offramp_syntax::Language;
use offramp_syntax::ir::Decorator;

impl<'a> Evaluator<'a> {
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
