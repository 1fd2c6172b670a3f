//! The bookkeeping that every front end needs while it lowers a file.

use bumpalo::Bump;

use crate::ir::{
    Argument, Binding, CONSTRUCTOR, Call, Definition, Expr, Function, FunctionKind, Literal, Loop,
    Member, Module, Parameter, SETTER_SUFFIX, Stmt, Target, Type,
};
use crate::{Fault, MAX_NESTING, Parsed, Recent};

/// How many of a function's latest variables are searched before a name is taken for an outer one.
const MAX_LOCALS: usize = 200;

pub(crate) struct Builder<'a> {
    arena: &'a Bump,
    names: &'a Recent<'a, str>,
    functions: Vec<Option<&'a Function<'a>>>,
    /// The top level, then each function being lowered.
    open: Vec<OpenFunction<'a>>,
    assigned: Vec<&'a str>,
    declared: Vec<&'a str>,
    reassigned: Vec<&'a str>,
    pub star_imports: Vec<&'a str>,
    pub definitions: Vec<Definition<'a>>,
    pub opened: Vec<Expr<'a>>,
    depth: usize,
    too_deep_at: Option<u32>,
}

#[derive(Default)]
struct OpenFunction<'a> {
    index: Option<u32>,
    name: &'a str,
    first_assigned: usize,
    first_declared: usize,
    yields: bool,
}

/// What a front end knows of a function besides its parameters and body.
pub(crate) struct Signature<'a> {
    pub class: &'a str,
    pub kind: FunctionKind,
    pub returns: Type<'a>,
    pub span: (u32, u32),
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump, names: &'a Recent<'a, str>) -> Self {
        Self {
            arena,
            names,
            functions: Vec::new(),
            open: vec![OpenFunction::default()],
            assigned: Vec::new(),
            declared: Vec::new(),
            reassigned: Vec::new(),
            star_imports: Vec::new(),
            definitions: Vec::new(),
            opened: Vec::new(),
            depth: 0,
            too_deep_at: None,
        }
    }

    pub fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    pub fn str(&self, text: &str) -> &'a str {
        self.names.get(text, |known| known, || self.arena.alloc_str(text))
    }

    pub fn setter_name(&self, property: &str) -> &'a str {
        self.str(&format!("{property}{SETTER_SUFFIX}"))
    }

    pub fn literal(&self, text: &str, offset: u32) -> &'a Literal<'a> {
        self.alloc(Literal { text: self.str(text), offset })
    }

    pub fn text(&self, text: &str, offset: u32) -> Expr<'a> {
        Expr::Text(self.literal(text, offset))
    }

    pub fn member(&self, object: Expr<'a>, name: &str, offset: u32) -> &'a Member<'a> {
        self.alloc(Member { object, name: self.str(name), offset })
    }

    pub fn not(&self, operand: Expr<'a>) -> Expr<'a> {
        Expr::Not(self.alloc(operand))
    }

    pub fn assign(&self, target: Target<'a>, value: Expr<'a>) -> Expr<'a> {
        Expr::Assign(self.alloc((target, value)))
    }

    pub fn cast(&self, value: Expr<'a>, declared: Type<'a>) -> Expr<'a> {
        match declared {
            Type::Unknown => value,
            _ => Expr::Cast(self.alloc((value, declared))),
        }
    }

    /// `a < b`, or with `or_equal`, `a <= b`.
    pub fn less(&self, [a, b]: [Expr<'a>; 2], or_equal: bool) -> Expr<'a> {
        match or_equal {
            true => self.not(Expr::Less(self.alloc([b, a]))),
            false => Expr::Less(self.alloc([a, b])),
        }
    }

    pub fn when(&self, condition: Expr<'a>, body: &[Stmt<'a>]) -> Stmt<'a> {
        Stmt::If(self.slice(&[(condition, self.slice(body))]), &[])
    }

    pub fn call(&self, callee: Expr<'a>, arguments: &[Argument<'a>], start: u32) -> Expr<'a> {
        let offset = if let Expr::Member(member) = callee { member.offset } else { start };
        Expr::Call(self.alloc(Call {
            callee,
            arguments: self.slice(arguments),
            is_tag: false,
            offset,
        }))
    }

    pub fn name_target(&mut self, name: &str, binding: Binding) -> Target<'a> {
        let name = self.str(name);
        if binding != Binding::Block {
            self.assigned.push(name);
        }
        let first = self.open.last().map_or(0, |function| function.first_declared);
        if binding != Binding::Existing {
            self.declared.push(name);
        } else if !self.declared[first..].iter().rev().take(MAX_LOCALS).any(|local| *local == name)
        {
            self.reassigned.push(name);
        }
        Target::Name(name, binding)
    }

    /// The target that stores where `place` reads.
    pub fn place(&mut self, place: Expr<'a>) -> Target<'a> {
        match place {
            Expr::Member(member) => {
                if self.open.last().is_some_and(|function| function.name != CONSTRUCTOR) {
                    self.reassigned.push(member.name);
                }
                Target::Member(member)
            }
            Expr::Index(operands) => {
                if let [_, Expr::Text(key)] = operands {
                    self.reassigned.push(key.text);
                }
                Target::Index(operands)
            }
            _ => Target::Ignore,
        }
    }

    pub fn yields(&mut self, item: Argument<'a>) -> Expr<'a> {
        if let Some(function) = self.open.last_mut() {
            function.yields = true;
        }
        Expr::Yield(self.alloc(item))
    }

    /// A mark to give to [`Self::close_loop`].
    pub fn open_loop(&self) -> usize {
        self.assigned.len()
    }

    pub fn close_loop(
        &self,
        mark: usize,
        over: Option<(Target<'a>, Expr<'a>)>,
        body: &[Stmt<'a>],
    ) -> Stmt<'a> {
        let assigned = self.distinct(self.assigned[mark..].to_vec());
        Stmt::Loop(self.alloc(Loop { over, body: self.slice(body), assigned }))
    }

    pub fn open_function(&mut self, name: &str) {
        self.open.push(OpenFunction {
            index: Some(self.functions.len() as u32),
            name: self.str(name),
            first_assigned: self.assigned.len(),
            first_declared: self.declared.len(),
            yields: false,
        });
        self.functions.push(None);
    }

    pub fn close_function(
        &mut self,
        signature: Signature<'a>,
        parameters: &[Parameter<'a>],
        body: &[Stmt<'a>],
    ) -> Expr<'a> {
        let open = self.open.pop().unwrap_or_default();
        let index = open.index.unwrap_or_default();
        let function = self.alloc(Function {
            name: open.name,
            class: signature.class,
            parameters: self.slice(parameters),
            body: self.slice(body),
            returns: signature.returns,
            kind: signature.kind,
            is_generator: open.yields,
            index,
            parent: self.open.last().and_then(|parent| parent.index),
            start: signature.span.0,
            end: signature.span.1,
        });
        self.assigned.truncate(open.first_assigned);
        self.declared.truncate(open.first_declared);
        self.functions[index as usize] = Some(function);
        Expr::Function(function)
    }

    /// False when the node at `offset` is too deep to lower. Otherwise call [`Self::ascend`] after it.
    pub fn descend(&mut self, offset: u32) -> bool {
        // A statement and its expression take the first levels without nesting anything.
        if self.depth > MAX_NESTING + 2 {
            self.refuse(offset);
            return false;
        }
        self.depth += 1;
        true
    }

    pub fn refuse(&mut self, offset: u32) {
        self.too_deep_at.get_or_insert(offset);
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn finish(
        mut self,
        body: &[Stmt<'a>],
        exports: Option<&[(&'a str, Expr<'a>)]>,
        fault: Option<Fault>,
    ) -> Parsed<'a> {
        let functions: Vec<_> = self.functions.iter().copied().flatten().collect();
        let reassigned = std::mem::take(&mut self.reassigned);
        let module = Module {
            body: self.slice(body),
            functions: self.slice(&functions),
            exports: exports.map(|exports| self.slice(exports)),
            star_imports: self.slice(&self.star_imports),
            reassigned: self.distinct(reassigned),
            definitions: self.slice(&self.definitions),
            opened: self.slice(&self.opened),
        };
        Parsed { module, fault: self.too_deep_at.map(|offset| Fault::TooDeep { offset }).or(fault) }
    }

    fn distinct(&self, mut names: Vec<&'a str>) -> &'a [&'a str] {
        names.sort_unstable();
        names.dedup();
        self.slice(&names)
    }
}
