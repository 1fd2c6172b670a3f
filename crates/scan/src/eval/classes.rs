//! Classes, their instances and inheritance.

use offramp_syntax::ir::{
    self, CONSTRUCTOR, ClassMember, Expr, FunctionKind, MemberKind, SETTER_SUFFIX, THIS, Type,
};
use smallvec::SmallVec;

use super::functions::HOME;
use super::heap::{ClassDefinition, Kind, ObjectId};
use super::value::{Bound, Site, Taint, Value};
use super::{Arguments, At, Evaluator};

/// The field that holds the library object which an instance also is.
pub const LIBRARY_BASE: &str = "<base>";
const MAX_ANCESTORS: usize = 32;

pub type Ancestor<'a> = (ObjectId, &'a ClassDefinition<'a>);
pub type Lineage<'a> = SmallVec<[Ancestor<'a>; 8]>;

#[derive(Clone, Copy, Default)]
pub struct Instances {
    /// How many start-up made, and the first of them.
    pub made: u32,
    pub first: Option<ObjectId>,
    pub stand_in: Option<ObjectId>,
    pub has_subclass: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn this(&mut self) -> Value<'a> {
        self.variable_in(THIS, self.frame.scope).map_or(Value::UNKNOWN, |(_, this)| this)
    }

    pub(super) fn define_class(&mut self, class: &'a ir::Class<'a>) -> Value<'a> {
        if self.language().is_compiled() {
            return self.declare_class(&[(self.frame.file, class)], false);
        }
        let scope = self.capture();
        let definition =
            self.arena.alloc(ClassDefinition { class, file: self.frame.file, scope, files: &[] });
        let bases: Vec<_> = class.bases.iter().map(|base| self.eval(base)).collect();
        let bases = bases
            .iter()
            .filter_map(|base| base.options().iter().find(|option| !option.is_absent()).copied());
        let id = self.allocate(Kind::Class(definition), self.site(class.offset));
        self.object_mut(id).items.extend(bases);
        for (base, _) in self.lineage(id).into_iter().skip(1) {
            self.instances.entry(base).or_default().has_subclass = true;
        }
        // The class body sees its own name and its earlier members. Methods do not.
        let body_scope = self.open_scope(scope);
        self.scopes[body_scope as usize].add(class.name, Value::Object(id));
        self.scopes[body_scope as usize].add(THIS, Value::Object(id));
        for member in class.members.iter().filter(|member| member.kind != MemberKind::Field) {
            let value = match &member.value {
                None => continue,
                Some(Expr::Function(function)) => self.close_over(function, Some(id)),
                Some(Expr::Decorated(Expr::Function(function), decorators)) => {
                    let method = self.close_over(function, Some(id));
                    self.decorate(method, decorators)
                }
                Some(value) => {
                    self.frame.scope = body_scope;
                    let value = self.eval(value);
                    self.declare(member.name, value);
                    self.frame.scope = scope;
                    self.refine(value, member.declared, self.frame.file)
                }
            };
            self.indirections.setters.extend(member.name.strip_suffix(SETTER_SUFFIX));
            self.object_mut(id).fields.push((member.name, value));
        }
        self.close_scope(body_scope);
        let site = self.site(class.offset);
        if let Some(hook) =
            self.shared_member(&self.lineage(id)[1..], Value::Object(id), "__init_subclass__", site)
        {
            self.call(hook, &Arguments::default(), At::of(site));
        }
        Value::Object(id)
    }

    pub(super) fn definition(&self, class: ObjectId) -> Option<&'a ClassDefinition<'a>> {
        if let Kind::Class(definition) = self.object(class).kind { Some(definition) } else { None }
    }

    /// A class and the repository's classes that it inherits from, nearest first.
    pub(super) fn lineage(&self, class: ObjectId) -> Lineage<'a> {
        let (mut lineage, mut pending) = (Lineage::new(), SmallVec::<[_; 8]>::from_slice(&[class]));
        while let Some(class) = pending.pop().filter(|_| lineage.len() < MAX_ANCESTORS) {
            let Some(definition) = self.definition(class) else { continue };
            // A base that two parents share comes after both.
            lineage.retain(|(known, _)| *known != class);
            lineage.push((class, definition));
            let bases = self.object(class).items.iter().rev();
            pending.extend(
                bases.filter_map(
                    |base| {
                        if let Value::Object(id) = base { Some(*id) } else { None }
                    },
                ),
            );
        }
        lineage
    }

    /// The library class that a class inherits from, preferring one that does something.
    pub(super) fn library_base(&self, class: ObjectId) -> Option<Value<'a>> {
        let bases = self
            .lineage(class)
            .into_iter()
            .flat_map(|(class, _)| self.object(class).items.iter().copied());
        bases
            .filter(|base| matches!(base, Value::Library(_)))
            .min_by_key(|&base| self.is_plain_library(base))
    }

    pub(super) fn class_of(&self, value: Value<'a>) -> Option<ObjectId> {
        let Value::Object(id) = value else { return None };
        match self.object(id).kind {
            Kind::Instance(class) => Some(class),
            Kind::Class(_) => Some(id),
            _ => None,
        }
    }

    pub(super) fn class_name(&self, value: Value<'a>) -> Option<Value<'a>> {
        let class = self.class_of(value)?;
        Some(self.text(self.definition(class)?.class.name, self.object(class).site, Taint::NONE))
    }

    pub(super) fn has_method(&self, value: Value<'a>, name: &str) -> bool {
        let lineage = self.class_of(value).map(|class| self.lineage(class)).unwrap_or_default();
        lineage.iter().any(|(class, _)| self.object(*class).field(name).is_some())
    }

    pub(super) fn method_names(&self, value: Value<'a>) -> Vec<&'a str> {
        let lineage = self.class_of(value).map(|class| self.lineage(class)).unwrap_or_default();
        let members = lineage.iter().flat_map(|(_, definition)| definition.class.members);
        let methods = members
            .filter(|member| member.kind == MemberKind::Shared && method_kind(member).is_some());
        methods.map(|member| member.name).filter(|name| *name != CONSTRUCTOR).collect()
    }

    /// The first of these classes that gives the member a value, bound to `receiver`.
    pub(super) fn shared_member(
        &mut self,
        classes: &[Ancestor<'a>],
        receiver: Value<'a>,
        name: &str,
        site: Site,
    ) -> Option<Value<'a>> {
        let (definition, value) = classes
            .iter()
            .find_map(|(class, definition)| Some((definition, self.object(*class).field(name)?)))?;
        let member = definition
            .class
            .members
            .iter()
            .rfind(|member| member.name == name && member.value.is_some());
        let with_first =
            |first| Bound { positional: self.arena.alloc([first]), ..Bound::of(value) };
        let class = Value::Object(self.class_of(receiver)?);
        let bound = match member.and_then(method_kind) {
            Some(FunctionKind::Method) => Bound { this: Some(receiver), ..Bound::of(value) },
            Some(FunctionKind::ExplicitSelf) if !class.is_same(&receiver) => with_first(receiver),
            Some(FunctionKind::ExplicitClass) => with_first(class),
            _ => return Some(self.loosen_if_reassigned(value, definition.file, name)),
        };
        let bound = self.bound(bound);
        let is_getter = member.is_some_and(|member| member.kind == MemberKind::Getter);
        Some(if is_getter { self.call(bound, &Arguments::default(), At::of(site)) } else { bound })
    }

    fn declared_member_of(&self, class: ObjectId, name: &str, taint: Taint) -> Option<Value<'a>> {
        self.lineage(class).iter().find_map(|(_, definition)| {
            let member =
                definition.class.members.iter().find(|member| {
                    member.name == name && !matches!(member.declared, Type::Unknown)
                })?;
            Some(self.declared(member.declared, definition.file, taint))
        })
    }

    pub(super) fn instance_member(
        &mut self,
        id: ObjectId,
        class: ObjectId,
        name: &'a str,
        site: Site,
    ) -> Value<'a> {
        let (instance, rest) = (Value::Object(id), self.object(id).rest);
        let lineage = self.lineage(class);
        let own = self.object(id).field(name).map(|value| {
            lineage.iter().fold(value, |value, (_, definition)| {
                self.loosen_if_reassigned(value, definition.file, name)
            })
        });
        let value = match (own, name) {
            (Some(value), _) => value,
            (None, "__class__" | CONSTRUCTOR) => return Value::Object(class),
            (None, _) => match self.shared_member(&lineage, instance, name, site) {
                Some(value) if value.is_function() || rest.is_absent() => value,
                Some(default) => self.join(default, rest),
                None if !rest.is_absent() => rest,
                None => Value::UNKNOWN,
            },
        };
        if !value.options().iter().any(|option| matches!(option, Value::Unknown(_)))
            || value.is_traced()
        {
            return value;
        }
        let base = self
            .object(id)
            .field(LIBRARY_BASE)
            .filter(|&base| own.is_none() && !self.is_plain_library(base));
        let better = self
            .declared_member_of(class, name, self.taint(value))
            .or_else(|| base.map(|base| self.member(base, name)));
        better.map_or(value, |better| {
            self.join(
                self.keep_options(value, |option| !matches!(option, Value::Unknown(_))),
                better,
            )
        })
    }

    pub(super) fn class_member(&mut self, class: ObjectId, name: &'a str, site: Site) -> Value<'a> {
        if let Some(value) =
            self.shared_member(&self.lineage(class), Value::Object(class), name, site)
        {
            return value;
        }
        match (name, self.library_base(class)) {
            ("name" | "__name__", _) => {
                self.class_name(Value::Object(class)).unwrap_or(Value::DATA)
            }
            ("__new__", _) => Value::Object(class),
            (_, base) => (self.declared_member_of(class, name, Taint::NONE))
                .or_else(|| Some(self.member(base?, name)))
                .unwrap_or(Value::UNKNOWN),
        }
    }

    /// The classes that come after the running method's own, for its receiver.
    pub(super) fn ancestors(&mut self) -> Option<(Value<'a>, ObjectId, Lineage<'a>)> {
        let (_, Value::Object(home)) = self.variable_in(HOME, self.frame.scope)? else {
            return None;
        };
        let this = self.this();
        let lineage = self.lineage(self.class_of(this)?);
        Some((
            this,
            home,
            lineage.into_iter().skip_while(|(class, _)| *class != home).skip(1).collect(),
        ))
    }

    /// `super.name`.
    pub(super) fn inherited(&mut self, name: &'a str) -> Value<'a> {
        let Some((this, home, ancestors)) = self.ancestors() else { return Value::UNKNOWN };
        if self.language().is_compiled()
            && let Some(method) = self.method_among(&ancestors, this, name)
        {
            return method;
        }
        if let Some(value) = self.shared_member(&ancestors, this, name, self.site(0)) {
            return value;
        }
        let built =
            if let Value::Object(id) = this { self.object(id).field(LIBRARY_BASE) } else { None };
        built.or(self.library_base(home)).map_or(Value::DATA, |base| self.member(base, name))
    }
}

pub fn method_kind(member: &ClassMember<'_>) -> Option<FunctionKind> {
    match member.value? {
        Expr::Function(function) | Expr::Decorated(&Expr::Function(function), _) => {
            Some(function.kind)
        }
        _ => None,
    }
}
