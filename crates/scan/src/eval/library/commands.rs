//! Commands whose words a builder gathers, perhaps different ones on different branches.

use offramp_model::Effect;

use super::Call;
use crate::effects::{HOLE, Judged};
use crate::eval::heap::Kind;
use crate::eval::value::{Taint, Value};
use crate::eval::{Arguments, Evaluator};
use crate::knowledge::schema::Selector;

/// How many ways of spelling one command are told apart.
const MAX_VARIANTS: usize = 16;
const MAX_WORDS: usize = 200;

type Variants<'a> = Vec<Vec<Value<'a>>>;

/// Keeps the first and the last, which have the fewest words and the most.
fn thin<T>(variants: &mut Vec<T>) {
    if let Some(surplus) = variants.len().checked_sub(MAX_VARIANTS) {
        variants.drain(MAX_VARIANTS / 2..MAX_VARIANTS / 2 + surplus);
    }
}

impl<'a> Evaluator<'a> {
    /// Adds a call's arguments to a list that its receiver keeps, for whoever else holds it too.
    pub(super) fn add_to_kept(&mut self, field: &'a str, call: &mut Call<'a, '_>) {
        let mut kept =
            call.callee.kept.unwrap_or_else(|| self.allocate(Kind::Record, call.at.site));
        if self.object(kept).is_shared {
            kept = self.copy_of(kept);
        }
        let mut earlier = self.entry(kept, field).options().to_vec();
        thin(&mut earlier);
        let longer = earlier.into_iter().map(|list| {
            let items = [self.items(list).values, call.arguments.positional.to_vec()].concat();
            self.list(items, true)
        });
        let longer: Vec<_> = longer.collect();
        self.set_field(kept, field, self.join_all(longer));
        call.callee.kept = Some(kept);
        call.callee.taint |= self.taint_of_all(call.arguments);
    }

    pub(super) fn run_command(&mut self, parts: &'a [Selector], call: Call<'a, '_>) -> Value<'a> {
        let parts: Vec<_> = parts.iter().map(|part| self.select(part, call)).collect();
        let mut is_exact = true;
        let mut variants = self.spelled(&parts, 0, &mut is_exact);
        variants.sort_by_key(Vec::len);
        let judged = variants.iter().map(|words| {
            let arguments = Arguments::of(words);
            self.judge_command(
                words.first().copied().unwrap_or(Value::DATA),
                Call { arguments: &arguments, ..call },
            )
        });
        let mut judged: Vec<_> = judged.collect();
        // Where each branch adds its own subcommand, the way through none of them is not real.
        if judged.len() > 2
            && judged[0].effect == Effect::Unknown
            && variants[0].len() < variants[1].len()
        {
            judged.remove(0);
        }
        // Where words may or may not be there, any of them may be the subcommand.
        if let (false, Some([program, words @ ..])) = (is_exact, variants.last().map(Vec::as_slice))
        {
            for start in 1..words.len().min(MAX_VARIANTS) {
                let arguments = Arguments::of(&[&[*program], &words[start..]].concat());
                let other = self.judge_command(*program, Call { arguments: &arguments, ..call });
                judged.extend(
                    (other.effect >= Effect::Write
                        && words[start].exact_text().is_some_and(|it| !it.starts_with('-')))
                    .then_some(Judged { is_guess: true, ..other }),
                );
            }
            if judged.iter().any(|it| it.effect >= Effect::Write && !it.is_guess) {
                judged.retain(|it| !it.is_guess);
            }
        }
        self.finish_call(
            judged.into_iter().max().unwrap_or(Judged::new(Effect::Unknown, "command")),
            call,
        )
    }

    /// Each row of words that a row of texts and lists may be.
    fn spelled(&mut self, parts: &[Value<'a>], depth: u32, is_exact: &mut bool) -> Variants<'a> {
        let mut variants = vec![Vec::new()];
        for part in parts.iter().take(MAX_WORDS).filter(|part| !part.is_absent()) {
            let part = self.present(*part);
            // Beside a text, data with no source is only the trace of a variable that code reassigns.
            let part = self.keep_options(part, |it| {
                part.texts().next().is_none() || !matches!(it, Value::Data(Taint::NONE))
            });
            let mut endings: Variants<'a> = part
                .options()
                .iter()
                .flat_map(|&option| self.words_of(option, depth, is_exact))
                .collect();
            thin(&mut endings);
            self.spend(variants.len() * endings.len());
            variants = variants
                .iter()
                .flat_map(|start| endings.iter().map(move |end| [&start[..], end].concat()))
                .collect();
            variants.iter_mut().for_each(|words| words.truncate(MAX_WORDS));
            thin(&mut variants);
        }
        variants
    }

    fn words_of(&mut self, value: Value<'a>, depth: u32, is_exact: &mut bool) -> Variants<'a> {
        match value {
            // The arguments may be one line. A shell's script is put together again.
            Value::Text(text) => {
                let taint = |word: &str| if word.contains(HOLE) { text.taint } else { Taint::NONE };
                vec![
                    text.value
                        .split_whitespace()
                        .map(|word| self.text(word, text.site, taint(word)))
                        .collect(),
                ]
            }
            Value::Object(id)
                if depth < 3 && self.has_fuel() && matches!(self.object(id).kind, Kind::List) =>
            {
                let items = self.items(value);
                *is_exact &= items.is_exact;
                self.spelled(&items.values, depth + 1, is_exact)
            }
            _ => vec![vec![Value::Data(self.taint(value))]],
        }
    }
}
