use std::iter::Peekable;
use std::mem::take;
use std::str::Chars;

use offramp_model::Effect;

use super::{HOLE, Judged};
use crate::knowledge::KNOWLEDGE;
use crate::knowledge::schema::{Program, Words};

const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh"];
/// These run the command that follows them.
const PREFIXES: [&str; 7] = ["sudo", "env", "nohup", "time", "nice", "xargs", "exec"];
/// Options before a subcommand that take a value.
const VALUED_OPTIONS: [&str; 7] =
    ["-C", "-c", "-n", "--namespace", "--context", "--profile", "--region"];
/// Shells inside shells.
const MOST_DEPTH: usize = 8;

/// The worst command of a shell line. `None` where the program itself is not known.
pub fn of_command_line(line: &str) -> Option<Judged> {
    of_line_at(line, 0)
}

/// The words of each command. A redirection's `>` follows a hole. A substitution leaves one, and
/// is a command of its own.
fn commands(line: &str) -> Vec<Vec<String>> {
    let (mut done, mut around) = (Vec::new(), Vec::new());
    let (mut words, mut word, mut quote, mut closer) = (Vec::new(), String::new(), None, None);
    let mut letters = line.chars().peekable();
    while let Some(c) = letters.next() {
        let closes = quote.is_none() && closer == Some(c);
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('\''), _) => word.push(c),
            // Before anything else it may be part of a Windows path.
            (_, '\\') => {
                let escaped = letters.next_if(|it| "\\'\"`$;|&>()\n".contains(*it));
                word.extend(Some(escaped.unwrap_or(c)).filter(|it| *it != '\n'));
            }
            (_, '`' | '$') if !closes && (c == '`' || opens_command(&mut letters)) => {
                word.push(HOLE);
                around.push((take(&mut words), take(&mut word), quote.take(), closer));
                closer = Some(if c == '`' { c } else { ')' });
            }
            (None, '\'' | '"') => quote = Some(c),
            (None, '#') if word.is_empty() => while letters.next_if(|it| *it != '\n').is_some() {},
            (None, '&') if word.ends_with('>') => word.push(c),
            (None, _) if closes || " \t\n;|&".contains(c) => {
                words.extend((!word.is_empty()).then(|| take(&mut word)));
                done.extend((!matches!(c, ' ' | '\t')).then(|| take(&mut words)));
                if closes {
                    (words, word, quote, closer) = around.pop().unwrap_or_default();
                }
            }
            (None, '>') => word.extend([HOLE, '>']),
            _ => word.push(c),
        }
    }
    for (mut words, word, ..) in around.into_iter().chain([(words, word, quote, closer)]) {
        words.extend((!word.is_empty()).then_some(word));
        done.push(words);
    }
    done.retain(|words| !words.is_empty());
    done
}

/// Takes the bracket of `$(`, unless it starts the sum `$((`.
fn opens_command(letters: &mut Peekable<Chars<'_>>) -> bool {
    letters.next_if_eq(&'(').is_some() && letters.peek() != Some(&'(')
}

fn of_line_at(line: &str, depth: usize) -> Option<Judged> {
    let commands = commands(line);
    let judged = commands.iter().map(|words| {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        if redirects(&words) {
            Some(Judged::new(Effect::Write, "command output sent to a file"))
        } else {
            of_command_at(&words, depth)
        }
    });
    let judged: Vec<_> = judged.collect();
    let worst = judged.iter().flatten().max().cloned();
    worst.filter(|worst| worst.effect > Effect::Unknown || !judged.contains(&None))
}

fn redirects(words: &[&str]) -> bool {
    words.iter().enumerate().any(|(at, word)| {
        let Some((_, target)) = word.rsplit_once("\0>") else { return false };
        let target =
            if target.is_empty() { words.get(at + 1).copied().unwrap_or_default() } else { target };
        !target.starts_with('&') && !matches!(target, "/dev/null" | "nul" | "NUL")
    })
}

/// `None` where the program itself is not known.
pub fn of_command(words: &[&str]) -> Option<Judged> {
    of_command_at(words, 0)
}

fn of_command_at(words: &[&str], depth: usize) -> Option<Judged> {
    let start = words.iter().position(|word| !PREFIXES.contains(word) && !word.contains('='))?;
    let (path, arguments) = words[start..].split_first()?;
    let name = path.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    if SHELLS.contains(&name) {
        let flag =
            arguments.iter().position(|word| matches!(*word, "-c" | "-lc" | "/c" | "-Command"));
        if let Some(flag) = flag {
            let line = (depth < MOST_DEPTH).then(|| arguments[flag + 1..].join(" "))?;
            return of_line_at(&line, depth + 1);
        }
    }
    let only_asks = matches!(arguments, ["--version" | "-version" | "--help" | "version"]);
    if only_asks || arguments.contains(&"--dry-run") {
        return Some(Judged::new(Effect::Read, "command that only reports"));
    }
    if name.contains(HOLE) {
        return None;
    }
    let is_operand = |&at: &usize| {
        !arguments[at].starts_with('-') && (at == 0 || !VALUED_OPTIONS.contains(&arguments[at - 1]))
    };
    let subcommand = (0..arguments.len()).find(is_operand).and_then(|at| {
        let program = find(&format!("{name}/{}", arguments[at]))?;
        Some(judge(program, &format!("{name} {}", arguments[at]), &arguments[at + 1..]))
    });
    subcommand.or_else(|| Some(judge(find(name).or_else(|| find("*"))?, name, arguments)))
}

fn find(name: &str) -> Option<&'static Program> {
    KNOWLEDGE.programs.iter().find(|program| program.names.iter().any(|known| known == name))
}

fn judge(program: &Program, name: &str, arguments: &[&str]) -> Judged {
    let matching = |patterns: &Words| arguments.iter().find(|word| patterns.matches(word));
    let lists = [
        (&program.destructive, Effect::Destructive),
        (&program.write, Effect::Write),
        (&program.read, Effect::Read),
    ];
    if let Some((word, effect)) =
        lists.into_iter().find_map(|(patterns, effect)| Some((matching(patterns)?, effect)))
    {
        // What follows `=` is a value, which may be a secret.
        let word = word.split(['=', HOLE]).next().unwrap_or_default();
        return Judged::new(effect, format!("command {name} {word}"));
    }
    let bare = program.bare.filter(|_| arguments.iter().all(|word| word.starts_with('-')));
    Judged::new(bare.or(program.otherwise).unwrap_or(Effect::Unknown), format!("command {name}"))
}

#[cfg(test)]
mod tests {
    use offramp_model::Effect::*;

    #[test]
    fn commands_are_judged_by_their_arguments() {
        for (line, effect) in [
            ("git -C \0 log --oneline", Some(Read)),
            ("git branch", Some(Read)),
            ("git branch --list \0", Some(Read)),
            ("git branch -D \0", Some(Destructive)),
            ("git branch \0", Some(Write)),
            ("grep 'a > b; rm x' notes 2>/dev/null | wc -l 2>&1", Some(Read)),
            ("cat a > b", Some(Write)),
            ("sudo bash -c 'ls && rm -r \0'", Some(Destructive)),
            ("sed -i s/a/b/ notes", Some(Write)),
            ("frobnicate now", Some(Unknown)),
            ("ls && \0", None),
            ("echo \"done: $(rm -v a)\"", Some(Destructive)),
            ("cat `touch a` b", Some(Write)),
            ("git log $(git rev-parse HEAD) '$(rm a)' -n $((1 + 1))", Some(Read)),
            ("echo it\\'s; rm a", Some(Destructive)),
            ("ls # it's; rm a\ntouch b", Some(Write)),
            ("git \\\n  push", Some(Write)),
            ("C:\\bin\\git.exe status", Some(Read)),
            (&"sh -c ".repeat(100_000), None),
        ] {
            assert_eq!(super::of_command_line(line).map(|judged| judged.effect), effect, "{line}");
        }
    }

    #[test]
    fn fuzz_command_lines() {
        let samples =
            &["A=b sudo git -C x branch -D \0 2>&1 | wc", "sh -c 'ls \"a b\" > /dev/null'"];
        let words =
            &["'", "\"", "\\", ";", "|", "&", ">", "\n", " ", "\0", "é", "=", "$(", ")", "sh -c "];
        offramp_fuzz::Target { name: "command", cases: 2000, samples, words }.run_on_text(|line| {
            let judged = super::of_command_line(&format!("rm -r a; {line}"));
            assert_eq!(judged.map(|judged| judged.effect), Some(Destructive));
        });
    }
}
