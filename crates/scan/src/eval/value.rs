//! Abstract values.

use std::ptr::from_ref;

use bumpalo::Bump;
use offramp_syntax::{Recent, ir};
use smallvec::SmallVec;

use super::Evaluator;
use super::heap::ObjectId;
use super::repetition::Retry;
use super::scopes::{ScopeId, is_same_name};
pub use super::taint::Taint;
use crate::effects::HOLE;
use crate::knowledge::PathId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: u32,
    pub offset: u32,
}

/// Two words long, since the evaluator's time and memory go on moving these about. Hence the
/// double references.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// No value at all: the code does not get here, or has not set it yet.
    Never,
    /// Anything, including an object that can act.
    Unknown(Taint),
    /// Some plain data.
    Data(Taint),
    Null,
    Bool(bool),
    Integer(i64),
    Fraction(f64),
    Text(&'a Text<'a>),
    Object(ObjectId),
    Function(&'a Closure<'a>),
    Bound(&'a Bound<'a>),
    Module(u32),
    /// A Python package with no `__init__.py`.
    Folder(&'a &'a str),
    /// A package, namespace or module of a compiled language.
    Namespace(&'a &'a str),
    Library(&'a Library),
    /// Unknown but for its declared type, which is looked up when the value is used.
    Declared(&'a Declared<'a>),
    /// An import that has not been needed yet, with the file that makes it.
    Import(u32, &'a ir::Import<'a>),
    /// A registered origin, to be called as a client would call it.
    Origin(usize),
    /// A model's reply, or a part of its structure.
    Reply(Taint),
    /// The client's answers to `input_required`, by key.
    Answers,
    /// A name that equals no other and notes each one that it is compared with. Running the code
    /// again with each of those shows what it selects.
    Probe(Taint),
    /// One of these, none of which is a union.
    Union(&'a &'a [Value<'a>]),
}

const _: () = assert!(size_of::<Value<'_>>() <= 16);

/// A few values, which are then not on the heap.
pub type Values<'a> = SmallVec<[Value<'a>; 4]>;

#[derive(Debug)]
pub struct Text<'a> {
    /// With a [`HOLE`] for each part that is not known.
    pub value: &'a str,
    pub site: Site,
    pub taint: Taint,
}

impl<'a> Text<'a> {
    pub fn exact(&self) -> Option<&'a str> {
        (!self.value.contains(HOLE)).then_some(self.value)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Closure<'a> {
    pub function: &'a ir::Function<'a>,
    /// Its own, or that of the function that it wraps.
    pub name: &'a str,
    pub name_site: Site,
    pub file: u32,
    pub scope: ScopeId,
    /// The class that it is a method of.
    pub home: Option<ObjectId>,
}

/// Something to call, with its receiver or first arguments already given.
#[derive(Clone, Copy, Debug)]
pub struct Bound<'a> {
    pub callee: Value<'a>,
    pub this: Option<Value<'a>>,
    pub positional: &'a [Value<'a>],
    pub keywords: &'a [(&'a str, Value<'a>)],
    /// What chose this callee over others.
    pub chosen_by: Taint,
    pub is_guess: bool,
    pub retry: Option<Retry>,
}

impl<'a> Bound<'a> {
    pub fn of(callee: Value<'a>) -> Self {
        Self {
            callee,
            this: None,
            positional: &[],
            keywords: &[],
            chosen_by: Taint::NONE,
            is_guess: false,
            retry: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Library {
    pub path: PathId,
    /// It is what calling the path gave.
    pub is_result: bool,
    /// The arguments that a rule kept.
    pub kept: Option<ObjectId>,
    /// Index into the servers found.
    pub server: Option<usize>,
    pub taint: Taint,
}

#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    pub declared: ir::Type<'a>,
    /// Where the type's names are looked up.
    pub file: u32,
    pub taint: Taint,
    /// Unless the type is a library's or a class, the value is plain data.
    pub is_data: bool,
}

impl<'a> Value<'a> {
    pub const DATA: Self = Self::Data(Taint::NONE);
    pub const UNKNOWN: Self = Self::Unknown(Taint::NONE);

    pub fn options(&self) -> &[Self] {
        match self {
            Self::Never => &[],
            Self::Union(options) => options,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a Text<'a>> {
        self.options()
            .iter()
            .filter_map(|option| if let Self::Text(text) = option { Some(*text) } else { None })
    }

    /// Its text, if it is known to be exactly this one.
    pub fn exact_text(&self) -> Option<&'a str> {
        if let Self::Text(text) = self { text.exact() } else { None }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Null | Self::Never)
    }

    pub fn is_constant(&self) -> bool {
        matches!(
            self,
            Self::Null | Self::Bool(_) | Self::Integer(_) | Self::Fraction(_) | Self::Text(_)
        )
    }

    pub fn is_vague(&self) -> bool {
        matches!(self, Self::Unknown(_) | Self::Data(_) | Self::Declared(_))
    }

    /// Some option is something whose members and calls can be followed.
    pub fn is_traced(&self) -> bool {
        self.options().iter().any(|option| !option.is_vague() && !option.is_constant())
    }

    pub fn is_function(&self) -> bool {
        self.options()
            .iter()
            .any(|option| matches!(option, Self::Function(_) | Self::Bound(_) | Self::Origin(_)))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        use std::ptr::eq;
        match (*self, *other) {
            (Self::Never, Self::Never)
            | (Self::Null, Self::Null)
            | (Self::Answers, Self::Answers) => true,
            (Self::Unknown(a), Self::Unknown(b))
            | (Self::Data(a), Self::Data(b))
            | (Self::Reply(a), Self::Reply(b))
            | (Self::Probe(a), Self::Probe(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Fraction(a), Self::Fraction(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a.taint == b.taint && is_same_name(a.value, b.value),
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Module(a), Self::Module(b)) => a == b,
            (Self::Folder(a), Self::Folder(b)) | (Self::Namespace(a), Self::Namespace(b)) => a == b,
            (Self::Origin(a), Self::Origin(b)) => a == b,
            (Self::Function(a), Self::Function(b)) => {
                eq(a.function, b.function) && a.scope == b.scope
            }
            (Self::Library(a), Self::Library(b)) => eq(a, b) || a == b,
            (Self::Declared(a), Self::Declared(b)) => a.identity() == b.identity(),
            (Self::Import(_, a), Self::Import(_, b)) => eq(a, b),
            (Self::Union(a), Self::Union(b)) => eq(*a, *b),
            (Self::Bound(a), Self::Bound(b)) => {
                let all_same = |a: &[Self], b: &[Self]| {
                    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b))
                };
                a.callee.is_same(&b.callee)
                    && all_same(a.this.as_slice(), b.this.as_slice())
                    && all_same(a.positional, b.positional)
                    && (eq(a.keywords, b.keywords) || a.keywords.len() + b.keywords.len() == 0)
                    && (a.chosen_by, a.retry) == (b.chosen_by, b.retry)
            }
            _ => false,
        }
    }
}

impl Declared<'_> {
    /// Equal for two values that were declared by the same piece of syntax.
    pub fn identity(&self) -> (usize, Taint, bool) {
        use ir::Type;
        let address = match self.declared {
            Type::Unknown | Type::Data | Type::Choice(_) => 0,
            Type::Named(name) => from_ref(name).addr(),
            Type::Many(inner) | Type::Callable(inner) => from_ref(inner).addr() + 1,
            Type::Union(options) => options.as_ptr().addr(),
            Type::Shape(shape) => from_ref(shape).addr(),
            Type::Member(member) => from_ref(member).addr(),
            Type::Annotated(annotated) => from_ref(annotated).addr(),
        };
        (address, self.taint, self.is_data)
    }
}

/// The kinds of value that the same code makes again on each run.
pub struct RecentValues<'a> {
    strings: Recent<'a, str>,
    texts: Recent<'a, Text<'a>>,
    libraries: Recent<'a, Library>,
    declared: Recent<'a, Declared<'a>>,
}

impl<'a> RecentValues<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            strings: Recent::new(arena),
            texts: Recent::new(arena),
            libraries: Recent::new(arena),
            declared: Recent::new(arena),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn keep(&self, string: &str) -> &'a str {
        self.recent.strings.get(string, |it| it, || self.arena.alloc_str(string))
    }

    pub fn text(&self, value: &'a str, site: Site, taint: Taint) -> Value<'a> {
        let (text, key) =
            (Text { value, site, taint }, |it: &Text<'a>| (from_ref(it.value), it.site, it.taint));
        Value::Text(self.recent.texts.get(key(&text), key, || self.arena.alloc(text)))
    }

    pub(super) fn library(&self, library: Library) -> Value<'a> {
        Value::Library(self.recent.libraries.get(library, |it| *it, || self.arena.alloc(library)))
    }

    pub(super) fn of_type(&self, declared: Declared<'a>) -> Value<'a> {
        let key =
            |it: &Declared<'a>| (it.identity(), it.file, std::mem::discriminant(&it.declared));
        Value::Declared(
            self.recent.declared.get(key(&declared), key, || self.arena.alloc(declared)),
        )
    }

    pub(super) fn namespace(&self, name: &'a str) -> Value<'a> {
        Value::Namespace(self.arena.alloc(name))
    }

    pub(super) fn bound(&self, bound: Bound<'a>) -> Value<'a> {
        Value::Bound(self.arena.alloc(bound))
    }

    /// Marks a value as chosen by a model.
    pub(super) fn chosen_by(&self, value: Value<'a>, taint: Taint) -> Value<'a> {
        // A flag that says what the user answered stands for that answer.
        let consent = if matches!(value, Value::Bool(_)) { Taint::CONSENT } else { Taint::NONE };
        let taint = taint.only(Taint::MODEL | Taint::TOOL_NAME | consent);
        match value {
            _ if taint == Taint::NONE => value,
            Value::Union(&options) => {
                self.join_all(options.iter().map(|&option| self.chosen_by(option, taint)))
            }
            Value::Bool(_) | Value::Integer(_) | Value::Fraction(_) => Value::Data(taint),
            Value::Data(own) => Value::Data(own | taint),
            Value::Text(text) => self.text(text.value, text.site, text.taint | taint),
            Value::Function(_) => self.bound(Bound { chosen_by: taint, ..Bound::of(value) }),
            Value::Bound(bound) => {
                self.bound(Bound { chosen_by: bound.chosen_by | taint, ..*bound })
            }
            _ => value,
        }
    }
}
