//! The servers, origins and uses that evaluation has come across.

use std::collections::BTreeMap;

use offramp_model::code::{Method, Request};
use offramp_model::conduct::HostReviews;
use offramp_model::{Feature, OriginKind, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::generations::Place;
use super::value::{Library, Site, Taint, Value};
use crate::knowledge::schema::Passed;

#[derive(Default)]
pub struct Found<'a> {
    pub servers: Vec<Server<'a>>,
    /// How many of them have had their lifespans run.
    pub(super) servers_begun: usize,
    pub origins: Vec<Origin<'a>>,
    /// The origins that have each name.
    pub(super) origins_named: FxHashMap<&'a str, Vec<usize>>,
    /// The origins of mixins, as their classes declare them.
    pub(super) adopted: Vec<Origin<'a>>,
    pub method_handlers: Vec<MethodHandler<'a>>,
    pub mounts: Vec<Mount<'a>>,
    pub uses: Vec<Use<'a>>,
    pub(super) uses_at: FxHashMap<(Site, Feature), usize>,
    /// Each registration of a tool, with its handler for as long as no run of it gave a name.
    pub registrations: BTreeMap<Site, Option<Handler<'a>>>,
    /// Those in which a decision depends on the client's capabilities.
    pub packages_that_check: FxHashSet<usize>,
    /// The taint of the answer under each key of `input_required`.
    pub(super) answers: FxHashMap<&'a str, Taint>,
    /// Where each is made, and whether a call of it was found.
    pub(super) sampling_clients: Vec<(Place<'a>, bool)>,
    pub(super) taints_given: usize,
    pub(super) generations_run: u32,
}

pub struct Server<'a> {
    pub name: Option<&'a str>,
    pub site: Site,
    /// The SDK's import name.
    pub sdk: &'a str,
    /// Its function until start-up has ended, and then what that yields.
    pub(super) lifespan: Value<'a>,
    /// An earlier server with the same name and tools: this one is only another way to start it.
    pub same_as: Option<usize>,
    pub seals_state: bool,
    pub verifies_state: bool,
    /// A handler of its own takes every sampling request in the client's place.
    pub answers_sampling: bool,
    /// What answers when the client does not.
    pub(super) sampling_handler: Value<'a>,
}

/// A function that an SDK calls, and how it calls it.
#[derive(Clone, Copy)]
pub struct Handler<'a> {
    pub function: Value<'a>,
    pub passes: &'a [Passed],
    /// What it was registered on.
    pub receiver: Library,
    /// For a server written without an SDK, the JSON-RPC method that the function is given.
    pub raw_method: Option<&'a str>,
    pub site: Site,
}

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub kind: OriginKind,
    pub name: &'a str,
    /// Where its name is written.
    pub site: Site,
    pub hint: Option<Hint>,
    pub handler: Handler<'a>,
    /// It stands for whatever a handler of a whole method serves.
    pub is_catch_all: bool,
}

#[derive(Clone, Copy)]
pub struct Hint {
    pub is_read_only: bool,
    pub is_snake_case: bool,
    /// Something that was not followed decides whether it is true.
    pub is_undecided: bool,
}

/// Serves every request of one JSON-RPC method.
#[derive(Clone, Copy)]
pub struct MethodHandler<'a> {
    pub method: &'a str,
    pub handler: Handler<'a>,
}

#[derive(Clone, Copy)]
pub struct Mount<'a> {
    pub parent: usize,
    pub child: usize,
    pub prefix: Option<&'a str>,
}

pub struct Use<'a> {
    pub site: Site,
    pub feature: Feature,
    pub role: Role,
    pub method: Method,
    pub api: &'a str,
    pub fingerprint: u64,
    pub server: Option<usize>,
    /// What it asked for when it was first run.
    pub request: Request,
    /// The import name of the library that is called.
    pub package: &'a str,
    /// What a host answers sampling requests with.
    pub handler: Value<'a>,
    pub host_reviews: Option<HostReviews>,
    pub misplaced_in: Option<&'a str>,
    /// Marks what its model said.
    pub taint: Taint,
}

impl<'a> Found<'a> {
    pub(super) fn replace_origin(&mut self, index: usize, origin: Origin<'a>) {
        let old = std::mem::replace(&mut self.origins[index], origin);
        self.origins_named.entry(old.name).or_default().retain(|&named| named != index);
        self.origins_named.entry(origin.name).or_default().push(index);
    }

    pub(super) fn new_taint(&mut self) -> Taint {
        self.taints_given += 1;
        Taint::of_model(self.taints_given)
    }
}
