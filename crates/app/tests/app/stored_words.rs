//! Every word that a release may have stored, every later one reads. No real scan shows them all,
//! so each release lists them in its `words.json`. `UPDATE_WORDS=1` writes this release's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use offramp_model::{self as model, code, conduct, project, settings, statement, traffic};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::releases::{each_release, this_release};

/// Why a word cannot be read, if it cannot.
type Reader = fn(&str) -> String;

fn complaint<T: DeserializeOwned>(value: Value) -> String {
    serde_json::from_value::<T>(value).err().map(|it| it.to_string()).unwrap_or_default()
}

macro_rules! readers {
    ($($module:ident::{$($name:ident),*}),* $(,)?) => {
        [$($((stringify!($name), (|word| complaint::<$module::$name>(json!(word))) as Reader)),*),*]
    };
}

fn readers() -> BTreeMap<&'static str, Reader> {
    use model::{history, plan, repository, source};
    let mut readers = BTreeMap::from(readers![
        code::{Destination, Fallback, LeftoverKind, Method, PromptSource, SkipReason},
        code::{ToolChoice, ToolsEnabled},
        conduct::{CapabilityCheck, Rounds, StateProtection},
        history::{Item},
        model::{Answer, Confidence, Effect, Feature, IncludeContext, OriginKind, Role, Scope},
        plan::{Replacement},
        project::{Forbidden, Requirement},
        repository::{Moment},
        settings::{Host, PermissionKind},
        source::{Facts},
        statement::{Control, ControlState, Question, Reply},
        traffic::{Irregularity, LogFormat, Outcome, RecordFault},
    ]);
    readers.insert("Claim", |word| complaint::<statement::Claim>(json!({ "kind": word })));
    readers
}

/// Serde lists them when it meets one that is none.
fn words(reader: Reader) -> Vec<String> {
    reader("?").split('`').skip(3).step_by(2).map(str::to_owned).collect()
}

#[test]
fn each_releases_words_are_read() {
    let readers = readers();
    let today: BTreeMap<_, _> = readers.iter().map(|(name, &it)| (name, words(it))).collect();
    assert!(today.values().all(|words| words.len() > 1), "{today:?}");
    let (own, today) = (this_release().join("words.json"), format!("{:#}\n", json!(today)));
    if std::env::var_os("UPDATE_WORDS").is_some() {
        fs::write(&own, &today).unwrap();
    }
    for fixture in each_release("words.json") {
        let listed: BTreeMap<String, Vec<String>> =
            serde_json::from_slice(&fs::read(&fixture).unwrap()).unwrap();
        for (name, word) in
            listed.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)))
        {
            let complaint = readers[&**name](word);
            assert!(!complaint.contains("unknown variant"), "{fixture:?}: {name}: {complaint}");
        }
    }
    let is_listed = fs::read_to_string(own).is_ok_and(|it| it == today);
    assert!(is_listed, "a word is new: unless this version is released, run with UPDATE_WORDS=1");
}

#[test]
fn no_enum_of_the_model_is_left_out() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../model/src")).unwrap();
    let source: String = files.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    let declared =
        source.lines().filter_map(|line| line.strip_prefix("pub enum ")?.split(' ').next());
    assert_eq!(BTreeSet::from_iter(declared), readers().into_keys().collect());
}
