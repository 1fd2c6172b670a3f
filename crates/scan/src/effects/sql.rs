use offramp_model::Effect;

use super::{HOLE, Judged};

/// The worst statement in a script. Cypher's keywords are judged too.
pub fn of_sql(text: &str) -> Judged {
    let code = without_literals(text).to_ascii_uppercase();
    let statements = code.split(';').filter_map(|statement| {
        let words = statement.split(|c: char| !c.is_alphanumeric() && c != '_' && c != HOLE);
        of_statement(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>())
    });
    statements.max().unwrap_or_else(|| Judged::new(Effect::Read, "SQL"))
}

fn of_statement(words: &[&str]) -> Option<Judged> {
    let first = words.first()?.split(HOLE).next()?;
    let has = |phrase: &[&str]| words.windows(phrase.len()).any(|window| window == phrase);
    let first_change = || {
        // `FOR UPDATE` only locks.
        let mut changes = words.windows(2).filter(|pair| pair[0] != "FOR").map(|pair| pair[1]);
        changes
            .find(|it| matches!(*it, "INSERT" | "UPDATE" | "DELETE" | "MERGE" | "CREATE" | "SET"))
    };
    let verb = match first {
        "WITH" | "MATCH" | "UNWIND" => first_change().unwrap_or("SELECT"),
        // With `ANALYZE`, the statement is run.
        "EXPLAIN" if has(&["ANALYZE"]) => first_change().unwrap_or(first),
        _ => first,
    };
    let effect = match verb {
        "" => return Some(Judged::new(Effect::Unknown, "SQL built at run time")),
        "DELETE" | "DROP" | "TRUNCATE" => Effect::Destructive,
        // Making sure that a table is there, or a scratch one, changes no data.
        "CREATE"
            if has(&["IF", "NOT", "EXISTS"])
                || has(&["CREATE", "TEMP"])
                || has(&["CREATE", "TEMPORARY"]) =>
        {
            Effect::Bookkeeping
        }
        "SET" if first != "SET" => Effect::Write,
        "INSERT" | "UPDATE" | "MERGE" | "UPSERT" | "REPLACE" | "CREATE" | "ALTER" | "GRANT"
        | "REVOKE" | "RENAME" | "VACUUM" | "REINDEX" => Effect::Write,
        "SELECT" if has(&["INTO"]) => Effect::Write,
        "SELECT" | "SHOW" | "DESCRIBE" | "DESC" | "EXPLAIN" | "VALUES" | "TABLE" | "PRAGMA"
        | "FETCH" | "RETURN" => Effect::Read,
        "BEGIN" | "START" | "COMMIT" | "END" | "ROLLBACK" | "SAVEPOINT" | "RELEASE" | "SET"
        | "RESET" | "USE" => Effect::Bookkeeping,
        "CALL" | "EXEC" | "EXECUTE" | "DO" | "COPY" => Effect::Unknown,
        _ => return Some(Judged::new(Effect::Unknown, "SQL that is not understood")),
    };
    Some(Judged::new(effect, format!("SQL {verb}")))
}

fn without_literals(mut text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    while let Some(first) = text.chars().next() {
        let skipped = match first {
            '\'' | '"' | '`' => after_literal(&text[1..], first),
            _ => [("--", "\n"), ("/*", "*/"), ("$$", "$$")].iter().find_map(|(open, close)| {
                Some(text.strip_prefix(open)?.split_once(close).map_or("", |(_, rest)| rest))
            }),
        };
        code.push(if skipped.is_some() { ' ' } else { first });
        text = skipped.unwrap_or(&text[first.len_utf8()..]);
    }
    code
}

/// `None` if it has no end. Dialects differ on the backslash, so it only escapes inside a word.
fn after_literal(text: &str, quote: char) -> Option<&str> {
    let mut halves = text.match_indices(quote).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let is_escaped = |&(before, after): &(&str, &str)| {
        before.ends_with('\\') && after.starts_with(char::is_alphanumeric)
    };
    halves.find(|it| !is_escaped(it)).map(|(_, after)| after)
}

#[cfg(test)]
mod tests {
    use offramp_model::Effect::*;

    #[test]
    fn statements_are_judged_by_their_verb() {
        for (sql, effect) in [
            ("select * from t where note = 'x; delete from t'", Read),
            ("-- DELETE\n  SELECT 1", Read),
            ("SELECT * FROM t FOR UPDATE", Read),
            ("WITH due AS (SELECT id FROM t FOR UPDATE) SELECT * FROM due", Read),
            ("WITH due AS (SELECT id FROM t) UPDATE t SET a = 1", Write),
            ("BEGIN; DELETE FROM t; COMMIT", Destructive),
            ("CREATE TABLE IF NOT EXISTS t (a)", Bookkeeping),
            ("MATCH (n) SET n.seen = true", Write),
            ("UPDATE \0 SET a = 1", Write),
            ("\0 FROM t", Unknown),
            ("EXPLAIN DELETE FROM t", Read),
            ("EXPLAIN (ANALYZE) DELETE FROM t", Destructive),
            (r"SELECT 'it\'s'; DELETE FROM t WHERE a = 'he\'s'", Destructive),
            (r"SELECT a LIKE b ESCAPE '\' OR a = '; drop'", Read),
            ("DO $$ BEGIN DELETE FROM t; END $$", Unknown),
            ("SELECT $$it's; drop$$; UPDATE t SET a = 'b'", Write),
            ("SELECT 1 # it's\n; DELETE FROM t", Destructive),
        ] {
            assert_eq!(super::of_sql(sql).effect, effect, "{sql}");
        }
    }

    #[test]
    fn fuzz_sql() {
        let samples =
            &["SELECT 'a' FROM t -- b", "WITH a AS (SELECT \"b\") /* c */ UPDATE t SET d = \0"];
        let words =
            &["'", "\"", "`", "--", "/*", "*/", ";", "\n", "\0", "é", " FOR ", " INTO ", "WITH "];
        offramp_fuzz::Target { name: "sql", cases: 2000, samples, words }.run_on_text(|sql| {
            let judged = super::of_sql(sql);
            // No text of the query may reach the facts.
            assert!(judged.label.len() < 30, "{}", judged.label);
            assert_eq!(super::of_sql(&format!("DELETE FROM t; {sql}")).effect, Destructive);
        });
    }
}
