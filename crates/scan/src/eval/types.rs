//! Declared types, which say what a value is where evaluation could not.

use offramp_syntax::Language;
use offramp_syntax::ir::{ClassKind, Expr, Parameter, Shape, Type};

use super::heap::Kind;
use super::value::{Declared, Site, Taint, Value};
use super::{Arguments, At, Evaluator};

/// How far aliases and extended interfaces are followed.
const MAX_INDIRECTION: u32 = 8;

impl<'a> Evaluator<'a> {
    pub(super) fn declared(&self, declared: Type<'a>, file: u32, taint: Taint) -> Value<'a> {
        self.declared_like(Declared { declared, file, taint, is_data: false }, declared, file)
    }

    fn declared_like(&self, like: Declared<'a>, declared: Type<'a>, file: u32) -> Value<'a> {
        match declared {
            Type::Unknown if !like.is_data => Value::Unknown(like.taint),
            Type::Unknown | Type::Data | Type::Choice(_) => Value::Data(like.taint),
            _ => self.of_type(Declared { declared, file, ..like }),
        }
    }

    /// Gives the unknown options of a value the type that the code declares for it.
    pub(super) fn refine(&self, value: Value<'a>, declared: Type<'a>, file: u32) -> Value<'a> {
        let is_open = |option: &Value<'a>| matches!(option, Value::Unknown(_) | Value::Data(_));
        if matches!(declared, Type::Unknown) || !value.options().iter().any(is_open) {
            return value;
        }
        let declared = if let Type::Annotated(&(inner, _)) = declared { inner } else { declared };
        self.join_all(value.options().iter().map(|&option| match option {
            Value::Unknown(taint) => self.declared(declared, file, taint),
            Value::Data(taint)
                if matches!(declared, Type::Named(_) | Type::Union(_))
                    && !taint.has(Taint::MODEL) =>
            {
                self.declared_like(
                    Declared { declared, file, taint, is_data: true },
                    declared,
                    file,
                )
            }
            _ => option,
        }))
    }

    /// What a parameter gets from a framework, which reads its annotation.
    pub(super) fn supply(
        &mut self,
        parameter: &'a Parameter<'a>,
        name: &str,
        given: Value<'a>,
    ) -> Value<'a> {
        let own = (parameter.declared, self.frame.file);
        let (declared, file) = match parameter.declared {
            Type::Named(alias) if self.language() == Language::Python => match self.eval(alias) {
                Value::Declared(alias) => (alias.declared, alias.file),
                _ => own,
            },
            _ => own,
        };
        let metadata = if let Type::Annotated((_, metadata)) = declared { *metadata } else { &[] };
        for expr in
            metadata.iter().chain(&parameter.default).filter(|expr| matches!(expr, Expr::Call(_)))
        {
            let injected = if file == self.frame.file {
                self.eval(expr)
            } else {
                self.in_module(file, |this| this.eval(expr))
            };
            if injected.is_traced() && !self.is_plain_library(injected)
                || self.taint(injected).has(Taint::MODEL)
            {
                return injected;
            }
        }
        // A dependency may be made once, and named as the default of many parameters.
        if let (Some(default @ Expr::Name(_)), Value::Data(_)) = (&parameter.default, given) {
            let shared = self.eval(default);
            if self.is_service(shared) {
                return shared;
            }
        }
        if let Value::Data(Taint::ARGUMENTS) = given
            && let Some(choices) = self.choices(declared, file)
        {
            return self.join(choices, parameter.default.map_or(Value::Never, |_| Value::Null));
        }
        match (given, parameter.declared) {
            (Value::Data(taint), Type::Unknown) if matches!(name, "ctx" | "context") => {
                Value::Unknown(taint)
            }
            (Value::Library(_), Type::Data | Type::Choice(_)) => Value::Data(self.taint(given)),
            (Value::Library(library), Type::Named(_) | Type::Shape(_))
                if self.paths[library.path].library.is_none() =>
            {
                Value::UNKNOWN
            }
            (Value::Unknown(_), _) => match &parameter.default {
                Some(default) => {
                    let default = self.eval(default);
                    self.join(default, given)
                }
                None => given,
            },
            _ => given,
        }
    }

    /// The only texts that an SDK lets a client give for this type, or a list of them.
    fn choices(&mut self, declared: Type<'a>, file: u32) -> Option<Value<'a>> {
        match declared {
            Type::Choice(choices) => {
                Some(self.join_all(choices.iter().map(|choice| match choice {
                    Expr::Text(it) => {
                        self.text(it.text, Site { file, offset: it.offset }, Taint::ARGUMENTS)
                    }
                    _ => Value::Data(Taint::ARGUMENTS),
                })))
            }
            Type::Annotated(&(inner, _)) => self.choices(inner, file),
            Type::Many(item @ Type::Choice(_)) => {
                let item = self.choices(*item, file)?;
                Some(self.list(item.options().to_vec(), false))
            }
            _ => None,
        }
    }

    /// Looks up a declared type. What comes back is still declared only if it is a shape or a function.
    pub(super) fn materialise(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Declared(declared) => self.look_up(*declared, 0),
            _ => value,
        }
    }

    fn look_up(&mut self, value: Declared<'a>, depth: u32) -> Value<'a> {
        let vague = self.declared_like(value, Type::Unknown, value.file);
        let inner = |this: &mut Self, declared, file| match this
            .declared_like(value, declared, file)
        {
            Value::Declared(inner) if depth < MAX_INDIRECTION => this.look_up(*inner, depth + 1),
            Value::Declared(_) => vague,
            plain => plain,
        };
        match value.declared {
            Type::Named(name) => {
                let named = self.in_module(value.file, |this| this.eval(name));
                self.for_options(named, |this, named| match named {
                    Value::Declared(alias) => inner(this, alias.declared, alias.file),
                    Value::Library(_) if this.is_plain_library(named) => Value::Data(value.taint),
                    // What a call has fetched is data, whichever library names its type.
                    Value::Library(_)
                        if value.is_data
                            && value.taint.has(Taint::FETCHED)
                            && this.is_compiled_data(named) =>
                    {
                        vague
                    }
                    Value::Library(_) => {
                        this.library_with_taint(named, value.taint.without(Taint::ARGUMENTS))
                    }
                    Value::Object(id) => match this.object(id).kind {
                        Kind::Class(class) if let ClassKind::Alias(aliased) = class.class.kind => {
                            inner(this, aliased, class.file)
                        }
                        Kind::Class(_) if this.language().is_compiled() => this.stand_in(id, value),
                        Kind::Class(_) if value.is_data && this.method_names(named).is_empty() => {
                            vague
                        }
                        Kind::Class(_) if value.is_data => {
                            let instance = this.allocate(Kind::Instance(id), this.site(0));
                            this.object_mut(instance).rest = vague;
                            Value::Object(instance)
                        }
                        Kind::Class(_) => this.instance_of(id),
                        Kind::Instance(_) => named,
                        _ => Value::Data(value.taint),
                    },
                    Value::Data(_) => Value::Data(value.taint),
                    Value::Null => Value::Never,
                    _ => vague,
                })
            }
            Type::Union(options) => {
                let options: Vec<_> =
                    options.iter().map(|&option| inner(self, option, value.file)).collect();
                self.best_options(self.join_all(options))
            }
            Type::Annotated(&(annotated, _)) => inner(self, annotated, value.file),
            Type::Member(&(object, name)) => {
                let object = inner(self, object, value.file);
                let member =
                    if depth < MAX_INDIRECTION { self.member(object, name) } else { vague };
                if let Value::Declared(member) = member {
                    inner(self, member.declared, member.file)
                } else {
                    member
                }
            }
            _ if value.is_data => vague,
            Type::Many(Type::Data | Type::Choice(_)) => Value::Data(value.taint),
            Type::Many(&item) => {
                self.list(vec![self.declared_like(value, item, value.file)], false)
            }
            _ => self.of_type(value),
        }
    }

    pub(super) fn declared_member(
        &mut self,
        value: &'a Declared<'a>,
        name: &'a str,
        site: Site,
    ) -> Value<'a> {
        if !self.descend() {
            return Value::UNKNOWN;
        }
        let object = self.look_up(*value, 0);
        let member = self.for_options(object, |this, object| match object {
            Value::Declared(&Declared { declared: Type::Shape(shape), file, .. }) => this
                .shape_member(shape, Declared { file, ..*value }, name, 0)
                .unwrap_or(Value::Unknown(value.taint)),
            Value::Declared(_) => Value::Unknown(value.taint),
            _ => this.member_at(object, name, site),
        });
        self.ascend();
        member
    }

    fn shape_member(
        &mut self,
        shape: &'a Shape<'a>,
        value: Declared<'a>,
        name: &'a str,
        depth: u32,
    ) -> Option<Value<'a>> {
        if let Some(&(_, declared)) = shape.members.iter().find(|(known, _)| *known == name) {
            return Some(self.declared_like(value, declared, value.file));
        }
        shape.extends.iter().filter(|_| depth < MAX_INDIRECTION).find_map(|&declared| {
            match self.look_up(Declared { declared, ..value }, 0) {
                Value::Declared(&base @ Declared { declared: Type::Shape(shape), .. }) => {
                    self.shape_member(shape, base, name, depth + 1)
                }
                base => base.is_traced().then(|| self.member(base, name)),
            }
        })
    }

    pub(super) fn call_declared(
        &mut self,
        callee: &'a Declared<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let callee = self.look_up(*callee, 0);
        self.for_options(callee, |this, callee| match callee {
            Value::Declared(function) => {
                let result = this.call_unknown(callee, arguments, at);
                let returns = if let Type::Callable(returns) = function.declared {
                    *returns
                } else {
                    Type::Unknown
                };
                this.refine(result, returns, function.file)
            }
            _ => this.call(callee, arguments, at),
        })
    }

    pub(super) fn call_declared_method(
        &mut self,
        receiver: &'a Declared<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let receiver = self.look_up(*receiver, 0);
        self.for_options(receiver, |this, receiver| match receiver {
            Value::Declared(shape) => match this.declared_member(shape, name, at.site) {
                method @ (Value::Declared(_) | Value::Library(_) | Value::Bound(_)) => {
                    this.call(method, arguments, at)
                }
                _ => this.call_untraced_method(Value::Unknown(shape.taint), name, arguments, at),
            },
            _ => this.call_method(receiver, name, arguments, at),
        })
    }
}
