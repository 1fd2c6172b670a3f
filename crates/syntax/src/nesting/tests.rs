//! The guard against the real parsers. A case is some text, a `§`, and a piece to repeat.

use offramp_fuzz::Target;
use oxc_allocator::Allocator;

use super::{MOST_TOKENS, fault};
use crate::Language::{JavaScript, Python};
use crate::javascript::source_type;

const SCRIPTS: &[&str] = &[
    "§!",
    "§(')',",
    "x = §[/]/,",
    "a.return / §(/)/,",
    "a++ / 2; '/'; §`${",
    "if (a) /'/.test(b); §a=",
    "x = {} / 1; function f() {} /`/; §x=>",
    "x = /[/']/; §new\u{a0}",
    "x = <a>it's // ` /*</a>; §a?b:",
    "x = §<a b=')' c={",
    "x = §<a>)]",
    "x = §<a b=",
    "x = §<A<B>>",
    "let f: <T>(a: T) => T; §{",
    "let a: §A<B, ",
    "// \u{2028}§!",
    "// \r§typeof\n",
    "#! `\n§-+",
    "<!-- `\n§a**",
    "§if (a) b, c; else ",
    "§if (a) do b; while (c); else\n",
    "§if (a) b\nelse ",
    "§for await (a of b)\n",
    "§async a =>\n",
    "function* f() { §yield\n",
    "x = §class\nA extends ",
    "x = §@a\nclass extends ",
    "§\\u006eew\n",
    "§(\\',",
    "§a:\n",
    "§a = f<A, B> ? c : ",
    "type A = §keyof\n",
    "type A = §B extends C ? D :\n",
    "§f<(a=",
    "§f<{[",
    "§x as ({a=",
    "§a?(b):c=>",
    "§f<import('a', {b:",
    "type A = §(infer B extends ",
];
const SCRIPT_WORDS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "/",
    "'",
    "\"",
    "`",
    "${",
    "\\",
    ",",
    ";",
    "\n",
    "\r",
    " ",
    "a",
    "a ",
    "1.",
    ".",
    "=",
    "=>",
    "?",
    ":",
    "!",
    "++",
    "@",
    "#a",
    "//",
    "/*",
    "*/",
    "/**/",
    "<a>",
    "</a>",
    "<a/>",
    "<T,>",
    "/a/",
    "()",
    "{}",
    "''",
    "-->",
    " as ",
    " of ",
    " in ",
    "...",
    "if(a)",
    "else ",
    "do ",
    "while(a)",
    "try{}catch{}",
    "class ",
    "function ",
    "async ",
    "await ",
    "var ",
    "let ",
    "get ",
    "export ",
    "declare ",
    "namespace a",
    "this",
    "void ",
    "break\n",
    "|",
];
const PYTHON: &[&str] = &[
    "§-",
    "§[')',",
    "§[)",
    "§lambda a, b: ",
    "§lambda a, b=",
    "§lambda a, \n$2**",
    "§yield a, ",
    "§a if b else ",
    "§a.b(c, d).",
    "§not \\\n",
    "x = (§a + # )\n",
    "§f'{",
    "§f'{a:{",
    "§f\"{\")\"+",
    "f'{'#'}'; §~",
    "rb'\\''; §await ",
    "# \r§2**",
    "§if a: ",
    "§async ",
    "match a:\n case §A(b, ",
    "§[a for b, c in ",
    "§* ",
];
const PYTHON_WORDS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "'", "\"", "'''", "f'", "t\"", "\\", "#", ",", ";", ":", "\n",
    "\r", " ", "a", "=", ":=", "!", "@", "*", "lambda ", "yield ", "from ", "for ", " in ", "if ",
    "else", "with ", "class ", "def ", "try", "del ", "type ", "match ", "case ", "return ",
    " as ",
];

fn passes(path: &str, text: &str) -> bool {
    fault(if path.ends_with(".py") { Python } else { JavaScript }, path, text).is_none()
}

/// `parse` gives the memory that it took, or `None` if it gave up before the end.
fn check(path: &str, case: &str, parse: impl Fn(&str) -> Option<usize> + Sync) {
    let Some((start, piece)) = case.split_once('§').filter(|_| case.len() < 80) else { return };
    let passed =
        |times: usize| Some(start.to_owned() + &piece.repeat(times)).filter(|it| passes(path, it));
    // A guess inside a guess doubles with each piece.
    for text in [6, 12, 18, 24].into_iter().filter_map(passed) {
        let Some(memory) = parse(&text) else { return };
        assert!(memory < 50 << 20, "it takes {memory} bytes");
    }
    // If so many pieces pass, none goes deeper than the last, and a small stack will do.
    if let Some(text) = passed(2 * MOST_TOKENS) {
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        std::thread::scope(|scope| drop(thread.spawn_scoped(scope, || parse(&text))));
    }
}

fn check_script(case: &str) {
    for path in ["a.ts", "a.tsx", "a.js"] {
        check(path, case, |text| {
            let allocator = Allocator::default();
            let parsed = oxc_parser::Parser::new(&allocator, text, source_type(path)).parse();
            let error = parsed.diagnostics.last().filter(|_| parsed.panicked);
            let stop = error.and_then(|error| error.labels.first()).map(|label| label.offset());
            let is_cut = stop.is_some_and(|stop| (stop as usize) < text.len() / 2);
            let may_have_gone_back = allocator.used_bytes() > 10_000;
            (!is_cut || may_have_gone_back).then(|| allocator.used_bytes())
        });
    }
}

fn check_python(case: &str) {
    check("a.py", case, |text| {
        ruff_python_parser::parse_unchecked_source(text, ruff_python_ast::PySourceType::Python);
        Some(0)
    });
}

#[test]
fn no_known_disguise_hides_nesting() {
    for (path, cases) in [("a.tsx", SCRIPTS), ("a.py", PYTHON)] {
        for (start, piece) in cases.iter().filter_map(|case| case.split_once('§')) {
            let text = start.to_owned() + &piece.repeat(2 * MOST_TOKENS);
            assert!(!passes(path, &text), "{start}{piece}");
        }
    }
}

#[test]
fn fuzz_script_nesting() {
    Target { name: "script", cases: 300, samples: SCRIPTS, words: SCRIPT_WORDS }
        .run_on_text(check_script);
}

#[test]
fn fuzz_python_nesting() {
    Target { name: "python", cases: 30, samples: PYTHON, words: PYTHON_WORDS }
        .run_on_text(check_python);
}
