//! Ways of reaching code that are not a plain call: events, prototypes, proxies, setters and patches.

use offramp_syntax::ir::SETTER_SUFFIX;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::heap::{Kind, ObjectId};
use crate::eval::scopes::ScopeId;
use crate::eval::value::{Bound, Closure, Library, Site, Taint, Value};
use crate::eval::{Arguments, At, Evaluator};
use crate::knowledge::PathId;

/// The field of a proxy that holds what gives its members.
pub const TRAP: &str = "<trap>";

#[derive(Default)]
pub struct Indirections<'a> {
    /// By package and event name. Which emitter they listen on is not followed.
    listeners: FxHashMap<(usize, &'a str), Value<'a>>,
    /// By the place of the function that they belong to.
    prototypes: FxHashMap<Site, ObjectId>,
    /// The functions that code has put in place of a server's own methods.
    patches: FxHashMap<(usize, PathId, &'a str), Value<'a>>,
    /// The names that code has given to closures, by their place and what they captured.
    names: FxHashMap<(Site, ScopeId), Value<'a>>,
    /// The members that some class has a setter for.
    pub setters: FxHashSet<&'a str>,
}

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn name_of(&self, closure: &Closure<'a>) -> Value<'a> {
        let given = self.indirections.names.get(&(closure.name_site, closure.scope)).copied();
        given.unwrap_or_else(|| self.text(closure.name, closure.name_site, Taint::NONE))
    }

    pub(in crate::eval) fn rename(&mut self, closure: &Closure<'a>, name: Value<'a>) {
        self.indirections.names.insert((closure.name_site, closure.scope), name);
    }

    pub(in crate::eval) fn patch(&self, object: &Library, name: &'a str) -> Option<Value<'a>> {
        self.indirections.patches.get(&(object.server?, object.path, name)).copied()
    }

    /// Stores a function in a server: as a handler, or in place of a method that registers.
    pub(in crate::eval) fn install(
        &mut self,
        object: &Library,
        name: &'a str,
        function: Value<'a>,
        site: Site,
    ) {
        let Some(server) = object.server else { return };
        let method = self.paths.child(object.path, name);
        if self.paths[method].library.is_some_and(|sdk| sdk.settings.matches(name)) {
            let setter = self.library_member(object, self.keep(&format!("{name}{SETTER_SUFFIX}")));
            self.call(setter, &Arguments::of(&[function]), At::of(site));
        } else if self.paths[method].registers() && !self.serving {
            // The method still gets each call, in case the patch cannot be followed to it.
            let own = self.library(Library { path: method, is_result: false, ..*object });
            self.indirections.patches.insert((server, object.path, name), self.join(function, own));
            self.summaries.forget();
        }
    }

    /// For when the server is built anew.
    pub(in crate::eval) fn forget_patches(&mut self, server: usize) {
        self.indirections.patches.retain(|(patched, ..), _| *patched != server);
    }

    /// Notes a listener that start-up adds, or runs the listeners of an event.
    pub(in crate::eval) fn follow_event(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: &Arguments<'a>,
        at: At<'a>,
    ) {
        let is_emit = name == "emit";
        if !(is_emit || matches!(name, "on" | "once" | "addListener"))
            || self.has_method(receiver, name)
        {
            return;
        }
        let Some(event) = arguments.at(0).exact_text() else { return };
        let key = (self.survey.package_of(self.frame.file), event);
        let known = self.indirections.listeners.get(&key).copied().unwrap_or(Value::Never);
        if is_emit && self.serving {
            let listeners = self.bound(Bound { is_guess: true, ..Bound::of(known) });
            self.call(listeners, &arguments.after(1), at);
        } else if !self.serving && arguments.at(1).is_function() {
            self.indirections.listeners.insert(key, self.join(known, arguments.at(1)));
        }
    }

    pub(in crate::eval) fn prototype(&mut self, function: &Closure<'a>) -> Value<'a> {
        let known = self.indirections.prototypes.get(&function.name_site).copied();
        let prototype = known.unwrap_or_else(|| self.allocate(Kind::Record, function.name_site));
        self.indirections.prototypes.insert(function.name_site, prototype);
        Value::Object(prototype)
    }

    /// A new object with the methods of a function's prototype, if code has given it any.
    pub(in crate::eval) fn instance_from_prototype(
        &mut self,
        function: &Closure<'a>,
        site: Site,
    ) -> Option<Value<'a>> {
        let methods =
            self.object(*self.indirections.prototypes.get(&function.name_site)?).fields.clone();
        Some(Value::Object(self.record(&methods, site)))
    }

    pub(super) fn proxy(&mut self, target: Value<'a>, traps: Value<'a>, site: Site) -> Value<'a> {
        let get = self.fields_of(traps, "get");
        if !get.is_function() || target.is_function() {
            return target;
        }
        let get = self.partial(get, &Arguments::of(&[target]));
        let proxy = self.record(&[(TRAP, get)], site);
        self.object_mut(proxy).rest = Value::UNKNOWN;
        // A proxy that only watches its target must not hide it.
        let is_empty = matches!(target, Value::Object(id) if self.object(id).is_blank());
        if is_empty { Value::Object(proxy) } else { self.join(target, Value::Object(proxy)) }
    }

    pub(in crate::eval) fn trapped_member(
        &mut self,
        trap: Value<'a>,
        name: &'a str,
        site: Site,
    ) -> Value<'a> {
        let name = self.text(name, site, Taint::NONE);
        self.call(trap, &Arguments::of(&[name, Value::DATA]), At::of(site))
    }

    /// Whether a setter took the value.
    pub(in crate::eval) fn call_setter(
        &mut self,
        object: Value<'a>,
        name: &str,
        value: Value<'a>,
        site: Site,
    ) -> bool {
        if !self.indirections.setters.contains(name) {
            return false;
        }
        let setter = self.arena.alloc_str(&format!("{name}{}", offramp_syntax::ir::SETTER_SUFFIX));
        self.has_method(object, setter) && {
            self.call_method(object, setter, &Arguments::of(&[value]), At::of(site));
            true
        }
    }
}
