//! Library calls whose arguments decide their effect.

use offramp_model::Effect;

use super::Call;
use crate::effects::{self, Body, Judged};
use crate::eval::Evaluator;
use crate::eval::heap::Kind;
use crate::eval::value::{Taint, Value};
use crate::knowledge::schema::Selector;
use crate::knowledge::{OPEN_FILE, Path, UNTRACED};

const WRITABLE: &str = "<writable>";

/// The texts that a value may be, with a hole standing for whatever else it may be.
fn spellings<'a>(value: Value<'a>) -> Vec<&'a str> {
    let mut spellings: Vec<_> = value.texts().map(|text| text.value).collect();
    // A vague option with no source is only the trace of a variable that code reassigns.
    let is_open = |option: &Value<'a>| {
        !option.is_constant()
            && !matches!(option, Value::Data(Taint::NONE) | Value::Unknown(Taint::NONE))
    };
    if spellings.is_empty() || value.options().iter().any(is_open) {
        spellings.push("\0");
    }
    spellings
}

impl<'a> Evaluator<'a> {
    pub(super) fn http(
        &mut self,
        method: &'a Selector,
        url: &'a Selector,
        body: &'a Selector,
        call: Call<'a, '_>,
    ) -> Value<'a> {
        let methods = self.select(method, call);
        let url =
            self.select_where(url, call, |url| url.texts().next().is_some()).unwrap_or(Value::DATA);
        let urls: Vec<_> = spellings(url)
            .into_iter()
            .filter(|spelling| *spelling != "\0" || url.texts().next().is_none())
            .collect();
        let body = self.select(body, call);
        let names_model = self.has_own_field(body, "model");
        if urls.iter().any(|url| effects::is_provider_url(url, names_model))
            && spellings(methods).iter().any(|method| method.eq_ignore_ascii_case("POST"))
        {
            return self.call_provider(body, call);
        }
        let query = self.fields_of(body, "query");
        let queries: Vec<_> = query
            .texts()
            .map(|text| Some(text.value))
            .chain(query.texts().next().is_none().then_some(None))
            .collect();
        // A batch is a list of calls.
        let procedure =
            [body, self.element(body)].map(|call| self.any_field(call, &["method", "command"]));
        let procedure =
            procedure.iter().find_map(Value::exact_text).or_else(|| self.jmap_method(body));
        let has_query = self.has_own_field(body, "query");
        let is_named = ["name", "title"].iter().any(|field| self.has_own_field(body, field));
        let media_type = self.media_type(call).unwrap_or_default();
        let mut worst = Judged::new(Effect::Bookkeeping, "");
        for method in spellings(methods) {
            for (url, query) in
                urls.iter().flat_map(|url| queries.iter().map(move |query| (url, query)))
            {
                let judged = effects::as_stated(&self.survey.endpoints, method, url)
                    .unwrap_or_else(|| {
                        effects::of_request(
                            method,
                            url,
                            Body {
                                query: query.or(has_query.then_some("\0")),
                                procedure,
                                is_named,
                                media_type,
                            },
                        )
                    });
                worst = worst.max(judged.on(url));
            }
        }
        self.finish_call(worst, call)
    }

    /// JMAP sends a list of calls, each with its method first. Only three kinds of them change anything.
    fn jmap_method(&mut self, body: Value<'a>) -> Option<&'static str> {
        let calls = self.fields_of(body, "methodCalls");
        let mut changes = None;
        for call in self.items(self.present(calls)).values {
            let name = self.index(call, Value::Integer(0)).exact_text()?;
            let is_change = ["/set", "/copy", "/import"].iter().any(|end| name.ends_with(end));
            changes = changes.max(Some(is_change));
        }
        changes.map(|changes| if changes { "set" } else { "get" })
    }

    fn media_type(&mut self, call: Call<'a, '_>) -> Option<&'a str> {
        let options = call.arguments.positional.last().copied().unwrap_or(Value::Null);
        let headers =
            call.arguments.keyword("headers").unwrap_or_else(|| self.fields_of(options, "headers"));
        self.any_field(headers, &["Content-Type", "content-type"])
            .texts()
            .next()
            .map(|text| text.value)
    }

    pub(super) fn graphql(&mut self, document: &'a Selector, call: Call<'a, '_>) -> Value<'a> {
        let document = self
            .select_where(document, call, |value| value.texts().next().is_some())
            .unwrap_or(Value::DATA);
        let judged = spellings(document)
            .into_iter()
            .map(|query| {
                effects::of_request(
                    "POST",
                    "graphql",
                    Body { query: Some(query), ..Body::default() },
                )
            })
            .max();
        self.finish_call(judged.unwrap_or(Judged::new(Effect::Unknown, "GraphQL")), call)
    }

    /// A statement is SQL text, or a library object that was built to say what it does.
    pub(super) fn statement_effect(
        &mut self,
        statement: &'a Selector,
        is_sql: bool,
        call: Call<'a, '_>,
    ) -> Value<'a> {
        let given = self.select(statement, call);
        let statement_taint = self.taint(given);
        let statement = self
            .select_where(statement, call, |value| !value.is_vague() && !value.is_absent())
            .unwrap_or(Value::DATA);
        let built = statement.options().iter().filter_map(|option| match option {
            Value::Library(library) => self.paths.stated_effect(library.path),
            _ => None,
        });
        let judged = built.max().map(|(effect, label)| Judged::new(effect, label));
        let is_models =
            is_sql && statement_taint.has(Taint::MODEL) && statement.texts().next().is_none();
        let judged = judged.or(is_models.then(|| Judged {
            is_guess: true,
            ..Judged::new(Effect::Write, "SQL that the model supplies")
        }));
        let written = || {
            spellings(statement)
                .into_iter()
                .map(|sql| effects::of_sql(sql).on(sql))
                .max()
                .filter(|_| is_sql && statement.texts().next().is_some())
        };
        let judged = judged
            .or_else(written)
            .unwrap_or_else(|| Judged::new(Effect::Unknown, self.paths[call.callee.path].label()));
        let is_read_only = call.callee.kept.and_then(|kept| self.object(kept).field("readonly"));
        let judged = if matches!(is_read_only, Some(Value::Bool(true))) {
            Judged::new(Effect::Read, "SQL on a read-only handle")
        } else {
            judged
        };
        let is_query = is_sql && judged.effect == Effect::Read;
        match self.finish_call(judged, call) {
            // Whatever the client is, all that can follow a query is reading its rows.
            Value::Library(rows) if is_query && self.paths[rows.path].package == UNTRACED => {
                Value::Data(rows.taint)
            }
            result => result,
        }
    }

    pub(super) fn open(&mut self, mode: &'a Selector, call: Call<'a, '_>) -> Value<'a> {
        let mode = self.select(mode, call);
        let judged = spellings(mode).into_iter().map(effects::of_file_mode).max();
        let is_writable = judged.as_ref().is_some_and(|judged| judged.effect >= Effect::Write);
        let result = self.finish_call(judged.unwrap_or(Judged::new(Effect::Read, "")), call);
        let file = self.library_root(self.language(), OPEN_FILE);
        let file = if is_writable { self.member(file, WRITABLE) } else { file };
        self.library_with_taint(file, self.taint(result))
    }

    /// Opening the file was the write. What matters now is whether a model's text goes into it.
    pub(super) fn note_file_content(&mut self, call: Call<'a, '_>) {
        let libraries = call.arguments.values().filter_map(|value| {
            if let Value::Library(library) = value { Some(*library) } else { None }
        });
        let is_writable =
            |path: &Path<'a>| path.package == OPEN_FILE && path.names.first() == Some(&WRITABLE);
        let has_file =
            libraries.chain([call.callee]).any(|library| is_writable(&self.paths[library.path]));
        if has_file && self.taint_of_all(call.arguments).has(Taint::MODEL) {
            self.act(
                Judged::new(Effect::Write, "file written"),
                Taint::NONE,
                call.arguments,
                call.at,
            );
        }
    }

    pub(super) fn command(&mut self, call: Call<'a, '_>) -> Value<'a> {
        let first = call
            .arguments
            .positional
            .first()
            .copied()
            .or(call.arguments.keyword("args"))
            .unwrap_or(Value::DATA);
        let first = self.present(first);
        let judged: Vec<_> =
            first.options().iter().map(|&program| self.judge_command(program, call)).collect();
        let judged = judged.into_iter().max().unwrap_or(Judged::new(Effect::Unknown, "command"));
        self.finish_call(judged, call)
    }

    pub(super) fn judge_command(&mut self, first: Value<'a>, call: Call<'a, '_>) -> Judged {
        let mut words = Vec::new();
        for value in [first].into_iter().chain(call.arguments.positional.iter().skip(1).copied()) {
            let is_kind = |wanted: fn(&Kind<'a>) -> bool| {
                value.options().iter().any(
                    |option| matches!(option, Value::Object(id) if wanted(&self.object(*id).kind)),
                )
            };
            if is_kind(|kind| matches!(kind, Kind::List)) {
                words.extend(self.items(value).values);
            } else if !is_kind(|_| true) && !value.is_function() && !value.is_absent() {
                words.push(value);
            }
        }
        // A word that may be several is judged as all of them at once.
        let texts: Vec<_> = words
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| {
                spellings(word).into_iter().take(if at == 0 { 1 } else { usize::MAX })
            })
            .collect();
        let judged = match texts[..] {
            [line] => effects::of_command_line(line),
            _ => effects::of_command(&texts),
        };
        let chooses_program = words
            .iter()
            .find(|word| word.exact_text().is_none())
            .map_or(Taint::NONE, |&word| self.taint(word));
        judged.unwrap_or_else(|| match chooses_program.has(Taint::ARGUMENTS | Taint::MODEL) {
            true => Judged::new(Effect::Write, "command that the caller or the model supplies"),
            false => Judged::new(Effect::Unknown, "command chosen at run time"),
        })
    }
}
