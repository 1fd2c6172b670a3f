//! The intermediate form: what is left of a program once only values, calls and branches matter.
//!
//! Nodes live in the caller's arena, so they are `Copy` and never dropped. Positions are byte
//! offsets into the source.

#[derive(Clone, Copy, Debug, Default)]
pub struct Module<'a> {
    pub body: &'a [Stmt<'a>],
    /// Every function in the file, at the position that its `index` gives.
    pub functions: &'a [&'a Function<'a>],
    /// `None` where every top-level name is exported.
    pub exports: Option<&'a [(&'a str, Expr<'a>)]>,
    /// Modules whose every name this one passes on.
    pub star_imports: &'a [&'a str],
    /// Sorted. Fields and outer variables that code assigns after they were first set, so that
    /// their first value cannot be relied on.
    pub reassigned: &'a [&'a str],
    /// What a compiled language declares, in no order. Each is computed when it is first needed.
    pub definitions: &'a [Definition<'a>],
    /// The namespaces and classes whose every name the file may use.
    pub opened: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: &'a str,
    pub kind: DefinitionKind,
    pub value: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Own,
    /// Another name for something defined elsewhere.
    Import,
    /// Members of the class with this name: a partial class, an `impl` block, a receiver's methods.
    Part,
    /// A function that can be called as a method of its first parameter.
    Extension,
}

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Expr(Expr<'a>),
    /// Binds a name that is resolved when it is first read.
    Import(&'a str, &'a Import<'a>),
    /// Names a type, unless a value has that name.
    Type(&'a str, &'a Type<'a>),
    /// The first arm whose condition holds, else the last block.
    If(&'a [(Expr<'a>, &'a [Stmt<'a>])], &'a [Stmt<'a>]),
    Loop(&'a Loop<'a>),
    Try(&'a Try<'a>),
    /// A scope of its own.
    Block(&'a [Stmt<'a>]),
    /// A block that `Break` leaves.
    Breakable(&'a [Stmt<'a>]),
    Return(Expr<'a>),
    Throw(Expr<'a>),
    Break,
    Continue,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    /// What each item is bound to and where the items come from. `None` in a `while`.
    pub over: Option<(Target<'a>, Expr<'a>)>,
    pub body: &'a [Stmt<'a>],
    /// Variables that one round may change for the next.
    pub assigned: &'a [&'a str],
}

#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub body: &'a [Stmt<'a>],
    pub handlers: &'a [&'a [Stmt<'a>]],
    /// The last name of each type that a handler takes, or empty for one that takes anything.
    pub caught: &'a [&'a str],
    pub finally: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    /// As written: `./tools.js`, `..tools`, `os.path`.
    pub module: &'a str,
    /// `None` for the module itself.
    pub name: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Expr<'a> {
    /// Plain data computed from these operands in a way that is not followed.
    Computed(&'a [Expr<'a>]),
    Null,
    Bool(bool),
    Integer(i64),
    Fraction(f64),
    Text(&'a Literal<'a>),
    Template(&'a [Expr<'a>]),
    /// `+` and the operators that join paths, lists and maps.
    Join(&'a [Expr<'a>]),
    Name(&'a str),
    This,
    Super,
    Member(&'a Member<'a>),
    Index(&'a [Expr<'a>; 2]),
    Call(&'a Call<'a>),
    Record(&'a Record<'a>),
    List(&'a [Argument<'a>]),
    /// A list of what the block yields.
    Collect(&'a [Stmt<'a>]),
    Yield(&'a Argument<'a>),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    /// A definition and its decorators, innermost first.
    Decorated(&'a Expr<'a>, &'a [Decorator<'a>]),
    /// The name of its kind, as JavaScript's `typeof` gives it.
    KindOf(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    And(&'a [Expr<'a>; 2]),
    Or(&'a [Expr<'a>; 2]),
    /// The second where the first is null.
    Coalesce(&'a [Expr<'a>; 2]),
    Equal(&'a [Expr<'a>; 2]),
    Less(&'a [Expr<'a>; 2]),
    /// The first is an item or key of the second.
    In(&'a [Expr<'a>; 2]),
    Conditional(&'a [Expr<'a>; 3]),
    Assign(&'a (Target<'a>, Expr<'a>)),
    /// Each in turn, giving the last.
    Sequence(&'a [Expr<'a>]),
    /// Loads the module with this name now.
    Load(&'a Expr<'a>),
    Imported(&'a Import<'a>),
    /// What a `with` statement binds.
    Enter(&'a Expr<'a>),
    Cast(&'a (Expr<'a>, Type<'a>)),
    /// A name that no variable hides, as that of a method in Java.
    Unqualified(&'a str),
    /// A constant's name in a `switch`. One that nothing declares is an enumeration's, and stands for itself.
    Label(&'a Literal<'a>),
    /// Makes an object of a type, or a record where the callee is null. Keywords set its fields.
    Build(&'a Call<'a>),
    /// The first list with the items of the second. It takes the place of the first, so it may be the first.
    Grow(&'a [Expr<'a>; 2]),
    /// The several results of one function.
    Results(&'a [Expr<'a>]),
    /// The first is of the type or variant that the second names.
    Is(&'a [Expr<'a>; 2]),
    /// A variable that the call which it is given to may fill in.
    Out(&'a Expr<'a>),
    /// A list of a collection's keys or positions, each with its value.
    Entries(&'a Expr<'a>),
}

/// What a block ends with, inside any blocks of its own.
pub fn last_statement<'a>(block: &'a [Stmt<'a>]) -> Option<&'a Stmt<'a>> {
    match block.last()? {
        Stmt::Block(inner) => last_statement(inner),
        last => Some(last),
    }
}

impl Expr<'_> {
    pub const DATA: Self = Self::Computed(&[]);
}

#[derive(Clone, Copy, Debug)]
pub struct Literal<'a> {
    pub text: &'a str,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub object: Expr<'a>,
    pub name: &'a str,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: Expr<'a>,
    pub arguments: &'a [Argument<'a>],
    /// It is a tagged template, whose text is the one argument.
    pub is_tag: bool,
    /// Of the callee's last name, so that each call of a chain has its own line.
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Decorator<'a> {
    pub expr: Expr<'a>,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    Positional(Expr<'a>),
    Keyword(&'a Literal<'a>, Expr<'a>),
    Spread(Expr<'a>),
    SpreadKeywords(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// A key and its value, or with no key a value to spread.
    pub entries: &'a [(Option<Expr<'a>>, Expr<'a>)],
    /// Its entries are reached by index, and its members are the language's own, as in a `dict`.
    pub is_map: bool,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Name(&'a str, Binding),
    Member(&'a Member<'a>),
    Index(&'a [Expr<'a>; 2]),
    /// Keys with their targets, and a target for the remainder.
    Record(&'a [(Expr<'a>, Target<'a>)], Option<&'a Target<'a>>),
    List(&'a [Target<'a>], Option<&'a Target<'a>>),
    /// One for each of a call's results. A single value goes to the first.
    Results(&'a [Target<'a>]),
    /// With the value to take in place of null.
    Default(&'a (Target<'a>, Expr<'a>)),
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A new variable of the innermost scope.
    Block,
    /// A variable of the function, made if it is not there.
    Function,
    /// The nearest variable of that name.
    Existing,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// Empty when it has none.
    pub name: &'a str,
    /// The class that it is a method of, else empty.
    pub class: &'a str,
    pub parameters: &'a [Parameter<'a>],
    pub body: &'a [Stmt<'a>],
    pub returns: Type<'a>,
    pub kind: FunctionKind,
    pub is_generator: bool,
    pub index: u32,
    /// The index of the function around it.
    pub parent: Option<u32>,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Takes no receiver: `This` inside it is that of the code around it.
    Closure,
    /// A closure that takes a receiver if its caller gives one, as in Kotlin.
    Lambda,
    /// Takes the receiver as `This`.
    Method,
    /// Takes the receiver as its first parameter too.
    ExplicitSelf,
    /// Takes the receiver's class as its first parameter.
    ExplicitClass,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub target: Target<'a>,
    pub kind: ParameterKind,
    pub default: Option<Expr<'a>>,
    pub declared: Type<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// A null argument counts as none.
    Positional,
    PositionalOrKeyword,
    Keyword,
    Rest,
    RestKeywords,
}

#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub name: &'a str,
    pub bases: &'a [Expr<'a>],
    pub members: &'a [ClassMember<'a>],
    pub kind: ClassKind<'a>,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassKind<'a> {
    Concrete,
    /// Its instances are those of other classes.
    Abstract,
    /// A name for this type.
    Alias(Type<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember<'a> {
    /// A constructor is named [`CONSTRUCTOR`] in every language.
    pub name: &'a str,
    pub kind: MemberKind,
    pub value: Option<Expr<'a>>,
    pub declared: Type<'a>,
}

pub const CONSTRUCTOR: &str = "constructor";
/// The member or definition that runs before any other is read.
pub const INITIALISER: &str = "<initialiser>";
/// The global function that `a..b` calls.
pub const RANGE: &str = "<range>";
/// The variable that holds the receiver.
pub const THIS: &str = "<this>";
/// A setter is a method with this after its property's name.
pub const SETTER_SUFFIX: &str = "=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// A method, or a value that is computed once for the class.
    Shared,
    Getter,
    /// Computed for each instance.
    Field,
    /// Computed for the class when it is first read.
    Lazy,
    /// A field whose members count as the instance's own.
    Embedded,
}

/// A declared type. It only says what a value is when nothing else does.
#[derive(Clone, Copy, Debug)]
pub enum Type<'a> {
    Unknown,
    Data,
    /// One of these texts.
    Choice(&'a [Expr<'a>]),
    Named(&'a Expr<'a>),
    /// A list or map of these.
    Many(&'a Type<'a>),
    Union(&'a [Type<'a>]),
    Shape(&'a Shape<'a>),
    /// A function, with what it returns.
    Callable(&'a Type<'a>),
    Member(&'a (Type<'a>, &'a str)),
    /// With metadata that a framework reads, such as a resolver.
    Annotated(&'a (Type<'a>, &'a [Expr<'a>])),
}

/// An interface or an object type.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// Empty when it has none.
    pub name: &'a str,
    pub extends: &'a [Type<'a>],
    pub members: &'a [(&'a str, Type<'a>)],
}

impl Parameter<'_> {
    pub fn is_named(&self, names: &[&str]) -> bool {
        matches!(self.target, Target::Name(name, _) if names.contains(&name))
    }
}

impl<'a> Expr<'a> {
    /// `c` in `a.b.c`.
    pub fn last_name(&self) -> Option<&'a str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Member(member) => Some(member.name),
            _ => None,
        }
    }
}
