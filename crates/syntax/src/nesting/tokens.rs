//! JavaScript's tokens. A function that finds the end of one takes the text after its first letter.

use memchr::memchr3;

/// The length of the rest of a token or, if it has no end, of the text that was searched for one.
pub(super) type End = Result<usize, usize>;

pub(super) fn is_line_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

pub(super) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

pub(super) fn is_in_word(letter: char) -> bool {
    match letter.is_ascii() {
        true => letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '\\'),
        false => !is_space(letter),
    }
}

pub(super) fn line(text: &str) -> usize {
    let line = &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())];
    if line.is_ascii() { line.len() } else { line.find(is_line_end).unwrap_or(line.len()) }
}

/// This one takes the text from the word's first letter on.
pub(super) fn word(text: &str) -> usize {
    let mut length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    while let Some(letter) = text[length..].chars().next().filter(|&it| is_in_word(it)) {
        length += letter.len_utf8();
        if letter == '\\' {
            length += escape(&text[length..]);
        }
    }
    length
}

/// The parser reports a bad one and reads on, after the letter that follows the backslash.
fn escape(text: &str) -> usize {
    let Some(rest) = text.strip_prefix("u{") else {
        return text.chars().next().map_or(0, char::len_utf8);
    };
    let digits = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    let is_code = u32::from_str_radix(&rest[..digits], 16).is_ok_and(|it| it <= char::MAX.into());
    "u{".len() + digits + usize::from(is_code && rest[digits..].starts_with('}'))
}

pub(super) fn up_to(text: &str, ends: &[char]) -> End {
    text.find(ends).map(|end| end + 1).ok_or(text.len())
}

pub(super) fn comment(text: &str) -> End {
    memchr::memmem::find(&text.as_bytes()[1..], b"*/").map(|end| end + 3).ok_or(text.len())
}

pub(super) fn string(text: &str, quote: u8) -> End {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(skipped) = bytes.get(at..).and_then(|it| memchr3(quote, b'\\', b'\n', it)) {
        at += skipped;
        match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] => return Err(at),
            _ => return Ok(at + 1),
        }
    }
    Err(text.len())
}

/// With its flags, which may spell a keyword.
pub(super) fn regular_expression(text: &str) -> End {
    let (mut letters, mut is_in_class) = (text.char_indices(), false);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '/' if !is_in_class => return Ok(at + 1 + word(&text[at + 1..])),
            _ if is_line_end(letter) => return Err(at),
            _ => {}
        }
    }
    Err(text.len())
}

/// A template's text up to and with its closing backtick, or its next `${`.
pub(super) fn template(text: &str) -> End {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(skipped) = bytes.get(at..).and_then(|it| memchr3(b'`', b'\\', b'$', it)) {
        at += skipped;
        match bytes[at..] {
            [b'`', ..] => return Ok(at + 1),
            [b'$', b'{', ..] => return Ok(at + 2),
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
    Err(text.len())
}

/// False where the text after a `<` can only be a tag's. Where a value starts, the only other thing
/// that it can open is a function's type parameters.
pub(super) fn may_follow_angle(text: &str, starts_value: bool) -> bool {
    let split_word = |text| str::split_at(text, word(text));
    let (name, rest) = split_word(text);
    let (next, _) = split_word(rest.trim_start_matches(is_space));
    let is_modifier = |word| Word::of(word) != Word::Name || word == "out";
    match rest.strip_prefix('>') {
        Some(rest) => {
            let rest = rest.trim_start_matches(is_space);
            !starts_value || ["(", "/", "<!--", "-->"].iter().any(|it| rest.starts_with(it))
        }
        None if name.is_empty() || next.is_empty() || is_modifier(name) || is_modifier(next) => {
            true
        }
        None => !starts_value && rest.trim_start_matches(' ').starts_with(is_space),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Name,
    /// It has an escape, and may spell any keyword.
    Escaped,
    /// It carries on the statement before it, also from the next line.
    Infix,
    /// It wants more after it.
    Prefix,
    /// Its bracket is followed by a statement.
    Head,
}

impl Word {
    pub fn of(word: &str) -> Self {
        match word {
            "as" | "catch" | "else" | "extends" | "finally" | "implements" | "in"
            | "instanceof" | "is" | "of" | "satisfies" | "while" => Self::Infix,
            "abstract" | "asserts" | "async" | "await" | "case" | "class" | "const" | "declare"
            | "default" | "delete" | "do" | "enum" | "export" | "function" | "import" | "infer"
            | "interface" | "keyof" | "let" | "module" | "namespace" | "new" | "readonly"
            | "return" | "throw" | "type" | "typeof" | "unique" | "using" | "var" | "void"
            | "yield" => Self::Prefix,
            "if" | "for" | "with" => Self::Head,
            _ if word.bytes().any(|byte| byte == b'\\') => Self::Escaped,
            _ => Self::Name,
        }
    }
}
