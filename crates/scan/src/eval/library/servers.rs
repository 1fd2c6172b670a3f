//! Servers and what is registered on them.

use offramp_model::{OriginKind, Scope};
use offramp_syntax::ir::Expr;
use offramp_syntax::{Language, parent_folder};

use super::Call;
use crate::effects::HOLE;
use crate::eval::classes::LIBRARY_BASE;
use crate::eval::found::{Found, Handler, Hint, Mount, Origin, Server};
use crate::eval::value::{Library, Site, Text, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::schema::{Naming, Passed, Registration, Selector, Words};

impl<'a> Evaluator<'a> {
    pub(super) fn build_server(&mut self, name: &'a Selector, call: Call<'a, '_>) -> usize {
        let name =
            self.select(name, call).texts().find_map(Text::exact).filter(|name| !name.is_empty());
        let site = call.at.site;
        let is_same =
            |server: &Server<'a>| server.site == site && (server.name == name || name.is_none());
        if let Some(known) = self.found.servers.iter().position(is_same) {
            self.forget_patches(known);
            return known;
        }
        let lifespan = call.arguments.keyword("lifespan").unwrap_or(Value::Never);
        self.found.servers.push(Server {
            name,
            site,
            sdk: self.paths[call.callee.path].package,
            lifespan,
            same_as: None,
            seals_state: false,
            verifies_state: false,
            answers_sampling: false,
            sampling_handler: Value::Never,
        });
        self.found.servers.len() - 1
    }

    /// A lifespan runs when its server does, so it sees all that start-up has built.
    pub fn begin_lifespans(&mut self) {
        while let Some(server) = self.found.servers.get_mut(self.found.servers_begun) {
            let (function, site) =
                (std::mem::replace(&mut server.lifespan, Value::Never), server.site);
            let index = self.found.servers_begun;
            self.found.servers_begun += 1;
            if function.is_function() {
                let run = self.start_up(site.file, |this| {
                    let manager = this.call_back(function, Value::UNKNOWN, At::of(site));
                    this.enter(manager)
                });
                self.found.servers[index].lifespan = run.result;
            }
        }
    }

    /// A program that only builds a server to look at it, as one that writes its documents does,
    /// would list every tool once more.
    pub(super) fn is_harness(&self, call: Call<'a, '_>) -> bool {
        let Some(sdk) = self.paths[call.callee.path].library else { return false };
        let own = &self.survey.files[call.at.site.file as usize];
        let has = |text: &str, words: &Words| words.iter().any(|word| text.contains(word));
        let mut beside = self.survey.files.iter().filter(|file| {
            file.scope == own.scope && parent_folder(&file.path) == parent_folder(&own.path)
        });
        let function = self.stack.last().filter(|_| own.scope != Scope::Test).map(|it| it.function);
        let code = function.and_then(|it| own.text.get(it.start as usize..it.end as usize));
        let is_script = parent_folder(&own.path).rsplit('/').next() == Some("scripts")
            && sdk.listens.iter().next().is_some();
        is_script && !has(&own.text, &sdk.listens)
            || code.is_some_and(|code| has(code, &sdk.in_memory) && !has(code, &sdk.listens))
            || has(&own.text, &sdk.in_memory) && !beside.any(|file| has(&file.text, &sdk.listens))
    }

    /// A context that is only known by its type belongs to a server of the same package.
    pub(super) fn lifespan(&self, context: &Library) -> Value<'a> {
        let package_of = |file: u32| self.survey.package_of(file);
        let begun = &self.found.servers[..self.found.servers_begun];
        let servers = begun.iter().enumerate().filter(|(index, server)| {
            context
                .server
                .map_or(package_of(server.site.file) == package_of(self.frame.file), |own| {
                    own == *index
                })
        });
        let yielded = self.join_all(servers.map(|(_, server)| server.lifespan));
        if yielded.is_traced() { self.present(yielded) } else { Value::UNKNOWN }
    }

    /// Where its server was only known by its type, the only one in its package.
    pub fn server_of_origin(&self, origin: usize) -> Option<usize> {
        let origin = &self.found.origins[origin];
        let package = self.survey.package_of(origin.site.file);
        let mut near = (0..self.found.servers.len()).filter(|&server| {
            self.survey.package_of(self.found.servers[server].site.file) == package
        });
        origin.handler.receiver.server.or_else(|| near.next().filter(|_| near.next().is_none()))
    }

    pub(super) fn server_of(&self, value: Value<'a>) -> Option<usize> {
        value.options().iter().find_map(|option| match option {
            Value::Library(library) => library.server,
            Value::Object(id) => self.server_of(self.object(*id).field(LIBRARY_BASE)?),
            _ => None,
        })
    }

    pub(super) fn mount(&mut self, child: &'a Selector, prefix: &'a Selector, call: Call<'a, '_>) {
        let child = self
            .select_where(child, call, Value::is_traced)
            .and_then(|value| self.server_of(value));
        let prefix = self
            .select_where(prefix, call, |value| value.exact_text().is_some())
            .and_then(|value| value.exact_text());
        if let (Some(parent), Some(child)) = (call.callee.server, child) {
            self.found.mounts.push(Mount {
                parent,
                child,
                prefix: prefix.filter(|prefix| !prefix.is_empty()),
            });
        }
    }

    /// Gives a decorator where the handler is still to come.
    pub(super) fn register(
        &mut self,
        rule: &'a Registration,
        callee: &'a Library,
        call: Call<'a, '_>,
    ) -> Option<Value<'a>> {
        let server = rule.server.as_ref().map(|server| self.select(server, call));
        let server = server.map_or(call.callee.server, |server| self.server_of(server));
        let call = Call { callee: Library { server, ..call.callee }, ..call };
        if let Some(each) = &rule.each {
            let list = self.select(each, call);
            for item in self.items(list).values {
                self.register_one(rule, Call { arguments: &Arguments::of(&[item]), ..call });
            }
        } else if self.select(&rule.handler, call).is_absent()
            && !is_decorating(call)
            && !has_untraced_handler(call)
        {
            return Some(self.partial(Value::Library(callee), call.arguments));
        } else {
            self.register_one(rule, call);
        }
        None
    }

    fn register_one(&mut self, rule: &'a Registration, call: Call<'a, '_>) {
        let given = self
            .select_where(&rule.handler, call, Value::is_function)
            .unwrap_or_else(|| self.select(&rule.handler, call));
        let named = rule
            .name
            .as_ref()
            .and_then(|name| self.select_where(name, call, |name| name.texts().next().is_some()));
        let is_unnamed = named.is_none()
            && (self.language() == Language::Python || rule.naming.is_some())
            && rule.name.as_ref().is_none_or(|name| {
                !self.is_given(name, call) || self.select(name, call).is_traced()
            });
        let hint = rule.hints.as_ref().and_then(|hints| {
            let annotations = self.select(hints, call);
            // Go's options land on the tool itself.
            self.hint_in(annotations).or_else(|| {
                let inner = self.fields_of(annotations, "annotations");
                self.hint_in(inner).filter(|_| self.language().is_compiled())
            })
        });
        let mut is_resolved = false;
        let handlers = if is_unnamed { given.options().to_vec() } else { vec![given] };
        for function in handlers {
            let names = match named {
                Some(names) => names,
                None if let Some(Naming::SnakeCase) = rule.naming.filter(|_| is_unnamed) => {
                    let own = self.member(function, "__name__");
                    self.join_all(own.texts().map(|name| {
                        self.text(
                            self.arena.alloc_str(&snake_case(name.value)),
                            name.site,
                            name.taint,
                        )
                    }))
                }
                None if is_unnamed => {
                    self.class_name(function).unwrap_or_else(|| self.member(function, "__name__"))
                }
                None => continue,
            };
            let function =
                if rule.kind == OriginKind::Middleware { self.hooks(function) } else { function };
            let handler = Handler {
                function,
                passes: &rule.passes,
                receiver: call.callee,
                raw_method: None,
                site: call.at.site,
            };
            let is_exact = names.texts().any(|name| name.exact().is_some());
            for name in names
                .texts()
                .filter(|name| !name.value.is_empty() && (name.exact().is_some() || !is_exact))
            {
                is_resolved = true;
                let shown = self.arena.alloc_str(&name.value.replace(HOLE, "*"));

                self.add_origin(Origin {
                    kind: rule.kind,
                    name: shown,
                    site: name.site,
                    hint,
                    handler,
                    is_catch_all: false,
                });
            }
        }
        if rule.kind == OriginKind::Tool {
            let handler = Handler {
                function: given,
                passes: &rule.passes,
                receiver: call.callee,
                raw_method: None,
                site: call.at.site,
            };
            self.found
                .registrations
                .entry(call.at.site)
                .or_insert(Some(handler))
                .take_if(|_| is_resolved);
        }
    }

    fn hooks(&mut self, middleware: Value<'a>) -> Value<'a> {
        let names = self
            .method_names(middleware)
            .into_iter()
            .filter(|name| name.starts_with("on_") || *name == "__call__");
        let hooks: Vec<_> = names.map(|name| self.member(middleware, name)).collect();
        if hooks.is_empty() { middleware } else { self.join_all(hooks) }
    }

    pub(super) fn hint_in(&mut self, annotations: Value<'a>) -> Option<Hint> {
        let is_compiled = self.language().is_compiled();
        [
            ("readOnlyHint", false),
            (if is_compiled { "readOnly" } else { "read_only_hint" }, !is_compiled),
        ]
        .into_iter()
        .find_map(|(name, is_snake_case)| {
            let value = self.fields_of(annotations, name);
            let mut stated = value.options().iter().filter_map(|option| {
                if let Value::Bool(hint) = option { Some(*hint) } else { None }
            });
            let is_read_only = stated.next()?;
            let is_undecided = match is_read_only {
                true => annotations.options().iter().any(|&holder| self.may_lack(holder, name)),
                false => value.options().iter().any(Value::is_vague),
            };
            stated.next().is_none().then_some(Hint { is_read_only, is_snake_case, is_undecided })
        })
    }

    /// Only some ways through the code give it the flag.
    fn may_lack(&mut self, holder: Value<'a>, flag: &'a str) -> bool {
        let value = self.fields_of(holder, flag);
        matches!(
            value.options(),
            [Value::Bool(true), Value::Null] | [Value::Null, Value::Bool(true)]
        )
    }

    /// The same registration runs again for each entry point and test that builds its server.
    pub fn add_origin(&mut self, mut origin: Origin<'a>) {
        if origin.name.is_empty() {
            return;
        }
        // A name that was computed has no place of its own.
        if origin.site.offset == 0 {
            origin.site = origin.handler.site;
        }
        let Found { servers, origins, origins_named, .. } = &mut self.found;
        let named = origins_named.entry(origin.name).or_default();
        let first_of = |server: usize| servers[server].same_as.unwrap_or(server);
        let server = origin.handler.receiver.server.map(first_of);
        let site_of = |server: usize| servers[server].site;
        let is_dispatched = origin.handler.raw_method.is_some()
            || origin.handler.passes.iter().any(|passed| {
                !matches!(passed, Passed::Arguments | Passed::Anything | Passed::Context)
            });
        let package_at = |site: Site| self.survey.package_of(site.file);
        for &index in named.iter().filter(|&&index| origins[index].kind == origin.kind) {
            let is_one_place = origins[index].site == origin.site;
            match (origins[index].handler.receiver.server.map(first_of), server) {
                (Some(known), Some(new)) if known == new && (is_one_place || is_dispatched) => {
                    return;
                }
                // Two registrations of one name are both traced, as either may be the one in force.
                (Some(known), Some(new)) if known == new => {}
                (Some(known), Some(new)) => {
                    let is_alias = servers[known].name == servers[new].name
                        && package_at(site_of(known)) == package_at(site_of(new));
                    if is_one_place && is_alias && known < new {
                        servers[new].same_as = Some(known);
                        return;
                    }
                }
                (None, Some(_)) if is_one_place => {
                    origins[index] = Origin { hint: origin.hint.or(origins[index].hint), ..origin };
                    return;
                }
                _ if is_one_place => return,
                (None, None)
                    if is_dispatched
                        && package_at(origins[index].site) == package_at(origin.site) =>
                {
                    return;
                }
                _ => {}
            }
        }
        named.push(origins.len());
        origins.push(origin);
    }
}

/// With a name given by keyword, what comes first can only be the handler.
fn has_untraced_handler(call: Call<'_, '_>) -> bool {
    call.arguments.keyword("name").is_some() && call.arguments.at(0).is_vague()
}

/// It is the second call of `tool(...)(handler)`.
fn is_decorating(call: Call<'_, '_>) -> bool {
    call.at.call.is_some_and(|call| matches!(call.callee, Expr::Call(_)))
}

/// `ReadHTTPLogAsync` becomes `read_http_log`.
fn snake_case(name: &str) -> String {
    let name = name.strip_suffix("Async").filter(|rest| !rest.is_empty()).unwrap_or(name);
    let letters: Vec<_> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let follows_word = at > 0 && letters[at - 1] != '_';
        let ends_capitals = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase()
            && follows_word
            && (!letters[at - 1].is_uppercase() || ends_capitals)
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
