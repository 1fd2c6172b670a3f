//! What a scan says does not depend on how the code is laid out, named or ordered.

use std::collections::BTreeMap;

use offramp_model::Answer;
use offramp_model::code::{CodeFacts, any_write};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A tool's body, and whether it writes by itself and through a model. They share helpers, state
/// and one sampling call, which is where one tool's trace could leak into another's.
const BODIES: [(&str, Answer, Answer); 9] = [
    ("return SEND('GET', key)", Answer::No, Answer::No),
    ("return SEND('DELETE', key)", Answer::Yes, Answer::No),
    ("CACHE[key] = SEND('GET', key)", Answer::No, Answer::No),
    ("return CACHE.get(key)", Answer::No, Answer::No),
    ("return Shelf().RUN('SELECT 1')", Answer::No, Answer::No),
    ("return Shelf().RUN('UPDATE a SET b = 1')", Answer::Yes, Answer::No),
    ("return await ASK(ctx, [LOOK])", Answer::No, Answer::No),
    ("return await ASK(ctx, [LOOK, DROP])", Answer::No, Answer::Yes),
    ("SEND('PUT', (await ASK(ctx, [])).text)", Answer::No, Answer::Yes),
];

const HELPERS: [&str; 6] = [
    "CACHE = {}",
    "def SEND(method, path):\n\treturn httpx.request(method, f'https://books.example/{path}')",
    "class Shelf:\n\tdef RUN(self, sql):\n\t\treturn sqlite3.connect('a').execute(sql)",
    "async def ASK(ctx, tools):\n\treturn await ctx.sample('go', tools=tools)",
    "def LOOK(key):\n\treturn SEND('GET', key)",
    "def DROP(key):\n\treturn SEND('DELETE', key)",
];

#[derive(Clone, Debug)]
struct Layout {
    /// Indexes into the helpers, then the bodies.
    order: Vec<usize>,
    /// Names prove nothing, so any of these may go to any helper.
    names: Vec<&'static str>,
    indent: &'static str,
    between: &'static str,
    line_end: &'static str,
}

fn layouts() -> impl Strategy<Value = Layout> {
    let order = Just(Vec::from_iter(0..HELPERS.len() + BODIES.len())).prop_shuffle();
    let names =
        Just(vec!["archive", "fetch_all", "x", "save", "check_it", "deleteOne"]).prop_shuffle();
    let one_of = |options: &'static [&'static str]| prop::sample::select(options);
    let between = one_of(&["\n", "\n\n\n", "\n# os.remove(ctx.sample(key))\n"]);
    (order, names, one_of(&["\t", "  ", "    "]), between, one_of(&["\n", "\r\n"])).prop_map(
        |(order, names, indent, between, line_end)| Layout {
            order,
            names,
            indent,
            between,
            line_end,
        },
    )
}

fn server(layout: &Layout) -> String {
    let definitions = layout.order.iter().map(|&index| match index.checked_sub(HELPERS.len()) {
        None => HELPERS[index].to_owned(),
        Some(tool) => {
            format!("@mcp.tool\nasync def t{tool}(key: str, ctx: Context):\n\t{}", BODIES[tool].0)
        }
    });
    let head =
        "import httpx, sqlite3\nfrom fastmcp import FastMCP, Context\nmcp = FastMCP('desk')\n";
    let code = head.to_owned() + &Vec::from_iter(definitions).join(layout.between);
    let placeholders = ["CACHE", "SEND", "RUN", "ASK", "LOOK", "DROP"].iter().zip(&layout.names);
    let code = placeholders.fold(code, |code, (placeholder, name)| code.replace(placeholder, name));
    code.replace('\t', layout.indent).replace('\n', layout.line_end)
}

fn writes(facts: &CodeFacts) -> BTreeMap<String, (Answer, Answer)> {
    let each = facts.origins.iter().enumerate().map(|(index, origin)| {
        let generations = facts.uses.iter().flat_map(|used| &used.generations);
        let steered = generations.filter(|it| it.origin == index).map(|it| it.downstream_write());
        (origin.name.clone(), (any_write(&origin.executors), steered.max().unwrap_or(Answer::No)))
    });
    each.collect()
}

/// A file with `ALL` for its declarations, and those in any order. The tools `peek` and `wipe`
/// share the helper `ACT`, and only one makes it call `DROP`. A `~` is optional white space.
const OTHER_LANGUAGES: [(&str, &str, [&str; 4]); 7] = [
    ("a.ts", SCRIPT.0, SCRIPT.1),
    ("a.js", SCRIPT.0, SCRIPT.1),
    (
        "a.go",
        "package main\nimport \"os\"\nimport \"github.com/modelcontextprotocol/go-sdk/mcp\"\nALL\n\
        func main() { s := mcp.NewServer(nil, nil); s.AddTool(&mcp.Tool{Name: \"peek\"}, p); s.AddTool(&mcp.Tool{Name: \"wipe\"}, w) }",
        [
            "func DROP() {~os.Remove(~\"a\") }",
            "func ACT(on bool) {~if on {~DROP() } }",
            "func p() {~ACT(~false) }",
            "func w() {~ACT(~true) }",
        ],
    ),
    (
        "A.cs",
        "using ModelContextProtocol.Server;\nclass A {\nALL\n}",
        [
            "void DROP()~{~File.Delete(~\"a\"); }",
            "void ACT(bool on)~{ if (on)~DROP(); }",
            "[McpServerTool]~void Peek() { ACT(~false); }",
            "[McpServerTool]~void Wipe() { ACT(~true); }",
        ],
    ),
    (
        "A.java",
        "import io.quarkiverse.mcp.server.Tool;\nclass A {\nALL\n}",
        [
            "void DROP()~{ new java.io.File(\"a\")~.delete(); }",
            "void ACT(boolean on)~{ if (on)~DROP(); }",
            "@Tool ~void peek() { ACT(~false); }",
            "@Tool ~void wipe() { ACT(~true); }",
        ],
    ),
    (
        "A.kt",
        "import io.modelcontextprotocol.kotlin.sdk.server.Server\nALL\n",
        [
            "fun DROP() {~java.io.File(~\"a\").delete() }",
            "fun ACT(on: Boolean) {~if (on) DROP() }",
            "fun Server.p() {~addTool(\"peek\") {~ACT(false) } }",
            "fun Server.w() {~addTool(\"wipe\") {~ACT(true) } }",
        ],
    ),
    (
        "a.rs",
        "use rmcp::tool;\nstruct A;\nALL",
        [
            "fn DROP()~{ std::fs::remove_file(~\"a\"); }",
            "fn ACT(on: bool)~{ if on~{ DROP() } }",
            "impl A { #[tool]~fn peek(&self) { ACT(~false) } }",
            "impl A { #[tool]~fn wipe(&self) { ACT(~true) } }",
        ],
    ),
];
const SCRIPT: (&str, [&str; 4]) = (
    "import fs from 'fs';\nimport { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';\nconst s = new McpServer({});\nALL",
    [
        "function DROP()~{ fs~.rmSync(~'a'); }",
        "function ACT(on)~{ if (on)~DROP(); }",
        "s.tool(~'peek', () =>~ACT(false));",
        "s.tool(~'wipe', () =>~ACT(true));",
    ],
);

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn renaming_reformatting_and_reordering_change_no_result(layout in layouts()) {
        let expected = BODIES.iter().enumerate().map(|(tool, &(_, own, steered))| (format!("t{tool}"), (own, steered)));
        let facts = crate::scan_files(&[("server.py", &server(&layout))]);
        prop_assert_eq!(writes(&facts), expected.collect());
    }

    #[test]
    fn nor_do_they_in_the_other_languages(layout in layouts()) {
        let space = layout.between.replace('#', "//") + layout.indent;
        for (file, around, declarations) in OTHER_LANGUAGES {
            let all = Vec::from_iter(layout.order.iter().filter_map(|&it| declarations.get(it).copied()));
            let code = around.replace("ALL", &all.join(&space)).replace('~', &space).replace('\n', layout.line_end);
            let code = code.replace("ACT", layout.names[0]).replace("DROP", layout.names[1]);
            let found = Vec::from_iter(writes(&crate::scan_files(&[(file, &code)])).into_values());
            prop_assert_eq!(found, [(Answer::No, Answer::No), (Answer::Yes, Answer::No)], "{}", code);
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let root = std::path::Path::new("../../examples");
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| crate::scan(root))
    };
    let alone = on(1);
    assert!(alone.uses.len() > 1);
    assert_eq!(alone, on(4));
}
