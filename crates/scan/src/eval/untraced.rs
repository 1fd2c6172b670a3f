//! Calls on values that could not be traced. A method resolves to the repository's methods of that
//! name, as a guess; failing that, the call's effect is unknown.

use offramp_model::Scope;
use offramp_syntax::ir::Expr;
use offramp_syntax::{Language, Role};
use rustc_hash::FxHashMap;

use super::value::{Bound, Taint, Value};
use super::{Arguments, At, Evaluator};
use crate::knowledge::{KNOWLEDGE, UNTRACED};
use crate::survey::{SourceFile, Survey};

/// With more implementations than this, picking among them would be noise.
const MAX_IMPLEMENTATIONS: usize = 4;
/// Every stream, socket and process has these, so the name says nothing of a class.
const STREAM_METHODS: [&str; 7] = ["destroy", "write", "flush", "kill", "stop", "pipe", "connect"];
const MAX_FILES: usize = 12;

#[derive(Default)]
pub struct Definitions<'a> {
    /// The files where each name may be defined as a method. Built when first needed.
    files: Option<FxHashMap<&'a str, Vec<u32>>>,
    implementations: FxHashMap<(usize, &'a str), Value<'a>>,
}

impl<'a> Evaluator<'a> {
    /// A call of something that was not traced, judged by how the code spells it.
    pub(super) fn call_unknown(
        &mut self,
        callee: Value<'a>,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        match at.call.map(|call| call.callee) {
            Some(Expr::Member(method)) => {
                self.call_untraced_method(callee, method.name, arguments, at)
            }
            Some(Expr::Name(name)) => self.call_untraced(callee, name, arguments, at),
            _ => self.call_untraced(callee, "callback", arguments, at),
        }
    }

    pub(super) fn call_untraced_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let is_data = receiver
            .options()
            .iter()
            .all(|option| !matches!(option, Value::Unknown(_) | Value::Declared(_)));
        if commands_a_process(name, at) && !self.taint(receiver).has(Taint::FETCHED) {
            self.unknown_effect(format!("{name}() on a running process"), arguments, at);
            return Value::DATA;
        }
        let is_declared = matches!(receiver, Value::Declared(_));
        if !is_declared
            && let Some(result) = self.data_method(receiver, is_data, name, arguments, at)
        {
            return result;
        }
        let may_act = KNOWLEDGE.may_act(self.language(), name);
        // Where types are declared, what is taken for data is seldom an object of the repository's.
        let is_typed =
            self.language().is_compiled() && !may_act && self.taint(receiver) != Taint::ARGUMENTS;
        // A name of several words that may act is more likely the repository's own than a library's.
        let is_distinctive = name.contains(|c: char| c == '_' || c.is_uppercase())
            && !self.language().is_compiled()
            && may_act;
        let is_content = is_data
            && !is_distinctive
            && (is_typed || self.taint(receiver).has(Taint::FETCHED | Taint::MODEL));
        let is_request =
            name == "fetch" && arguments.at(0).texts().any(|url| url.value.starts_with("http"));
        let implementations =
            if is_content || is_request || !is_declared && STREAM_METHODS.contains(&name) {
                Value::Never
            } else {
                self.implementations(name)
            };
        if !implementations.is_absent() {
            return self.call(implementations, arguments, at);
        }
        let is_getter =
            self.language().platform() == Language::Java && arguments.positional.is_empty();
        if is_data && !may_act && (is_getter || !self.has_untraced_rule(name)) {
            let data = Value::Data(self.taint(receiver) | self.taint_of_all(arguments));
            let passed_on = self.call_back_all(arguments, data, false, at);
            return self.join(data, passed_on);
        }
        self.data_method(receiver, false, name, arguments, at)
            .unwrap_or_else(|| self.call_untraced(receiver, name, arguments, at))
    }

    fn call_untraced(
        &mut self,
        callee: Value<'a>,
        name: &'a str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) -> Value<'a> {
        let untraced = self.library_root(self.language(), UNTRACED);
        let taint = self.taint(callee);
        let callee = self.member(self.library_with_taint(untraced, taint), name);
        let result = self.guessing(|this| this.call(callee, arguments, at));
        self.for_options(result, |this, result| match result {
            Value::Library(result) if this.paths[result.path].package == UNTRACED => {
                Value::Unknown(result.taint)
            }
            _ => result,
        })
    }

    fn has_untraced_rule(&mut self, name: &'a str) -> bool {
        let root = self.paths.root(self.language(), UNTRACED);
        let path = self.paths.child(root, name);
        let path = &self.paths[path];
        path.listed.is_some()
            || path.rules.iter().any(|rule| rule.at.iter().any(|pattern| pattern == name))
    }

    fn implementations(&mut self, name: &'a str) -> Value<'a> {
        let caller = &self.survey.files[self.frame.file as usize];
        if !self.serving {
            return Value::Never;
        }
        if let Some(&known) = self.definitions.implementations.get(&(caller.package, name)) {
            return known;
        }
        let all = match caller.language.is_compiled() {
            true => self.files_for(self.frame.file, Role::Method, name),
            false => self
                .definitions
                .files
                .get_or_insert_with(|| index_methods(self.survey))
                .get(name)
                .cloned()
                .unwrap_or_default(),
        };
        let file = |index: &u32| &self.survey.files[*index as usize];
        let all = all
            .into_iter()
            .filter(|other| file(other).language.platform() == caller.language.platform());
        let (near, far): (Vec<_>, Vec<_>) =
            all.partition(|other| file(other).package == caller.package);
        let far = far
            .into_iter()
            .filter(|other| self.survey.packages.depends(caller.package, file(other).package))
            .collect();
        let found = [near, far]
            .into_iter()
            .map(|files| self.methods_in(&files, name))
            .find(|found| !found.is_empty());
        let found = self
            .join_all(found.filter(|found| found.len() <= MAX_IMPLEMENTATIONS).unwrap_or_default());
        self.definitions.implementations.insert((caller.package, name), found);
        found
    }

    fn methods_in(&mut self, files: &[u32], name: &str) -> Vec<Value<'a>> {
        let mut found = Vec::new();
        for &file in files.iter().filter(|_| files.len() <= MAX_FILES) {
            let functions = self.modules.parse(file).functions;
            for function in functions
                .iter()
                .filter(|function| function.name == name && !function.class.is_empty())
            {
                self.load(file);
                self.classes_in(file);
                if let Some(closure) = self.modules.function(file, function.index).closure {
                    let method = self.as_entry(closure);
                    found.push(self.bound(Bound { is_guess: true, ..Bound::of(method) }));
                }
            }
        }
        found
    }
}

/// What a process that was started earlier makes of it is not known.
fn commands_a_process(name: &str, at: At<'_>) -> bool {
    let receiver = match at.call.map(|call| call.callee) {
        Some(Expr::Member(method)) => method.object.last_name(),
        _ => None,
    };
    matches!(name, "terminate" | "send_signal")
        || name.starts_with("write") && receiver == Some("stdin")
}

fn index_methods(survey: &Survey) -> FxHashMap<&str, Vec<u32>> {
    let mut index = FxHashMap::<_, Vec<u32>>::default();
    for (number, file) in (0..)
        .zip(&survey.files)
        .filter(|(_, file)| file.scope != Scope::Test && !file.language.is_compiled())
    {
        for name in method_names(file) {
            let files = index.entry(name).or_default();
            if files.last() != Some(&number) {
                files.push(number);
            }
        }
    }
    index
}

/// The names on lines that look like the start of a method. The parser has the last word.
fn method_names(file: &SourceFile) -> impl Iterator<Item = &str> {
    let has_class = memchr::memmem::find(file.text.as_bytes(), b"class ").is_some();
    let text = if has_class { file.text.as_str() } else { "" };
    memchr::memchr_iter(b'\n', text.as_bytes()).filter_map(move |end| {
        let rest = &text[end + 1..];
        let indent = rest.bytes().take(5).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let code = (1..=4).contains(&indent).then(|| &rest[indent..])?;
        let is_in_head =
            |byte: &u8| byte.is_ascii_alphanumeric() || b" _$#*".contains(byte) || !byte.is_ascii();
        let (head, rest) = code.split_at(code.bytes().take_while(is_in_head).count());
        let (before, name) = head.rsplit_once(' ').unwrap_or(("", head));
        let is_definition = rest.starts_with(['(', '<'])
            && match file.language {
                Language::Python => before.ends_with("def"),
                _ => {
                    before.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
                        && rest.lines().next().is_some_and(|line| !line.ends_with(';'))
                }
            };
        is_definition.then_some(name)
    })
}
