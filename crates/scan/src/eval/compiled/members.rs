//! The fields, properties and methods of declared classes.

use offramp_syntax::Language;
use offramp_syntax::ir::{
    ClassKind, ClassMember, Function, FunctionKind, INITIALISER, MemberKind, ParameterKind, THIS,
    Type,
};

use super::classes::function_of;
use super::{after_verb, same_word};
use crate::eval::classes::LIBRARY_BASE;
use crate::eval::heap::{ClassDefinition, Kind, ObjectId};
use crate::eval::value::{Bound, Site, Value};
use crate::eval::{Arguments, At, Evaluator};

/// A member, with the class and the file that declare it.
type Declaration<'a> = (&'a ClassMember<'a>, ObjectId, u32);

/// Kotlin's lambda after the brackets is for the last parameter, whatever is left out before it.
pub fn is_for_last(function: &Function<'_>, given: &[Value<'_>]) -> bool {
    matches!(given.last(), Some(Value::Function(last)) if last.function.kind == FunctionKind::Lambda)
        && given.len() < function.parameters.len()
        && !matches!(function.parameters[given.len() - 1].declared, Type::Callable(_))
}

impl<'a> Evaluator<'a> {
    fn declaration(
        &self,
        value: Value<'a>,
        name: &str,
        fits: impl Fn(MemberKind) -> bool,
    ) -> Option<Declaration<'a>> {
        self.lineage(self.class_of(value)?).into_iter().find_map(|(class, definition)| {
            let positions = &self.linker.members.get(&(class, name))?.positions;
            let members = definition.class.members;
            let &at = positions.iter().find(|&&at| fits(members[at].kind))?;
            Some((&members[at], class, definition.files[at]))
        })
    }

    fn find_declaration(
        &self,
        value: Value<'a>,
        fits: impl Fn(&ClassMember<'a>) -> bool,
    ) -> Option<Declaration<'a>> {
        self.lineage(self.class_of(value)?).into_iter().find_map(|(class, definition)| {
            self.owe(definition.files.len() / 16);
            let mut members = definition.class.members.iter().zip(definition.files);
            members.find(|(member, _)| fits(member)).map(|(member, &file)| (member, class, file))
        })
    }

    pub(super) fn declares(&self, value: Value<'a>, name: &str) -> bool {
        self.declaration(value, name, |_| true).is_some()
    }

    /// Every overload of a method, bound to its receiver.
    pub(super) fn method(&mut self, receiver: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let (member, ..) = self.declaration(receiver, name, |kind| kind == MemberKind::Shared)?;
        let class = self.class_of(receiver)?;
        let own = self.method_among(&self.lineage(class), receiver, name);
        // Called on the class itself, it is static.
        let is_open =
            (own.is_none() || !receiver.is_same(&Value::Object(class))) && self.is_abstract(class);
        let found = match own {
            _ if is_open => self.heirs_method(class, name).or(own),
            Some(own) if self.may_be_subclass(receiver) => {
                let others = self.overrides(class, name);
                Some(self.join(own, others))
            }
            _ => own,
        };
        Some(found.unwrap_or_else(|| {
            self.inherited_from_library(receiver, name).unwrap_or_else(|| {
                let file = self.object(class).site.file;
                self.declared(member.declared, file, self.taint(receiver))
            })
        }))
    }

    /// It only stands in for an instance, in a language where a subclass's may take its place.
    fn may_be_subclass(&self, value: Value<'a>) -> bool {
        let stand_in = self.class_of(value).and_then(|class| self.instances.get(&class)?.stand_in);
        stand_in.is_some_and(|id| value.is_same(&Value::Object(id)))
            && !matches!(self.language(), Language::Go | Language::Rust)
    }

    pub(super) fn is_abstract(&self, class: ObjectId) -> bool {
        self.definition(class).is_some_and(|it| matches!(it.class.kind, ClassKind::Abstract))
    }

    pub(in crate::eval) fn method_among(
        &mut self,
        classes: &[(ObjectId, &'a ClassDefinition<'a>)],
        receiver: Value<'a>,
        name: &str,
    ) -> Option<Value<'a>> {
        let (mut overloads, mut counts) = (Vec::new(), Vec::new());
        for &(class, _) in classes {
            let overridden = counts.len();
            for &method in
                self.linker.members.get(&(class, name)).into_iter().flat_map(|it| &it.methods)
            {
                let Value::Function(closure) = method else { continue };
                let count = closure.function.parameters.len();
                if !counts[..overridden].contains(&count) {
                    counts.push(count);
                    overloads.push(self.with_receiver(method, receiver));
                }
            }
        }
        (!overloads.is_empty()).then(|| self.join_all(overloads))
    }

    pub(in crate::eval) fn with_receiver(
        &self,
        method: Value<'a>,
        receiver: Value<'a>,
    ) -> Value<'a> {
        let Value::Function(closure) = method else { return method };
        let is_class =
            self.class_of(receiver).is_some_and(|class| receiver.is_same(&Value::Object(class)));
        match closure.function.kind {
            FunctionKind::ExplicitSelf if !is_class => {
                self.partial(method, &Arguments::of(&[receiver]))
            }
            FunctionKind::Method => self.bound(Bound { this: Some(receiver), ..Bound::of(method) }),
            _ => method,
        }
    }

    /// Of the overloads that a callee may be, those that can take these arguments.
    pub(in crate::eval) fn fitting(
        &self,
        callee: Value<'a>,
        arguments: &Arguments<'a>,
    ) -> Value<'a> {
        if !self.language().is_compiled() {
            return callee;
        }
        let fitting = self
            .keep_options(callee, |&option| self.fits(option, &arguments.positional, arguments));
        if fitting.is_function() { fitting } else { callee }
    }

    fn fits(&self, callee: Value<'a>, given: &[Value<'a>], arguments: &Arguments<'a>) -> bool {
        let function = match callee {
            Value::Bound(bound) => {
                return self.fits(bound.callee, &[bound.positional, given].concat(), arguments);
            }
            Value::Function(closure) if !closure.function.name.is_empty() => closure.function,
            _ => return true,
        };
        let count = given.len();
        let has_rest = function.parameters.last().is_some_and(|it| it.kind == ParameterKind::Rest);
        let given = &given[..given.len() - usize::from(is_for_last(function, given))];
        let wanted = function.parameters.len() - usize::from(given.len() < count);
        let mut missing = function.parameters[..wanted].iter().skip(given.len());
        let is_supplied = missing.all(|it| {
            let is_named = arguments.keywords.iter().any(|(name, _)| it.is_named(&[name]));
            it.default.is_some()
                || it.kind == ParameterKind::Rest
                || is_named
                || arguments.rest.is_some()
        });
        let clashes = function.parameters.iter().zip(given).any(|(parameter, value)| {
            match (parameter.declared, value) {
                _ if parameter.kind == ParameterKind::Rest => false,
                (Type::Data, Value::Object(id)) => {
                    !matches!(self.object(*id).kind, Kind::List | Kind::Map)
                }
                (Type::Data | Type::Many(_), Value::Function(_) | Value::Bound(_)) => true,
                (
                    Type::Many(_) | Type::Callable(_),
                    Value::Text(_) | Value::Integer(_) | Value::Bool(_),
                ) => true,
                _ => false,
            }
        });
        is_supplied && !clashes && (has_rest || count <= function.parameters.len())
    }

    fn inherited_from_library(&mut self, receiver: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let Value::Object(id) = receiver else { return None };
        let base =
            self.object(id).field(LIBRARY_BASE).or(self.library_base(self.class_of(receiver)?))?;
        (!self.is_plain_library(base)).then(|| self.member(base, name))
    }

    /// A member of an instance or of a class, as a value.
    pub(in crate::eval) fn member_of_declared(
        &mut self,
        id: ObjectId,
        name: &'a str,
        site: Site,
    ) -> Value<'a> {
        let receiver = Value::Object(id);
        let is_class = matches!(self.object(id).kind, Kind::Class(_));
        let field = self.declaration(receiver, name, |kind| kind != MemberKind::Shared);
        let own = if is_class { None } else { self.object(id).field(name) };
        match (field, own) {
            (Some((member, class, file)), _) if member.kind == MemberKind::Lazy => {
                let value = self.lazy_member(class, member, file);
                let value = self.loosen_if_changed(value, name);
                self.refine(value, member.declared, file)
            }
            (Some((member, ..)), None) if function_of(member).is_some() => {
                let lineage =
                    self.class_of(receiver).map(|class| self.lineage(class)).unwrap_or_default();
                let getter = self.method_among(&lineage, receiver, name).unwrap_or(Value::UNKNOWN);
                self.call(getter, &Arguments::default(), At::of(site))
            }
            // An inner class reaches the fields of the instance around it through that class.
            (Some(_), _) if is_class => {
                let instance = self.instance_of(id);
                self.member_at(instance, name, site)
            }
            (Some((member, _, file)), _) => {
                let value = match (own, self.object(id).rest, member.declared) {
                    (Some(Value::Null), ..) if self.object(id).is_shared => {
                        self.loosen(Value::Null)
                    }
                    (Some(own), ..) => self.loosen_if_changed(own, name),
                    (None, Value::Never, _) | (None, _, Type::Callable(_)) => Value::UNKNOWN,
                    (None, rest, _) => rest,
                };
                self.refine(value, member.declared, file)
            }
            (None, Some(own)) => own,
            (None, None) => (self.method(receiver, name))
                .or_else(|| self.promoted(id, name, site))
                .or_else(|| self.inherited_from_library(receiver, name))
                .unwrap_or_else(|| {
                    if self.object(id).rest.is_absent() {
                        Value::UNKNOWN
                    } else {
                        self.object(id).rest
                    }
                }),
        }
    }

    /// A member of one of the structs that a Go struct embeds.
    fn promoted(&mut self, id: ObjectId, name: &'a str, site: Site) -> Option<Value<'a>> {
        let definition = self.definition(self.class_of(Value::Object(id))?)?;
        let embedded = definition.class.members.iter().filter(|it| it.kind == MemberKind::Embedded);
        let mut found = Vec::new();
        for member in embedded {
            if !self.descend() {
                break;
            }
            let inner = self.member_of_declared(id, member.name, site);
            let inner = self.for_options(inner, Self::materialise);
            let is_own = inner
                .options()
                .iter()
                .any(|&it| self.declares(it, name) || self.is_known_member(it, name));
            found.push((!is_own, self.member_at(inner, name, site)));
            self.ascend();
        }
        found
            .into_iter()
            .min_by_key(|(is_far, value)| (*is_far, !value.is_traced()))
            .map(|(_, value)| value)
    }

    pub(super) fn lazy_member(
        &mut self,
        class: ObjectId,
        member: &'a ClassMember<'a>,
        file: u32,
    ) -> Value<'a> {
        let is_stored = |(name, value): &&(&str, Value<'a>)| {
            *name == member.name
                && !matches!(value, Value::Function(closure) if closure.home == Some(class))
        };
        if let Some(&(_, known)) = self.object(class).fields.iter().rfind(is_stored) {
            return known;
        }
        let (Some(definition), Some(value), true) =
            (self.definition(class), &member.value, self.has_fuel())
        else {
            return Value::UNKNOWN;
        };
        let slot = self.object(class).fields.len();
        self.object_mut(class).fields.push((member.name, Value::UNKNOWN));
        let value = self.once_in(file, definition.scope, |this| {
            this.declare(THIS, Value::Object(class));
            this.eval(value)
        });
        self.object_mut(class).fields[slot].1 = value;
        if let Some((block, owner, file)) =
            self.declaration(Value::Object(class), INITIALISER, |kind| kind == MemberKind::Lazy)
        {
            self.lazy_member(owner, block, file);
        }
        self.object(class).fields[slot].1
    }

    /// Where a field is stored: a static one is its class's, whatever it is reached through.
    pub(super) fn holder_of(&mut self, id: ObjectId, name: &'a str) -> ObjectId {
        let found = self.declaration(Value::Object(id), name, |kind| kind == MemberKind::Lazy);
        found.map_or(id, |(member, class, file)| {
            self.lazy_member(class, member, file);
            class
        })
    }

    /// The methods that a compiler writes: a record's accessors, Lombok's, and derived defaults.
    pub(super) fn generated_method(
        &mut self,
        id: ObjectId,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Option<Value<'a>> {
        let receiver = Value::Object(id);
        if let Kind::Class(_) = self.object(id).kind {
            return match name {
                "default" => Some(self.instantiate(id, arguments, true, at)),
                "builder" | "values" | "valueOf" | "from" | "try_from" | "from_str" => {
                    let declared = Type::Named(
                        self.arena
                            .alloc(offramp_syntax::ir::Expr::Name(self.definition(id)?.class.name)),
                    );
                    let data = Value::Data(self.taint_of_all(arguments));
                    let typed = self.refine(data, declared, self.object(id).site.file);
                    Some(if name == "builder" {
                        Value::Object(self.allocate(Kind::Record, at.site))
                    } else {
                        typed
                    })
                }
                _ => None,
            };
        }
        if name == "copy" && self.language() == Language::Kotlin {
            let copy = self.allocate(self.object(id).kind, at.site);
            (self.object_mut(copy).fields, self.object_mut(copy).rest) =
                (self.object(id).fields.clone(), self.object(id).rest);
            arguments.keywords.iter().for_each(|&(name, value)| self.set_field(copy, name, value));
            return Some(Value::Object(copy));
        }
        let property = after_verb(name, &["get", "is", "set"]).unwrap_or(name);
        let is_jvm = self.language().platform() == Language::Java;
        let (field, ..) = self.find_declaration(receiver, |it| {
            is_jvm && it.kind != MemberKind::Shared && same_word(it.name, property)
        })?;
        match arguments.positional[..] {
            [value] if name.starts_with("set") => {
                self.set_field(id, field.name, value);
                Some(receiver)
            }
            [] if self.language() == Language::Java || property != name => {
                Some(self.member_at(receiver, field.name, at.site))
            }
            _ => None,
        }
    }
}
