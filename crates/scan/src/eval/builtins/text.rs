//! Text that is known in whole or in part.

use smallvec::{SmallVec, smallvec};

use crate::effects::HOLE;
use crate::eval::value::{Taint, Text, Value};
use crate::eval::{Arguments, Evaluator};

/// Past this many texts that a concatenation may give, a part becomes a hole.
const MAX_VARIANTS: usize = 8;
/// What a text does is in its start, and a page of markup should not be copied about.
const MAX_BYTES: usize = 600;

const MAX_NAME_BYTES: usize = 100;

/// The field that holds a regular expression's source.
pub const PATTERN: &str = "<pattern>";

impl<'a> Evaluator<'a> {
    fn derived(&self, text: &Text<'a>, value: &str) -> Value<'a> {
        self.text(self.keep(value), text.site, text.taint)
    }

    pub(in crate::eval) fn concatenate(&mut self, parts: &[Value<'a>]) -> Value<'a> {
        let mut variants: SmallVec<[_; 1]> = smallvec![String::with_capacity(MAX_BYTES)];
        let (mut taint, mut site) = (Taint::NONE, None);
        for part in parts {
            taint |= self.taint(*part);
            // The last part is the most particular, as in a prefix and a name.
            site = part.texts().find(|text| text.value.len() > 1).map(|text| text.site).or(site);
            let mut endings: SmallVec<[_; MAX_VARIANTS]> =
                part.texts().map(|text| text.value).collect();
            let is_partly_unknown =
                part.options().iter().any(|option| !matches!(option, Value::Text(_) | Value::Null));
            if endings.is_empty() || endings.len() * variants.len() > MAX_VARIANTS {
                endings = smallvec!["\0"];
            } else if is_partly_unknown {
                endings.push("\0");
            }
            if let [ending] = endings[..] {
                variants.iter_mut().for_each(|variant| append(variant, ending));
            } else {
                let each = variants
                    .iter()
                    .flat_map(|start| endings.iter().map(move |ending| (start.clone(), ending)));
                variants = each
                    .map(|(mut variant, ending)| {
                        append(&mut variant, ending);
                        variant
                    })
                    .collect();
            }
        }
        let site = site.unwrap_or(self.site(0));
        self.join_all(variants.iter().map(|variant| match variant.as_str() {
            "\0" => Value::Data(taint),
            _ => self.text(self.keep(variant), site, taint),
        }))
    }

    pub(in crate::eval) fn join_texts(
        &mut self,
        list: Value<'a>,
        separator: Value<'a>,
    ) -> Value<'a> {
        let items = self.items(list);
        let hole = (!items.is_exact).then_some(Value::DATA);
        let parts: Vec<_> = items
            .values
            .into_iter()
            .chain(hole)
            .flat_map(|item| [separator, item])
            .skip(1)
            .collect();
        self.concatenate(&parts)
    }

    pub(in crate::eval) fn text_method(
        &mut self,
        text: &'a Text<'a>,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (value, first) = (text.value, arguments.at(0));
        let (exact, argument) = (text.exact(), first.exact_text());
        Some(match name {
            "toString" | "encode" | "decode" | "normalize" => Value::Text(text),
            "lower" | "toLowerCase" | "casefold" => self.derived(text, &value.to_lowercase()),
            "upper" | "toUpperCase" => self.derived(text, &value.to_uppercase()),
            "trim" | "strip" | "trimStart" | "trimEnd" | "lstrip" | "rstrip"
                if first.is_absent() =>
            {
                self.derived(text, value.trim())
            }
            "strip" | "lstrip" | "rstrip" => {
                let characters = argument?;
                let trims = |c| characters.contains(c);
                let trimmed =
                    if name == "rstrip" { value } else { value.trim_start_matches(trims) };
                self.derived(
                    text,
                    if name == "lstrip" { trimmed } else { trimmed.trim_end_matches(trims) },
                )
            }
            "removeprefix" => self.derived(text, value.strip_prefix(argument?).unwrap_or(value)),
            "removesuffix" => self.derived(text, value.strip_suffix(argument?).unwrap_or(value)),
            "startsWith" | "startswith" | "endsWith" | "endswith" => {
                let (exact, is_start) = (exact?, name.starts_with("starts"));
                let has = |part: &&str| {
                    if is_start { exact.starts_with(part) } else { exact.ends_with(part) }
                };
                Value::Bool(self.exact_texts(first)?.iter().any(has))
            }
            "includes" => Value::Bool(exact?.contains(argument?)),
            "slice" | "substring" => match (first, arguments.at(1)) {
                (Value::Integer(start), Value::Null) => {
                    self.derived(text, exact?.get(start as usize..)?)
                }
                _ => return None,
            },
            "replace" | "replaceAll" => self.replace(text, first, arguments.at(1))?,
            "split" if arguments.positional.len() < 2 => {
                let parts: Vec<_> = match argument {
                    Some(separator) if !separator.is_empty() => value.split(separator).collect(),
                    _ if first.is_absent() => value.split_whitespace().collect(),
                    _ => return None,
                };
                self.list(
                    parts.into_iter().map(|part| self.text(part, text.site, text.taint)).collect(),
                    exact.is_some(),
                )
            }
            "join" => self.join_texts(first, Value::Text(text)),
            "concat" => {
                self.concatenate(&[&[Value::Text(text)], &arguments.positional[..]].concat())
            }
            "format" => {
                let fields = value.split('{').enumerate().map(|(at, part)| {
                    if at == 0 { part } else { part.split_once('}').map_or(part, |(_, rest)| rest) }
                });
                let filled = self.arena.alloc_str(&fields.collect::<Vec<_>>().join("\0"));
                self.text(filled, text.site, text.taint | self.taint_of_all(arguments))
            }
            _ => return None,
        })
    }

    /// A text, or those of a tuple, if each is known.
    fn exact_texts(&self, value: Value<'a>) -> Option<Vec<&'a str>> {
        let Value::Object(id) = value else { return Some(vec![value.exact_text()?]) };
        let tuple = Some(self.object(id)).filter(|it| it.is_exact && !it.items.is_empty())?;
        tuple.items.iter().map(Value::exact_text).collect()
    }

    fn compiled(&mut self, source: &'a str, subject: &str) -> Option<&regex_lite::Regex> {
        self.spend(source.len() + subject.len());
        self.patterns.entry(source).or_insert_with(|| regex_lite::Regex::new(source).ok()).as_ref()
    }

    /// A name that start-up tests against a pattern. Only a match is certain, since a flag may widen the pattern.
    pub(super) fn test_pattern(&mut self, source: Value<'a>, subject: Value<'a>) -> Value<'a> {
        let name =
            subject.exact_text().filter(|name| !self.serving && name.len() <= MAX_NAME_BYTES);
        let matches = source
            .exact_text()
            .zip(name)
            .and_then(|(source, name)| Some(self.compiled(source, name)?.is_match(name)));
        if matches == Some(true) { Value::Bool(true) } else { Value::Data(self.taint(subject)) }
    }

    pub(super) fn replace(
        &mut self,
        text: &'a Text<'a>,
        pattern: Value<'a>,
        replacement: Value<'a>,
    ) -> Option<Value<'a>> {
        let replacement_text = replacement.exact_text().unwrap_or("\0");
        let replaced = match pattern {
            Value::Object(id) => {
                let source = self.object(id).field(PATTERN)?.exact_text()?;
                // A name is worth working out. Other texts matter by their shape, which this keeps.
                if text.value.len() > MAX_NAME_BYTES || text.value.contains([HOLE, '/']) {
                    return Some(self.join(
                        Value::Text(text),
                        Value::Data(text.taint | self.taint(replacement)),
                    ));
                }
                let groups = (1..10).fold(replacement_text.to_owned(), |text, group| {
                    text.replace(&format!("${group}"), &format!("${{{group}}}"))
                        .replace(&format!("\\{group}"), &format!("${{{group}}}"))
                });
                self.compiled(source, text.value)?.replace_all(text.value, groups).into_owned()
            }
            _ => text.value.replace(
                pattern.exact_text().filter(|pattern| !pattern.is_empty())?,
                replacement_text,
            ),
        };
        let mut value = String::new();
        append(&mut value, &replaced);
        Some(self.text(
            self.arena.alloc_str(&value),
            text.site,
            text.taint | self.taint(replacement),
        ))
    }
}

fn append(text: &mut String, more: &str) {
    let room = MAX_BYTES.saturating_sub(text.len());
    let more = if text.ends_with(HOLE) { more.trim_start_matches(HOLE) } else { more };
    text.push_str(&more[..more.floor_char_boundary(room)]);
    if more.len() > room && !text.ends_with(HOLE) {
        text.push(HOLE);
    }
}
