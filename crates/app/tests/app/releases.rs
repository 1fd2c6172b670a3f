//! What each release has stored, every later one opens whole. `tests/releases/make.py` makes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use offramp_app::view::FileState;
use offramp_app::{Input, Progress, Workspace};
use offramp_store::{Store, project, yaml};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::clock;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/releases");

pub fn this_release() -> PathBuf {
    Path::new(RELEASES).join(env!("CARGO_PKG_VERSION"))
}

pub fn each_release(file: &str) -> Vec<PathBuf> {
    assert!(this_release().exists(), "run tests/releases/make.py for this version");
    let folders = std::fs::read_dir(RELEASES).expect("the fixtures").flatten().map(|it| it.path());
    folders.map(|folder| folder.join(file)).filter(|path| path.exists()).collect()
}

/// A later release may add fields, and must keep the others.
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (_, Value::Object(then)) if now.is_object() => {
            then.iter()
                .for_each(|(key, it)| assert_keeps(&now[key], it, &format!("{place}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then, place));
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

/// For each key, whether it has a value anywhere.
fn note_keys(value: &Value, keys: &mut BTreeMap<String, bool>) {
    value.as_array().into_iter().flatten().for_each(|item| note_keys(item, keys));
    for (key, inner) in value.as_object().into_iter().flatten() {
        let is_blank = [json!(null), json!([]), json!({}), json!("")].contains(inner);
        *keys.entry(key.clone()).or_default() |= !is_blank;
        note_keys(inner, keys);
    }
}

fn column(database: &Connection, query: &str) -> Vec<String> {
    let mut query = database.prepare(query).expect("a query");
    query.query_map([], |row| row.get(0)).and_then(Iterator::collect).expect("text")
}

/// The rows as the release wrote them, with no help from today's code.
fn as_written(path: &Path) -> Value {
    let database = Connection::open(path).expect("a database");
    let queries = [
        ("sources", "source FROM sources ORDER BY name, key"),
        ("outlines", "outline FROM sources ORDER BY name, key"),
        ("plans", "plan FROM plans ORDER BY number"),
        ("statements", "statement FROM statements ORDER BY slot"),
        ("links", "json_object('name', name, 'server', server) FROM links ORDER BY name"),
        (
            "history",
            "json_array(who, sentence, undoes, json(coalesce(edits, '[]'))) FROM history ORDER BY number DESC",
        ),
        (
            "counts",
            "json_object('date', date, 'uses', uses, 'gaps', gaps, 'sources', sources) FROM counts ORDER BY date",
        ),
        ("agreements", "json_array(source, json(agreement)) FROM agreements ORDER BY source"),
        ("exported", "json_array(item, digest) FROM exported ORDER BY item"),
        ("singles", "value FROM singles ORDER BY name"),
    ];
    let parsed = |row: &String| serde_json::from_str::<Value>(row).expect("JSON");
    let rows = |query| column(&database, &format!("SELECT {query}")).iter().map(parsed).collect();
    queries.into_iter().map(|(name, query)| (name, Value::Array(rows(query)))).collect()
}

fn as_read(path: &Path) -> offramp_store::Result<Value> {
    let mut store = Store::open(path)?;
    let it = store.read()?;
    let history = it.history(None)?.into_iter().map(|event| {
        Ok(json!([event.who, event.sentence, event.undoes, it.edits_of(event.number)?]))
    });
    let anchors = it.plans()?.into_iter().flat_map(|plan| plan.anchors);
    assert!(anchors.filter(|it| !it.is_only_a_name()).all(|it| !it.census.marks.is_empty()));
    Ok(json!({
        "sources": it.sources()?,
        "outlines": it.outlines()?,
        "plans": it.plans()?,
        "statements": it.statements()?,
        "links": it.links()?,
        "history": history.collect::<offramp_store::Result<Vec<_>>>()?,
        "counts": it.counts()?,
        "agreements": Vec::from_iter(it.agreements()?),
        "exported": Vec::from_iter(it.exported("jira")?),
        "singles": [json!(it.baseline()?), json!(it.policy()?)],
    }))
}

fn copied(fixture: &Path) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("workspace.db");
    std::fs::write(&path, std::fs::read(fixture).expect("a fixture")).expect("a copy");
    (folder, path)
}

#[test]
fn each_releases_workspace_opens_whole() {
    for fixture in each_release("workspace.db") {
        let (_folder, path) = copied(&fixture);
        let written = as_written(&path);
        assert_keeps(&as_read(&path).unwrap(), &written, &fixture.display().to_string());

        let workspace = Workspace::open(&path, clock()).unwrap();
        for row in workspace.overview().unwrap().rows {
            workspace.detail(&row.id).unwrap();
        }
        let plan = workspace.plan(crate::GAP).unwrap();
        assert_eq!(plan.owner.as_deref(), Some("payments-team"));
        workspace.changes().unwrap();
        // These rest on stored digests, which a change to what goes into one would upset.
        assert!(workspace.statements().unwrap().iter().all(|it| !it.can_confirm));
        let mut files =
            workspace.overview().unwrap().sources.into_iter().flat_map(|it| it.plan_file);
        assert!(files.any(|it| it.state == FileState::InStep));
    }
}

#[test]
fn each_releases_saved_scan_opens_whole() {
    for fixture in each_release("scan.json") {
        let facts = |text: &str| serde_json::from_str::<Value>(text).unwrap()["facts"].take();
        let scan =
            offramp_app::scan(&[Input::Path(fixture.clone())], &[], &clock(), &Progress::default());
        let written = facts(&std::fs::read_to_string(&fixture).unwrap());
        let read = facts(&scan.unwrap().saved_scan().unwrap());
        assert_keeps(&read, &written, &fixture.display().to_string());
    }
}

fn as_tree(path: &Path, text: &str) -> Value {
    yaml::parse(path, text).expect("YAML").remove(0)
}

#[test]
fn each_releases_project_file_opens_whole() {
    for fixture in each_release("offramp.yaml") {
        let text = std::fs::read_to_string(&fixture).unwrap();
        let read = project::parse(&fixture, &text).unwrap();
        let entries = read.entries.into_iter();
        let entries =
            Vec::from_iter(entries.map(|it| project::Change { entry: None, item: Some(it.item) }));
        let rewritten =
            project::changed(&fixture, &project::blank(&read.policy), &entries).unwrap().0;
        let mut rewritten = as_tree(&fixture, &rewritten);
        rewritten["analysis"] = json!(read.analysis);
        assert_keeps(&rewritten, &as_tree(&fixture, &text), &fixture.display().to_string());
    }
}

#[test]
fn this_releases_fixtures_use_every_table_and_field() {
    let (_folder, path) = copied(&this_release().join("workspace.db"));
    let database = Connection::open(&path).unwrap();
    for table in column(&database, "SELECT name FROM sqlite_schema WHERE type = 'table'") {
        assert_eq!(
            column(&database, &format!("SELECT '' FROM {table} LIMIT 1")).len(),
            1,
            "{table}"
        );
    }
    let mut keys = BTreeMap::new();
    note_keys(&as_written(&path), &mut keys);
    let blank = Vec::from_iter(keys.iter().filter(|it| !it.1).map(|it| it.0));
    assert!(blank.is_empty(), "nothing in the workspace has {blank:?}");

    let (file, mut keys) = (this_release().join("offramp.yaml"), BTreeMap::new());
    note_keys(&as_tree(&file, &std::fs::read_to_string(&file).unwrap()), &mut keys);
    let mut wanted = BTreeSet::new();
    let mut left = vec![serde_json::from_str::<Value>(&project::schema()).unwrap()];
    while let Some(part) = left.pop() {
        wanted.extend(part["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()));
        left.extend(part.as_object().into_iter().flat_map(|it| it.values().cloned()));
        left.extend(part.as_array().into_iter().flatten().cloned());
    }
    wanted.retain(|key| !keys.contains_key(key));
    assert!(wanted.is_empty(), "offramp.yaml lacks {wanted:?}");
}
