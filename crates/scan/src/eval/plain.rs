//! Plain data: values that hold nothing to call and nothing that names a tool.

use super::classes::LIBRARY_BASE;
use super::compiled::same_word;
use super::heap::{Kind, Object};
use super::value::{Taint, Value};
use super::{Arguments, Evaluator};

/// How many objects are looked into to tell whether a value is plain data, and how many in haste.
const BUDGET: u32 = 24;
const HASTY_BUDGET: u32 = 8;

const SIGNIFICANT_FIELDS: [&str; 4] = ["inputSchema", "input_schema", "readOnlyHint", "method"];

impl<'a> Evaluator<'a> {
    pub(super) fn is_plain(&self, value: Value<'a>) -> bool {
        self.is_plain_within(value, &mut { BUDGET })
    }

    pub(super) fn looks_plain(&self, value: Value<'a>) -> bool {
        self.is_plain_within(value, &mut { HASTY_BUDGET })
    }

    fn is_plain_within(&self, value: Value<'a>, budget: &mut u32) -> bool {
        value.options().iter().all(|option| match option {
            Value::Object(id) => {
                let object = self.object(*id);
                let is_data = match object.kind {
                    Kind::Record | Kind::Map | Kind::List => true,
                    Kind::Instance(_) => self.is_error(object),
                    Kind::Cell | Kind::Class(_) => false,
                };
                if !is_data || self.is_telling(object) {
                    return false;
                }
                // What a request builds in such bulk is its reply.
                let Some(left) = budget.checked_sub(1) else {
                    return self.serving && !object.is_shared;
                };
                *budget = left;
                object.parts().all(|part| self.is_plain_within(part, budget))
            }
            Value::Library(_) => self.is_plain_library(*option),
            _ => option.is_constant() || option.is_vague(),
        })
    }

    fn is_error(&self, instance: &Object<'a>) -> bool {
        let Some(Value::Library(base)) = instance.field(LIBRARY_BASE) else { return false };
        let name = self.paths[base.path].last_name();
        name.ends_with("Error") || name.ends_with("Exception")
    }

    /// What a request has put together to send back. Only so many levels of it are looked at: code
    /// that reshapes content does not call what lies deeper.
    pub(super) fn is_content(&self, value: Value<'a>, levels: u32) -> bool {
        let is_content = |&option: &Value<'a>| match option {
            Value::Object(id) => {
                let object = self.object(id);
                let may_be_content = match object.kind {
                    Kind::Record | Kind::Map | Kind::List => {
                        levels > 1 || !object.is_shared || self.is_plain(option)
                    }
                    Kind::Instance(_) => levels == 1 && !object.is_shared || self.is_error(object),
                    Kind::Cell | Kind::Class(_) => false,
                };
                may_be_content
                    && !self.is_telling(object)
                    && object.parts().all(|part| match levels {
                        1 => !self.can_be_called_on(part),
                        _ => self.is_content(part, levels - 1),
                    })
            }
            Value::Library(library) if library.taint.has(Taint::FETCHED) => {
                !self.paths[library.path].library.is_some_and(|it| it.tracks_changes)
            }
            _ => self.is_plain(option),
        };
        value.options().iter().all(is_content)
    }

    fn can_be_called_on(&self, value: Value<'a>) -> bool {
        let is_lasting = |option: &Value<'a>| !matches!(option, Value::Object(id) if !self.object(*id).is_shared);
        value.is_function() || self.is_service(self.keep_options(value, is_lasting))
    }

    /// It may be a tool or a request.
    fn is_telling(&self, object: &Object<'a>) -> bool {
        let is_significant = |field: &str| {
            SIGNIFICANT_FIELDS
                .iter()
                .any(|&name| name == field || object.is_loose && same_word(name, field))
        };
        object
            .fields
            .iter()
            .any(|(name, value)| !(self.serving && value.is_vague()) && is_significant(name))
    }

    /// Plain data becomes any data from the same sources.
    pub(super) fn widen(&self, value: Value<'a>) -> Value<'a> {
        self.widen_where(value, Taint::NONE, |option| self.is_plain(option))
    }

    /// What stands for all of these, if they are plain.
    pub(super) fn as_any_data(&self, values: &[Value<'a>]) -> Option<Value<'a>> {
        let widened = values
            .iter()
            .map(|&value| self.widen_where(value, Taint::WIDENED, |it| self.is_plain(it)));
        Some(self.join_all(widened)).filter(|all| !all.is_traced())
    }

    fn widen_where(
        &self,
        value: Value<'a>,
        mark: Taint,
        is_data: impl Fn(Value<'a>) -> bool,
    ) -> Value<'a> {
        self.join_all(value.options().iter().map(|&option| match option {
            Value::Unknown(_) | Value::Declared(_) if mark == Taint::NONE => option,
            Value::Unknown(_) | Value::Declared(_) => self.join(option, Value::Data(mark)),
            _ if is_data(option) => Value::Data(self.taint(option) | mark),
            _ => option,
        }))
    }

    /// The same for the arguments of a call, where records and lists of content are widened too.
    pub(super) fn widen_all(&self, arguments: &Arguments<'a>, levels: u32) -> Arguments<'a> {
        let is_data = |value| match value {
            Value::Library(_) => self.is_plain(value),
            _ => self.is_content(value, levels),
        };
        arguments.map(|value| self.widen_where(value, Taint::WIDENED, is_data))
    }

    /// A logger's arguments, of which only those matter that it could act through.
    pub(super) fn as_log_line(&self, arguments: &Arguments<'a>) -> Arguments<'a> {
        arguments.map(|value| {
            let can_act = |option: &Value<'a>| match *option {
                Value::Object(id) => {
                    self.object(id).is_shared && !self.is_plain(*option)
                        || matches!(self.object(id).kind, Kind::Instance(_))
                            && !self.is_error(self.object(id))
                }
                Value::Library(library) => {
                    self.paths[library.path].library.is_some_and(|it| it.is_sdk())
                }
                Value::Declared(declared) => !declared.is_data,
                _ => option.is_traced(),
            };
            let from_model = if self.found.generations_run > 0 {
                self.taint(value).only(Taint::MODEL)
            } else {
                Taint::NONE
            };
            self.join(self.keep_options(value, can_act), Value::Data(from_model | Taint::WIDENED))
        })
    }
}
