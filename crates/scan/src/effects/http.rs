use offramp_model::Effect;
use offramp_model::analysis::Endpoints;

use super::{HOLE, Judged, of_sql};

/// A POST whose last name starts or ends with one of these words asks a question or signs in.
const QUESTIONS: &str = "search msearch query queries lookup find list count filter get fetch retrieve scroll \
    token introspect embeddings embed rerank validate preview describe aggregate busy resolve suggest poll \
    login authenticate calculate compute estimate tokenize explain compare geocode autocomplete translate lint";
/// Unless it has one of these too.
const ORDERS: &str = "create add update set save delete remove revoke send import move";

/// Languages that can only ask.
const QUERY_LANGUAGES: &str = "apl kql eql esql jql nrql soql promql logql";

/// Alone, each of these may ask, sign in or name something to create.
const NOUNS: &str = "poll preview filter estimate session sessions scrape scrapes";

const PROVIDER_PATHS: [&str; 6] = [
    "/chat/completions",
    "/v1/responses",
    "/v1/messages",
    ":generateContent",
    ":streamGenerateContent",
    "/api/chat",
];

/// The fields of a request's body that say what it is for, where they are text.
#[derive(Clone, Copy, Default)]
pub struct Body<'a> {
    pub query: Option<&'a str>,
    /// The name of a remote procedure, as JSON-RPC's `method`.
    pub procedure: Option<&'a str>,
    /// It has a name or a title, as something to be saved has.
    pub is_named: bool,
    pub media_type: &'a str,
}

pub fn is_provider_url(url: &str, names_model: bool) -> bool {
    let path = path_of(url);
    if ["/api/generate", "/v1/completions"].iter().any(|end| path.ends_with(end)) {
        return names_model;
    }
    PROVIDER_PATHS.iter().any(|end| path.ends_with(end))
        && (!path.ends_with("/v1/messages") || !has_other_host(path))
}

/// Mail and chat services have a `/v1/messages` too.
fn has_other_host(url: &str) -> bool {
    url.contains("://") && !url.contains("anthropic")
}

fn path_of(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url).trim_end_matches('/')
}

/// What the team has said of this endpoint, if anything.
pub fn as_stated(endpoints: &Endpoints, method: &str, url: &str) -> Option<Judged> {
    let is_among = |ends: &[String]| {
        ends.iter().any(|end| path_of(url).ends_with(&path_of(end).replace('*', "\0")))
    };
    let reads = is_among(&endpoints.read) && method.eq_ignore_ascii_case("POST");
    let effect =
        is_among(&endpoints.write).then_some(Effect::Write).or(reads.then_some(Effect::Read))?;
    Some(Judged::new(effect, "HTTP request that offramp.yaml describes"))
}

pub fn of_request(method: &str, url: &str, body: Body<'_>) -> Judged {
    // Some clients take the method and the route as one text.
    let method = method.split(' ').next().unwrap_or(method).to_ascii_uppercase();
    let effect = match method.as_str() {
        "GET" | "HEAD" | "OPTIONS" | "PROPFIND" | "REPORT" | "SEARCH" | "QUERY" => Effect::Read,
        "DELETE" => Effect::Destructive,
        "POST" => return of_post(url, body),
        "PUT" | "PATCH" | "MKCOL" | "MOVE" | "COPY" | "PROPPATCH" | "MKCALENDAR" => Effect::Write,
        _ => return Judged::new(Effect::Unknown, "HTTP with a method chosen at run time"),
    };
    Judged::new(effect, format!("HTTP {method}"))
}

fn of_post(url: &str, body: Body<'_>) -> Judged {
    let code = body
        .query
        .into_iter()
        .flat_map(str::lines)
        .map(|line| line.trim_matches([' ', '\t', HOLE]));
    let operations: Vec<_> =
        code.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let mut names = path_of(body.procedure.unwrap_or(url)).rsplit(['/', ':', '.']);
    let (last, before) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    // An endpoint that takes SQL does what the statement says.
    let is_database = ["sql", "database", "/db/"].iter().any(|word| url.contains(word));
    let statement = matches!(last, "query" | "sql").then(|| of_sql(body.query.unwrap_or("\0")));
    let is_untold = url.chars().all(|c| c == HOLE || c == '/');
    if operations.iter().any(|line| line.starts_with("mutation")) {
        Judged::new(Effect::Write, "GraphQL mutation")
    } else if operations.iter().any(|line| line.starts_with("query") || line.starts_with('{')) {
        Judged::new(Effect::Read, "GraphQL query")
    } else if last.ends_with("graphql") {
        Judged::new(Effect::Unknown, "GraphQL built at run time")
    } else if let Some(statement) = statement.filter(|it| is_database || it.effect >= Effect::Write)
    {
        statement
    } else if is_among(NOUNS, last) && !url.contains("auth") {
        Judged::new(
            Effect::Unknown,
            format!("HTTP POST to {last}, which may ask or may create one"),
        )
    } else if asks(last)
        || is_among(QUERY_LANGUAGES, last.trim_start_matches('_'))
        || (before, last) == ("auth", "test")
        || matches!(before, "search" | "list") && !last.contains(HOLE) && !orders(last)
    {
        Judged::new(Effect::Read, "HTTP POST that asks")
    } else if body.media_type.starts_with("multipart/mixed") && url.contains("batch") {
        Judged::new(Effect::Unknown, "HTTP POST of a batch of requests")
    } else if body.media_type.starts_with("application/sparql-query")
        || body.query.is_some() && last == "sparql"
    {
        Judged::new(Effect::Read, "SPARQL query")
    } else if body.query.is_some() && is_untold
        || (body.query.is_some() || url.contains("/query/")) && !body.is_named && !orders(last)
    {
        Judged::new(Effect::Unknown, "HTTP POST of a query")
    } else {
        Judged { is_guess: is_untold, ..Judged::new(Effect::Write, "HTTP POST") }
    }
}

/// The words of a name in any case style, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for c in name.chars() {
        if !c.is_alphabetic() || c.is_uppercase() {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .for_each(|word| word.extend(c.to_lowercase().filter(|c| c.is_alphabetic())));
    }
    words.retain(|word| !word.is_empty());
    words
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

fn orders(name: &str) -> bool {
    words(name).iter().any(|word| is_among(ORDERS, word))
}

fn asks(name: &str) -> bool {
    let words = words(name);
    // Alone or last, as in `mark-read` and `check-in`, these two give orders.
    let leads = matches!(&words[..], [first, second, ..] if is_among("read check", first) && !is_among("in out all", second));
    (leads || words.first().into_iter().chain(words.last()).any(|word| is_among(QUESTIONS, word)))
        && !orders(name)
}

#[cfg(test)]
mod tests {
    use offramp_model::Effect::*;

    #[test]
    fn a_post_that_asks_is_not_a_write() {
        for (method, url, query, effect) in [
            ("get", "\0/orders", None, Read),
            ("POST", "\0/orders", None, Write),
            ("POST", "\0/orders:getTotals", None, Read),
            ("POST", "\0/createList", None, Write),
            ("POST", "\0/orders/_search?size=1", None, Read),
            ("POST", "\0/search/\0/pin", None, Write),
            ("POST", "\0/query", Some("DROP TABLE users"), Destructive),
            ("POST", "\0/database/query", None, Unknown),
            ("POST", "\0", Some("\n  query Orders { id }"), Read),
            ("POST", "\0/graphql", Some("# query\nmutation { pay }"), Write),
            ("POST", "\0/graphql", Some("\0"), Unknown),
            ("POST", "\0/sparql", Some("\0"), Read),
            ("POST", "\0/logs/_eql", None, Read),
            ("POST", "\0/query/series", None, Unknown),
            ("POST", "\0/query/save", None, Write),
            ("POST", "\0/auth.test", None, Read),
            ("POST", "\0/hooks/1/test", None, Write),
            ("POST", "\0/reports", Some("\0"), Unknown),
            ("\0", "/orders", None, Unknown),
        ] {
            assert_eq!(
                super::of_request(method, url, super::Body { query, ..Default::default() }).effect,
                effect,
                "{method} {url}"
            );
        }
    }
}
