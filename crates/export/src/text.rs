//! Text from users and scanned code, made fit to stand in one line of ours.

/// Turns line breaks and tabs into spaces. Control characters, which steer a terminal, and the
/// marks that reorder a line are spelled out, as in `\u{1b}`.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => line.push(' '),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                line.extend(character.escape_unicode())
            }
            _ if character.is_control() => line.extend(character.escape_unicode()),
            _ => line.push(character),
        }
    }
    line
}

/// Unseen, and it breaks up a sequence that a receiver would act on and offers no escape for.
pub(crate) const WORD_JOINER: char = '\u{2060}';

/// At most `most` characters, the last of them an ellipsis where some were left off.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Whether the character that starts at `at` has an ASCII letter or digit on each side. Markup
/// that needs a word's edge does nothing there.
pub(crate) fn is_inside_word(text: &str, at: usize) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric();
    text[..at].ends_with(is_plain) && text[at..].chars().nth(1).is_some_and(is_plain)
}
