//! Go, C#, Java, Kotlin and Rust: their manifests, their limits, and ways of reaching a write.

use offramp_model::code::{SkipReason, any_write};
use offramp_model::{Answer, Scope};

use crate::scan_files;

/// A file name, and a server in which `TOP` stands for declarations and `BODY` for its tool's code.
const SERVERS: [(&str, &str); 5] = [
    (
        "main.go",
        "package main\nimport \"os\"\nimport \"github.com/modelcontextprotocol/go-sdk/mcp\"\nfunc w() error { return os.Remove(\"x\") }\nTOP\n\
      func main() { mcp.NewServer(nil, nil).AddTool(&mcp.Tool{Name: \"t\"}, func(a string) { BODY }) }",
    ),
    (
        "T.cs",
        "using ModelContextProtocol.Server;\nTOP\nclass T { public static int W() { File.Delete(\"x\"); return 1; }\n[McpServerTool] void M(string a) { BODY; } }",
    ),
    (
        "T.java",
        "import io.quarkiverse.mcp.server.Tool;\nimport java.util.*;\nTOP\nclass T { static void w() { new java.io.File(\"x\").delete(); }\n@Tool void m(String a) { BODY; } }",
    ),
    (
        "T.kt",
        "import io.modelcontextprotocol.kotlin.sdk.server.Server\nfun w() = java.io.File(\"x\").delete()\nTOP\nfun Server.m() { addTool(\"t\") { a -> BODY } }",
    ),
    (
        "main.rs",
        "use rmcp::tool;\nfn w() { std::fs::remove_file(\"x\"); }\nTOP\nstruct T;\nimpl T { #[tool] fn m(&self, a: String) { BODY; } }",
    ),
];

fn server(file: &str, top: &str, body: &str) -> String {
    let (_, text) = SERVERS.iter().find(|(name, _)| *name == file).expect("a known file");
    text.replace("TOP", top).replace("BODY", body)
}

#[test]
fn a_write_is_found_behind_each_idiom() {
    for (file, top, body) in [
        ("main.go", "", "go w()"),
        ("main.go", "var all = map[string]func() error{\"a\": w}", "all[a]()"),
        ("main.go", "type Name string\nfunc (Name) Wipe() { w() }", "Name(a).Wipe()"),
        ("main.go", "func set(on *bool) { *on = true }", "on := false; set(&on); if on { w() }"),
        (
            "main.go",
            "type S struct{ on bool }",
            "s := &S{}; func(s *S) { s.on = true }(s); if s.on { w() }",
        ),
        ("main.go", "", "c := make(chan func() error); c <- w; select { case f := <-c: f() }"),
        ("T.cs", "class D { public void Dispose() => T.W(); }", "using var d = new D()"),
        ("T.cs", "class D { public int P { set { T.W(); } } }", "new D().P = 1"),
        (
            "T.cs",
            "",
            "foreach (var (_, f) in new Dictionary<string, Func<int>> { [\"a\"] = W }) f()",
        ),
        (
            "T.cs",
            "",
            "var all = new Dictionary<string, Func<int>> { [\"a\"] = W }; if (all.TryGetValue(a, out var f)) f()",
        ),
        (
            "T.cs",
            "record R(bool On = false) { public void Go() { if (On) T.W(); } }",
            "(new R() with { On = true }).Go()",
        ),
        (
            "T.java",
            "class B { static B one; void v() {} }\nclass K extends B { void v() { T.w(); } }",
            "B.one.v()",
        ),
        (
            "T.java",
            "interface I { void go(); }\nclass C implements I { public void go() { T.w(); } }",
            "List.of(new C()).forEach(I::go)",
        ),
        ("T.java", "", "Optional.empty().orElseGet(() -> { w(); return 1; })"),
        ("T.java", "", "switch (a) { case \"x\": a = \"\"; case \"y\": w(); }"),
        ("T.kt", "fun guard(name: String = \"\", block: () -> Unit) = block()", "guard { w() }"),
        ("T.kt", "data class D(val on: Boolean = false)", "if (D().copy(on = true).on) w()"),
        ("T.kt", "fun off() = false", "if (!off().equals(true)) w()"),
        (
            "main.rs",
            "trait E { fn wipe(&self); }\nimpl E for str { fn wipe(&self) { w() } }",
            "a.wipe()",
        ),
        ("main.rs", "", "std::thread::spawn(|| w())"),
        ("main.rs", "", "tokio::select! { _ = ready() => { w() } _ = never() => {} }"),
        ("main.rs", "", "let _ = vec![format!(\"{:?}\", w())]"),
    ] {
        let facts = scan_files(&[(file, &server(file, top, body))]);
        assert_eq!(any_write(&facts.origins[0].executors), Answer::Yes, "{file}: {body}");
    }
}

#[test]
fn runaway_nesting_is_refused_and_a_long_sum_is_not() {
    for (file, _) in SERVERS {
        let reasons = |body: String| {
            let facts = scan_files(&[(file, &server(file, "", &body))]);
            facts.coverage.skipped.iter().map(|file| file.reason).collect::<Vec<_>>()
        };
        for (open, close) in [("f(", ")"), ("!", ""), ("", ".b()")] {
            let deep = |depth: usize| format!("g({}a{})", open.repeat(depth), close.repeat(depth));
            assert_eq!(reasons(deep(20_000)), [SkipReason::TooDeep], "{file}: {open}{close}");
            assert_eq!(reasons(deep(100)), [], "{file}: {open}{close}");
        }
        assert_eq!(reasons(format!("g(a{})", " + a".repeat(20_000))), [], "{file}");
        assert_eq!(reasons("g(a, = ) ] (".into()), [SkipReason::SyntaxError], "{file}");
    }
}

#[test]
fn code_that_a_scanner_would_read_again_from_each_token_is_given_up() {
    for (file, piece) in [("T.cs", "a<"), ("T.kt", "/*")] {
        let facts =
            scan_files(&[(file, &server(file, "", &format!("g({}b)", piece.repeat(20_000))))]);
        assert!(!facts.coverage.is_complete(), "{file}");
    }
}

#[test]
fn declarations_that_go_in_a_circle_end() {
    for (file, top, body) in [
        (
            "main.go",
            "type A struct{ B }\ntype B struct{ A }\nvar x = y\nvar y = x",
            "A{}.z(); x.z()",
        ),
        (
            "T.cs",
            "using X = X.Y;\nclass A : B { public A P => P; }\nclass B : A { }",
            "new A().P.Z(); X.Z()",
        ),
        (
            "T.java",
            "class A extends A { A() { this(); } static A a = B.b; }\nclass B { static A b = A.a; }",
            "new A().z(); A.a.z()",
        ),
        ("T.kt", "typealias A = B\ntypealias B = A", "A().z()"),
        ("main.rs", "use a::b;\nuse b::a;\nuse self::*;\ntype A = A;", "a::z(); A::new()"),
    ] {
        assert_eq!(scan_files(&[(file, &server(file, top, body))]).origins.len(), 1, "{file}");
    }
}

#[test]
fn each_kind_of_manifest_gives_the_version_of_the_sdk() {
    let central = r#"<Project><PackageVersion Include="ModelContextProtocol" Version="$(Mcp)" /><Mcp>2.2.0</Mcp></Project>"#;
    let pom = "<project><artifactId>a</artifactId><mcp.version>1.9.1</mcp.version><dependency><groupId>io.quarkiverse.mcp</groupId>\
        <artifactId>quarkus-mcp-server-stdio</artifactId><version>${mcp.version}</version></dependency></project>";
    let catalog = "[versions]\nmcp = '0.14.0'\n[libraries]\nmcp-sdk = { module = 'io.modelcontextprotocol:kotlin-sdk', version.ref = 'mcp' }";
    for (file, manifests, version) in [
        (
            "main.go",
            &[(
                "app/go.mod",
                "module a\nrequire (\n\tgithub.com/modelcontextprotocol/go-sdk v1.7.0\n)",
            )][..],
            "1.7.0",
        ),
        (
            "T.cs",
            &[
                ("app/A.csproj", r#"<PackageReference Include="ModelContextProtocol" />"#),
                ("Directory.Packages.props", central),
            ],
            "2.2.0",
        ),
        ("T.java", &[("app/pom.xml", pom)], "1.9.1"),
        (
            "T.kt",
            &[
                ("app/build.gradle.kts", "implementation(libs.mcp.sdk)"),
                ("gradle/libs.versions.toml", catalog),
            ],
            "0.14.0",
        ),
        (
            "T.kt",
            &[(
                "app/build.gradle",
                "def mcp = '0.9.0'\nimplementation \"io.modelcontextprotocol:kotlin-sdk:$mcp\"",
            )],
            "0.9.0",
        ),
        (
            "main.rs",
            &[
                ("app/Cargo.toml", "[dependencies]\nrmcp.workspace = true"),
                ("Cargo.toml", "[workspace.dependencies]\nrmcp = '3.1'"),
            ],
            "3.1",
        ),
        (
            "main.rs",
            &[
                ("app/Cargo.toml", "[dependencies]\nrmcp = '3'"),
                ("Cargo.lock", "[[package]]\nname = \"rmcp\"\nversion = \"3.17.1\"\n"),
            ],
            "3.17.1",
        ),
    ] {
        let (path, text) = (format!("app/{file}"), server(file, "", "g()"));
        let facts = scan_files(&[manifests, &[(&path, &text)]].concat());
        let sdk = facts.servers[0].sdk.as_ref().unwrap();
        assert_eq!(sdk.version.as_deref(), Some(version), "{file}");
    }
}

#[test]
fn tests_and_examples_are_told_by_each_ecosystem() {
    for (folder, file, scope) in [
        ("src/main/java/com/acme/samples", "T.java", Scope::Production),
        ("samples/src/main/java/com/acme", "T.java", Scope::Example),
        ("src/jvmTest/kotlin", "T.kt", Scope::Test),
        ("Desk.Tests", "T.cs", Scope::Test),
    ] {
        let text = server(file, "", "// createMessage( SampleAsync(\ng()");
        let facts = scan_files(&[(&format!("{folder}/{file}"), &text)]);
        assert_eq!(facts.origins[0].scope, scope, "{folder}");
    }
}

#[test]
fn a_server_with_nothing_found_on_it_is_noted() {
    let text = "package main\nimport \"github.com/modelcontextprotocol/go-sdk/mcp\"\nfunc main() { plugins.Load(mcp.NewServer(nil, nil)) }";
    let skipped = scan_files(&[("main.go", text)]).coverage.skipped;
    assert_eq!((skipped[0].reason, skipped[0].line), (SkipReason::Unresolved, Some(3)));
}
