//! Classes that are declared, perhaps in parts, and how their instances are made.

use offramp_syntax::ir::{
    CONSTRUCTOR, Class, ClassKind, ClassMember, DefinitionKind, Expr, Function, MemberKind, THIS,
    Type,
};
use offramp_syntax::{Language, Role};

use super::names::Place;
use crate::eval::classes::LIBRARY_BASE;
use crate::eval::heap::{ClassDefinition, Kind, ObjectId};
use crate::eval::value::{Declared, Site, Value};
use crate::eval::{Arguments, At, Evaluator, Frame};

/// The function that a member is, if it is a method or a getter.
pub(super) fn function_of<'a>(member: &ClassMember<'a>) -> Option<&'a Function<'a>> {
    match member.value.filter(|_| matches!(member.kind, MemberKind::Shared | MemberKind::Getter))? {
        Expr::Function(function) | Expr::Decorated(&Expr::Function(function), _) => Some(function),
        _ => None,
    }
}

impl<'a> Evaluator<'a> {
    /// The class that a file defines under a name, with the members that other files add.
    pub(super) fn define_with_parts(&mut self, file: u32, name: &'a str) -> Value<'a> {
        let mut own = self.definitions_named(file, name);
        own.sort_by_key(|it| it.kind != DefinitionKind::Own);
        let is_closed = match self.language_of(file) {
            Language::Go | Language::Rust => own[0].kind != DefinitionKind::Own,
            _ => own[0].kind == DefinitionKind::Own,
        };
        let mut parts: Vec<_> = own.into_iter().map(|it| (file, it)).collect();
        let others = if is_closed { Vec::new() } else { self.files_for(file, Role::Defines, name) };
        for other in others.into_iter().filter(|&other| other != file) {
            let namespaces = &self.linker.namespaces;
            let is_rust = self.language_of(file) == Language::Rust;
            if self.survey.package_of(other) != self.survey.package_of(file)
                || !is_rust && namespaces.own(other).first() != namespaces.own(file).first()
            {
                continue;
            }
            let mut more = self.definitions_named(other, name);
            let has_own = more.iter().any(|it| it.kind == DefinitionKind::Own);
            more.retain(|it| it.kind == DefinitionKind::Part && !has_own);
            parts.extend(more.into_iter().map(|it| (other, it)));
        }
        let classes = parts.into_iter().filter_map(|(file, it)| match it.value {
            Expr::Class(class) => Some((file, class)),
            _ => None,
        });
        self.declare_class(&classes.collect::<Vec<_>>(), true)
    }

    /// With `is_named`, each part's file knows it by its name from the start, as its bases may need.
    pub(in crate::eval) fn declare_class(
        &mut self,
        parts: &[(u32, &'a Class<'a>)],
        is_named: bool,
    ) -> Value<'a> {
        let (file, first) = parts[0];
        let members = || {
            parts.iter().flat_map(|&(file, part)| part.members.iter().map(move |it| (file, *it)))
        };
        let (files, all): (Vec<_>, Vec<_>) = members().unzip();
        let class =
            self.arena.alloc(Class { members: self.arena.alloc_slice_copy(&all), ..*first });
        let (scope, files) = (self.capture(), &*self.arena.alloc_slice_copy(&files));
        let definition = self.arena.alloc(ClassDefinition { class, file, scope, files });
        let id = self.allocate(Kind::Class(definition), self.site(first.offset));
        for &(file, part) in parts.iter().filter(|_| is_named) {
            self.linker.values.insert((file, part.name), Value::Object(id));
        }
        for (position, member) in class.members.iter().enumerate() {
            self.linker.members.entry((id, member.name)).or_default().positions.push(position);
        }
        for (file, member) in members() {
            let Some(function) = function_of(&member) else { continue };
            self.frame.file = file;
            let method = self.close_over(function, Some(id));
            self.object_mut(id).fields.push((member.name, method));
            self.linker.members.entry((id, member.name)).or_default().methods.push(method);
        }
        for &(file, part) in parts {
            self.frame.file = file;
            for base in part.bases {
                let base = self.eval(base);
                let base = self.class_behind(base);
                let is_cycle = self
                    .class_of(base)
                    .is_some_and(|base| self.lineage(base).iter().any(|(it, _)| *it == id));
                self.object_mut(id).items.extend((!is_cycle).then_some(base));
            }
        }
        self.frame.file = file;
        for (base, _) in self.lineage(id).into_iter().skip(1) {
            self.instances.entry(base).or_default().has_subclass = true;
        }
        Value::Object(id)
    }

    /// The class that an alias names, else the value itself.
    pub(super) fn class_behind(&mut self, value: Value<'a>) -> Value<'a> {
        match self.class_of(value).and_then(|class| self.definition(class)) {
            Some(&ClassDefinition {
                class: &Class { kind: ClassKind::Alias(Type::Named(name)), .. },
                file,
                ..
            }) if self.language_of(file) != Language::Go => {
                self.in_module(file, |this| this.eval(name))
            }
            _ => value,
        }
    }

    /// The class that a part belongs to, wherever that is defined.
    pub(super) fn whole_of(&mut self, file: u32, name: &'a str) -> Value<'a> {
        let named = self.place_of(file, name).map(|place: Place<'a>| self.read(place));
        // A part that extends another library's type stands alone, and keeps its own name.
        self.linker.values.get(&(file, name)).copied().unwrap_or_else(|| {
            named
                .filter(|&it| self.class_of(it).is_some())
                .unwrap_or_else(|| self.defined(file, name))
        })
    }

    /// A call of a class. `is_literal` is false for a plain call, which in Go converts its argument.
    pub(in crate::eval) fn instantiate(
        &mut self,
        class: ObjectId,
        arguments: &Arguments<'a>,
        is_literal: bool,
        at: At<'a>,
    ) -> Value<'a> {
        let Some(definition) = self.definition(class) else { return Value::UNKNOWN };
        let is_empty = arguments.values().next().is_none();
        match definition.class.kind {
            _ if !is_literal && self.language() == Language::Go => arguments.at(0),
            ClassKind::Alias(Type::Many(_)) if is_empty => {
                Value::Object(self.allocate(Kind::Map, at.site))
            }
            ClassKind::Alias(Type::Many(_)) => self.list(arguments.values().collect(), true),
            ClassKind::Alias(Type::Named(name)) => {
                let named = self.in_module(definition.file, |this| this.eval(name));
                self.build_of(named, arguments, at)
            }
            ClassKind::Alias(_) => Value::Data(self.taint_of_all(arguments)),
            // A lambda given the name of the interface that it implements.
            ClassKind::Abstract if arguments.has_function() => arguments.at(0),
            ClassKind::Abstract => Value::Null,
            ClassKind::Concrete => self.construct(class, arguments, at),
        }
    }

    /// Gives a new instance its fields, and runs its constructor.
    pub(in crate::eval) fn fill(
        &mut self,
        id: ObjectId,
        class: ObjectId,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) {
        let lineage = self.lineage(class);
        for (_, definition) in lineage.iter().rev() {
            for (member, &file) in definition.class.members.iter().zip(definition.files) {
                let (MemberKind::Field, Some(value)) = (member.kind, &member.value) else {
                    continue;
                };
                let scope = self.open_scope(definition.scope);
                let inner = Frame::new(file, scope, self.frame.node);
                let outer = std::mem::replace(&mut self.frame, inner);
                self.declare(THIS, Value::Object(id));
                let value = self.eval(value);
                self.set_field(id, member.name, value);
                self.frame = outer;
                self.close_scope(scope);
            }
        }
        let has_constructor = self.run_constructor(id, &lineage, arguments, at);
        let members = lineage[0].1.class.members.iter().filter(|_| !has_constructor);
        let fields =
            members.filter(|it| matches!(it.kind, MemberKind::Field | MemberKind::Embedded));
        let given = fields.map(|it| it.name).zip(arguments.positional.iter().copied());
        for (name, value) in given.chain(arguments.keywords.iter().copied()) {
            if !has_constructor || self.declares(Value::Object(id), name) {
                self.note_definition(name);
                self.set_field(id, name, value);
            }
        }
        self.add_to_rest(id, arguments.rest.filter(|_| !has_constructor).unwrap_or(Value::Never));
    }

    /// Runs the constructor of the first of these classes that has one, else the library base's.
    pub(in crate::eval) fn run_constructor(
        &mut self,
        id: ObjectId,
        classes: &[(ObjectId, &'a ClassDefinition<'a>)],
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> bool {
        let first =
            classes.iter().position(|(class, _)| self.object(*class).field(CONSTRUCTOR).is_some());
        if let Some(constructor) = first
            .and_then(|at| self.method_among(&classes[at..=at], Value::Object(id), CONSTRUCTOR))
        {
            self.call(constructor, arguments, at);
            return true;
        }
        let base =
            self.object(id).field(LIBRARY_BASE).filter(|&base| self.is_known_member(base, "new"));
        if let Some(base) = base.filter(|_| !arguments.positional.is_empty()) {
            let built = self.build_of(base, arguments, at);
            self.set_field(id, LIBRARY_BASE, built);
        }
        false
    }

    /// Go and Rust have no constructors. By custom, `NewT` and `T::new` stand in for them.
    pub(in crate::eval) fn made_by_custom(
        &mut self,
        class: ObjectId,
        site: Site,
    ) -> Option<ObjectId> {
        let name = self.definition(class)?.class.name;
        let function = match self.language() {
            Language::Rust => self.object(class).field("new")?,
            Language::Go => {
                let capitalised = format!("{}{}", name.get(..1)?.to_uppercase(), name.get(1..)?);
                let names = [format!("New{capitalised}"), format!("new{capitalised}")];
                let place = names
                    .iter()
                    .find_map(|name| self.place_of(site.file, self.arena.alloc_str(name)))?;
                self.read(place)
            }
            _ => return None,
        };
        let result = self.call(function, &Arguments::open(Value::UNKNOWN), At::of(site));
        let first =
            |option: &Value<'a>| self.results_in(*option).map_or(*option, |results| results[0]);
        let made = self.join_all(result.options().iter().map(first));
        match self.keep_options(made, |&option| self.class_of(option) == Some(class)) {
            Value::Object(only) => Some(only),
            _ => None,
        }
    }

    /// What a value is that is only known by a class of the repository.
    pub(in crate::eval) fn stand_in(&mut self, class: ObjectId, value: Declared<'a>) -> Value<'a> {
        let Some(definition) = self.definition(class) else { return Value::UNKNOWN };
        // Where a framework calls a handler, a parameter with behaviour is a service, not an argument.
        let is_service =
            !matches!(self.language_of(definition.file), Language::Go | Language::Rust)
                && (self.library_base(class).is_some_and(|base| !self.is_plain_library(base))
                    || definition.class.members.iter().any(|it| {
                        it.kind == MemberKind::Shared
                            && it.name != CONSTRUCTOR
                            && super::after_verb(it.name, &["get", "set", "is", "to"]).is_none()
                    }));
        match definition.class.kind {
            ClassKind::Concrete if value.is_data && !is_service => {
                let instance = self.allocate(Kind::Instance(class), self.site(0));
                self.object_mut(instance).rest = Value::Data(value.taint);
                Value::Object(instance)
            }
            // An enumeration's value is none of its variants in particular.
            ClassKind::Concrete
                if definition.class.members.iter().all(|it| it.kind == MemberKind::Lazy)
                    && !is_service =>
            {
                Value::Data(value.taint)
            }
            _ => self.instance_of(class),
        }
    }
}
