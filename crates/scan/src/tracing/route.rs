//! A digest of the code that leads from an origin to a helper. It stays as it is when the origin
//! is only renamed, and so tells a rename from a new tool that calls the old helper.

use std::hash::Hasher;

use rustc_hash::FxHashMap;

use crate::eval::Evaluator;
use crate::eval::value::Site;

/// Of a longer function, which may serve many tools, only the line of the call counts.
const LONGEST_FUNCTION: usize = 8192;

/// The words of the code around each call that does not name its origin, as many origins share it.
#[derive(Default)]
pub struct Routes(FxHashMap<Site, u64>);

impl Routes {
    /// Of the functions that make `calls`. Empty where there is none.
    pub fn digest(
        &mut self,
        evaluator: &Evaluator<'_>,
        origin: &str,
        calls: impl Iterator<Item = Site>,
    ) -> String {
        let mut hasher = None;
        for site in calls.filter(|site| site.offset != 0) {
            let (code, caller) = code_around(evaluator, site);
            let words = match code.contains(origin) {
                true => hash_words(code, origin, caller),
                false => *self.0.entry(site).or_insert_with(|| hash_words(code, "", caller)),
            };
            hasher.get_or_insert_with(fnv::FnvHasher::default).write(&words.to_le_bytes());
        }
        hasher.map(|hasher| format!("{:016x}", hasher.finish())).unwrap_or_default()
    }
}

/// With the name of its function.
fn code_around<'a>(evaluator: &Evaluator<'a>, site: Site) -> (&'a str, &'a str) {
    let text = &evaluator.survey.files[site.file as usize].text;
    let caller = evaluator.modules.functions_around(site).into_iter().next();
    let whole = caller.and_then(|it| text.get(it.start as usize..it.end as usize));
    let code = whole.filter(|it| it.len() <= LONGEST_FUNCTION).unwrap_or_else(|| {
        let start = text.floor_char_boundary(site.offset as usize);
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_FUNCTION)];
        rest.lines().next().unwrap_or_default()
    });
    (code, caller.map_or("", |it| it.name))
}

fn hash_words(code: &str, origin: &str, caller: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    code.split(|it: char| !it.is_alphanumeric() && it != '_' && !origin.contains(it))
        .filter(|word| ![origin, caller].contains(word))
        .flat_map(|word| word.split(|it: char| !it.is_alphanumeric()))
        .for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}
