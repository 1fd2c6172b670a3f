//! Running a function of the repository.

use offramp_syntax::ir::{self, Expr, FunctionKind, ParameterKind, Stmt, THIS, Target};

use super::branches::Flow;
use super::compiled::is_for_last;
use super::heap::Kind;
use super::rivals::returns;
use super::scopes::ScopeId;
use super::trace::{CUT_SHORT, EventKind, NodeId};
use super::value::{Closure, Site, Taint, Value};
use super::{Arguments, At, Evaluator, Frame};

/// A run of no more steps than this costs less than comparing its arguments and copying its result.
const SLIGHT_STEPS: u32 = 24;
const MAX_CALL_DEPTH: usize = 80;
/// How often a function may be on the stack. One that takes functions is a wrapper, and wrappers nest.
const MAX_RECURSION: usize = 2;
const MAX_WRAPPERS: usize = 4;

pub const HOME: &str = "<home>";

pub struct Running<'a> {
    pub function: &'a ir::Function<'a>,
    /// What it captured, where its receiver was made, and the code that it was given to call. With
    /// others, the same code wraps something else.
    owner: (ScopeId, Option<Site>, Option<*const ir::Function<'a>>),
    key: Option<u64>,
    node: NodeId,
}

impl<'a> Evaluator<'a> {
    fn receiver_of(
        &self,
        function: &ir::Function<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
    ) -> Option<Site> {
        let receiver =
            if function.kind == FunctionKind::ExplicitSelf { Some(arguments.at(0)) } else { this };
        if let Some(Value::Object(id)) = receiver { Some(self.object(id).site) } else { None }
    }

    /// The function's runs among the calls that lead here.
    fn runs_of(&self, closure: &Closure<'a>) -> impl Iterator<Item = &Running<'a>> {
        let is_open = self.modules.function(closure.file, closure.function.index).open_runs > 0;
        let stack = if is_open { &self.stack[..] } else { &[] };
        stack.iter().filter(|running| std::ptr::eq(running.function, closure.function))
    }

    pub(super) fn is_running(&self, closure: &Closure<'a>) -> bool {
        self.runs_of(closure).next().is_some()
    }

    pub(super) fn invoke(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let this = this.filter(|_| {
            matches!(closure.function.kind, FunctionKind::Method | FunctionKind::Lambda)
        });
        if self.serving {
            self.call_for_request(closure, this, arguments, at)
        } else {
            self.call_at_start_up(closure, this, arguments, at)
        }
    }

    /// What a call gives, and the node of what it does if it does anything.
    pub(super) fn summarise(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> (Value<'a>, Option<NodeId>) {
        let function = closure.function;
        let is_remembered =
            self.is_running(closure) || !self.modules.function_of(closure).is_slight;
        let key = is_remembered.then(|| self.summary_key(closure, this, arguments));
        if let Some(summary) = key.and_then(|key| self.recall(key)) {
            return summary;
        }
        let callback = arguments.values().find_map(|value| match value {
            Value::Function(given) => Some(std::ptr::from_ref(given.function)),
            _ => None,
        });
        let owner = (closure.scope, self.receiver_of(function, this, arguments), callback);
        let running = || self.runs_of(closure);
        // Recursion over data does nothing new. With a constant, such as another method, it may.
        let is_direct =
            self.stack.last().is_some_and(|caller| std::ptr::eq(caller.function, function));
        let most = match arguments.has_function() {
            true => MAX_WRAPPERS,
            false if !self.serving || !is_direct || self.has_constant(arguments) => MAX_RECURSION,
            false => 1,
        };
        let same = running().find(|running| running.key == key).map(|same| same.node);
        if let Some(node) = same {
            self.trace.recursive.insert(node);
            return (Value::Data(self.taint_of_all(arguments)), Some(node));
        }
        let last = running().filter(|running| running.owner == owner).nth(most - 1);
        if let Some(node) = last.map(|running| running.node) {
            // That run had other arguments, so what leads here holds only inside it.
            self.summaries.footprint.borrow_node(node);
            self.trace.recursive.insert(node);
            return (Value::Data(self.taint_of_all(arguments)), Some(node));
        }
        if running().count() >= if callback.is_some() { 2 * MAX_WRAPPERS } else { MAX_WRAPPERS } {
            self.unknown_effect(CUT_SHORT.into(), arguments, at);
            return (Value::UNKNOWN, None);
        }
        if self.stack.len() >= MAX_CALL_DEPTH {
            self.unknown_effect(format!("calls nest deeper than {MAX_CALL_DEPTH}"), arguments, at);
            return (Value::UNKNOWN, None);
        }
        let (watch, fuel) = (self.watch(), self.fuel);
        let node = self.trace.open();
        // A callee may not use up all the fuel, or the calls after it would never be seen.
        let reserve = self.reserve;
        self.reserve += if self.serving { (self.fuel - reserve) / 10 } else { 0 };
        self.stack.push(Running { function, owner, key, node });
        self.modules.function_of(closure).open_runs += 1;
        let (mut result, has_installed) = self.run_function(closure, this, arguments, node);
        self.stack.pop();
        let is_cut_short = self.serving && !self.has_fuel();
        // At start-up, the steps that a callee earns by building a tool are its caller's too.
        if self.serving || !self.language().is_compiled() {
            self.reserve = reserve;
        }
        let state = self.modules.function_of(closure);
        state.open_runs -= 1;
        if self.serving {
            state.cost.add_run(fuel - self.fuel, self.trace.has_acted(node));
        }
        state.is_slight = self.serving
            && !is_cut_short
            && fuel - self.fuel <= SLIGHT_STEPS
            && !state.purpose.is_logging();
        let key = key.filter(|_| !state.is_slight);
        if is_cut_short {
            let caller = std::mem::replace(&mut self.frame.node, node);
            self.unknown_effect(CUT_SHORT.into(), arguments, At::of(closure.name_site));
            self.frame.node = caller;
            result = self.join(result, self.refine(Value::UNKNOWN, function.returns, closure.file));
        }
        // Building a service on first use is start-up that was put off, not the caller's doing.
        let is_request_data = |value| {
            self.is_plain(value)
                && !matches!(value, Value::Declared(_))
                && self.taint(value).has(Taint::ARGUMENTS | Taint::MODEL)
        };
        let is_late_start_up = self.serving
            && has_installed
            && (self.is_service(result)
                || result.is_absent() && !self.stack.is_empty() && runs_once(function))
            && !arguments.values().any(is_request_data);
        if is_late_start_up {
            self.share_since(&watch);
        }
        let key = key.filter(|_| !self.summaries.footprint.leans_on_caller(node));
        let node = self.trace.close(node).filter(|_| !is_late_start_up);
        self.remember(key, watch, result, node, is_cut_short || is_late_start_up);
        (result, node)
    }

    pub(super) fn emit_call(&mut self, callee: &'a Closure<'a>, node: Option<NodeId>, at: At<'a>) {
        if let Some(node) = node {
            let purpose = self.modules.purpose_of(callee);
            self.emit(at.site, EventKind::Call { callee, purpose, node });
        }
    }

    /// Gives its result, and whether it put a service into shared state.
    fn run_function(
        &mut self,
        closure: &'a Closure<'a>,
        this: Option<Value<'a>>,
        arguments: &Arguments<'a>,
        node: NodeId,
    ) -> (Value<'a>, bool) {
        let function = closure.function;
        let scope = self.open_scope(closure.scope);
        let caller = std::mem::replace(&mut self.frame, Frame::new(closure.file, scope, node));
        let jumps = self.branching.jumps;
        if function.kind == FunctionKind::Lambda {
            this.inspect(|&receiver| self.declare(THIS, receiver));
        } else if function.kind != FunctionKind::Closure {
            let receiver = if function.kind == FunctionKind::Method {
                this
            } else {
                arguments.positional.first().copied()
            };
            self.declare(THIS, receiver.unwrap_or(Value::UNKNOWN));
            closure.home.inspect(|&class| self.declare(HOME, Value::Object(class)));
        }
        self.bind(function, arguments);
        self.frame.yielded =
            function.is_generator.then(|| self.allocate(Kind::List, self.site(function.start)));
        let flow = self.run(function.body);
        let result = match self.frame.yielded {
            Some(list) => Value::Object(list),
            None if flow == Flow::Exit => self.frame.returned,
            None => self.join(self.frame.returned, self.as_returned(Value::Null)),
        };
        self.modules.function_of(closure).has_run |= self.has_fuel();
        let has_installed = self.frame.has_installed;
        (self.frame, self.branching.jumps) = (caller, jumps);
        self.close_scope(scope);
        (self.refine(result, function.returns, closure.file), has_installed)
    }

    fn bind(&mut self, function: &'a ir::Function<'a>, arguments: &Arguments<'a>) {
        // In Go, `f(g())` passes on all of the results of `g`.
        let passed_on = arguments.positional.last().and_then(|&last| self.results_in(last));
        let given = passed_on.map(|results| {
            [&arguments.positional[..arguments.positional.len() - 1], results].concat()
        });
        let given = given.as_deref().unwrap_or(&arguments.positional);
        let (given, trailing) =
            given.split_at(given.len() - usize::from(is_for_last(function, given)));
        let mut positional = given.iter().copied();
        let name_of = |parameter: &ir::Parameter<'a>| {
            if let Target::Name(name, _) = parameter.target { name } else { "" }
        };
        for parameter in function.parameters {
            let given = match parameter.kind {
                ParameterKind::Positional => positional.next(),
                _ if !trailing.is_empty()
                    && function
                        .parameters
                        .last()
                        .is_some_and(|last| std::ptr::eq(last, parameter)) =>
                {
                    trailing.first().copied()
                }
                ParameterKind::PositionalOrKeyword => {
                    positional.next().or_else(|| arguments.keyword(name_of(parameter)))
                }
                ParameterKind::Keyword => arguments.keyword(name_of(parameter)),
                ParameterKind::Rest | ParameterKind::RestKeywords => {
                    let is_list = parameter.kind == ParameterKind::Rest;
                    let id = self.allocate(
                        if is_list { Kind::List } else { Kind::Map },
                        self.site(function.start),
                    );
                    let is_extra = |(name, _): &(&str, _)| {
                        function.parameters.iter().all(|other| name_of(other) != *name)
                    };
                    let object = self.object_mut(id);
                    object.rest = arguments.rest.unwrap_or(Value::Never);
                    match is_list {
                        true => object.items.extend(positional.by_ref()),
                        false => object
                            .fields
                            .extend(arguments.keywords.iter().copied().filter(is_extra)),
                    }
                    self.assign(&parameter.target, Value::Object(id));
                    continue;
                }
            };
            let value = match (given, arguments.rest, &parameter.default) {
                (Some(value), _, Some(default)) if parameter.kind == ParameterKind::Positional => {
                    self.or_default(value, default)
                }
                (Some(value), ..) => value,
                (None, Some(rest), _) => self.supply(parameter, name_of(parameter), rest),
                (None, None, Some(default)) => self.eval(default),
                (None, None, None) if parameter.kind == ParameterKind::Positional => Value::Null,
                (None, None, None) => Value::UNKNOWN,
            };
            let value = self.refine(value, parameter.declared, self.frame.file);
            self.assign(&parameter.target, value);
        }
    }
}

/// It starts by leaving if a flag is set.
fn runs_once(function: &ir::Function<'_>) -> bool {
    matches!(function.body, [Stmt::If([(Expr::Member(_) | Expr::Name(_), body)], []), ..] if returns(body))
}
