//! Making an instance: its fields, its constructor and those of its bases.

use super::classes::{Ancestor, LIBRARY_BASE, method_kind};
use super::heap::{ClassDefinition, Kind, ObjectId};
use super::value::Value;
use super::{Arguments, At, Evaluator, Frame};
use offramp_syntax::ir::{CONSTRUCTOR, MemberKind, THIS};

impl<'a> Evaluator<'a> {
    pub(super) fn construct(
        &mut self,
        class: ObjectId,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        // An enumeration's members are taken for their values.
        if matches!(self.library_base(class), Some(Value::Library(base)) if self.paths[base.path].package == "enum")
        {
            return arguments.at(0);
        }
        let first = self.instances.get(&class).and_then(|instances| instances.first);
        if let Some(only) = first.filter(|_| self.is_singleton(class)) {
            return Value::Object(only);
        }
        let id = self.allocate(Kind::Instance(class), at.site);
        if !self.serving {
            // A getter that builds on first use seems to build on each.
            let is_repeat = first.is_some_and(|first| self.object(first).site == at.site)
                && arguments.values().all(|value| value.exact_text().is_none());
            let instances = self.instances.entry(class).or_default();
            instances.made += u32::from(!is_repeat);
            instances.first.get_or_insert(id);
        }
        self.set_up(id, class, arguments, at)
    }

    /// It has a `__new__` of its own, and an empty place to keep what that makes.
    fn is_singleton(&self, class: ObjectId) -> bool {
        let class = self.object(class);
        class.field("__new__").is_some()
            && class.fields.iter().any(|(_, value)| matches!(value, Value::Null))
    }

    pub(super) fn set_up(
        &mut self,
        id: ObjectId,
        class: ObjectId,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        if let Some(base) = self.library_base(class) {
            self.object_mut(id).fields.push((LIBRARY_BASE, base));
        }
        if self.language().is_compiled() {
            self.fill(id, class, arguments, at);
            return Value::Object(id);
        }
        self.initialise(id, &self.lineage(class), arguments, at);
        let instance = Value::Object(id);
        if self.has_method(instance, "__post_init__") {
            self.call_method(instance, "__post_init__", &Arguments::default(), at);
        }
        instance
    }

    /// `super(...)`.
    pub(super) fn construct_bases(&mut self, arguments: &Arguments<'a>, at: At<'a>) -> Value<'a> {
        if let Some((Value::Object(id), home, ancestors)) = self.ancestors() {
            if self.language().is_compiled() {
                self.run_constructor(id, &ancestors, arguments, at);
                return Value::Null;
            }
            self.initialise(id, &ancestors, arguments, at);
            self.definition(home).inspect(|definition| self.initialise_fields(id, definition));
        }
        Value::Null
    }

    fn initialise(
        &mut self,
        id: ObjectId,
        classes: &[Ancestor<'a>],
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) {
        let Some((&(class, definition), ancestors)) = classes.split_first() else {
            return self.initialise_from_arguments(id, arguments, at);
        };
        match self.shared_member(&classes[..1], Value::Object(id), CONSTRUCTOR, at.site) {
            Some(constructor) => {
                if self.object(class).items.is_empty() {
                    self.initialise_fields(id, definition);
                }
                self.call(constructor, arguments, at);
            }
            None => {
                self.initialise(id, ancestors, arguments, at);
                self.initialise_fields(id, definition);
            }
        }
    }

    fn initialise_fields(&mut self, id: ObjectId, definition: &'a ClassDefinition<'a>) {
        let fields =
            definition.class.members.iter().filter(|member| member.kind == MemberKind::Field);
        let scope = self.open_scope(definition.scope);
        let inner = Frame::new(definition.file, scope, self.frame.node);
        let outer = std::mem::replace(&mut self.frame, inner);
        self.declare(THIS, Value::Object(id));
        for member in fields {
            let Some(value) = &member.value else { continue };
            let value = self.eval(value);
            let value = self.refine(value, member.declared, definition.file);
            self.note_definition(member.name);
            self.set_field(id, member.name, value);
        }
        self.frame = outer;
        self.close_scope(scope);
    }

    /// With no constructor left in the repository, a library's runs or, as in a dataclass, the
    /// arguments become fields.
    fn initialise_from_arguments(&mut self, id: ObjectId, arguments: &Arguments<'a>, at: At<'a>) {
        let Kind::Instance(class) = self.object(id).kind else { return };
        if let Some(base @ Value::Library(library)) = self.object(id).field(LIBRARY_BASE) {
            if !self.is_plain_library(base) {
                let built = self.call(base, arguments, at);
                self.set_field(id, LIBRARY_BASE, built);
            } else if self.paths[library.path].last_name().ends_with("Settings") {
                // Its defaults give way to the environment.
                self.add_to_rest(id, Value::DATA);
            }
        }
        let members = self
            .lineage(class)
            .into_iter()
            .rev()
            .flat_map(|(_, definition)| definition.class.members);
        let names = members
            .filter(|member| member.kind == MemberKind::Shared && method_kind(member).is_none())
            .map(|member| member.name);
        for (name, value) in names
            .zip(arguments.positional.iter().copied())
            .chain(arguments.keywords.iter().copied())
        {
            self.set_field(id, name, value);
        }
        self.add_to_rest(id, arguments.rest.unwrap_or(Value::Never));
    }
}
