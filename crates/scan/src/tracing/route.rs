//! A digest of the code that leads from an origin to a helper. It stays as it is when the origin
//! is only renamed, and so tells a rename from a new tool that calls the old helper.

use std::hash::Hasher;

use crate::eval::Evaluator;
use crate::eval::value::Site;

/// Of a longer function, which may serve many tools, only the line of the call counts.
const LONGEST_FUNCTION: usize = 8192;

/// Of the functions that make `calls`. Empty where there is none.
pub fn digest(
    evaluator: &Evaluator<'_>,
    origin: &str,
    calls: impl Iterator<Item = Site>,
) -> String {
    let mut hasher = None;
    for site in calls.filter(|site| site.offset != 0) {
        let text = &evaluator.survey.files[site.file as usize].text;
        let caller = evaluator.modules.functions_around(site).into_iter().next();
        let whole = caller.and_then(|it| text.get(it.start as usize..it.end as usize));
        let code = whole.filter(|it| it.len() <= LONGEST_FUNCTION).unwrap_or_else(|| {
            let start = text.floor_char_boundary(site.offset as usize);
            let rest = &text[start..text.floor_char_boundary(start + LONGEST_FUNCTION)];
            rest.lines().next().unwrap_or_default()
        });
        let own_names = [origin, caller.map_or("", |it| it.name)];
        let hasher = hasher.get_or_insert_with(fnv::FnvHasher::default);
        code.split(|it: char| !it.is_alphanumeric() && it != '_' && !origin.contains(it))
            .filter(|word| !own_names.contains(word))
            .flat_map(|word| word.split(|it: char| !it.is_alphanumeric()))
            .for_each(|word| hasher.write(word.as_bytes()));
    }
    hasher.map(|hasher| format!("{:016x}", hasher.finish())).unwrap_or_default()
}
