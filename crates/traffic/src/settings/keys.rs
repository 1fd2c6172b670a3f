//! What each host's keys mean. The keys do not clash, so every file is searched for all of them.

use std::collections::HashSet;

use offramp_model::settings::PermissionKind::{
    self, AsksFirst, Blocked, OnlyOffered, RunsWithoutApproval, RunsWithoutApprovalIfReadOnly,
    SamplingDenied, SamplingGranted,
};
use offramp_model::settings::{ConfiguredServer, Host, Permission};

use super::tree::Node;
use crate::json::clean_name;

const ANY: &str = "*";

#[derive(Default)]
pub struct Found {
    pub servers: Vec<ConfiguredServer>,
    pub permissions: Vec<Permission>,
    /// The host whose own keys were met.
    pub host: Option<Host>,
    /// The names in `servers`.
    named: HashSet<String>,
}

impl Found {
    pub fn in_tree(root: &Node) -> Self {
        let mut found = Self::default();
        // `~/.claude.json` has a part for each project, and a VS Code workspace file has `settings`.
        let parts = [root, root.get("settings")].into_iter().chain(root.get("projects").children());
        for part in parts {
            found.servers(part.get("mcpServers"));
            found.as_host(Host::VsCode, |found| found.vs_code(part));
            found.as_host(Host::ClaudeCode, |found| found.claude_code(part));
            found.as_host(Host::Cursor, |found| found.cursor(part));
            found.as_host(Host::Codex, |found| found.servers(part.get("mcp_servers")));
            found.as_host(Host::GeminiCli, |found| found.gemini(part));
        }
        found.permissions.sort_by_key(|permission| permission.line);
        found
    }

    fn as_host(&mut self, host: Host, read: impl FnOnce(&mut Self)) {
        let before = self.servers.len() + self.permissions.len();
        read(self);
        if self.servers.len() + self.permissions.len() > before {
            self.host.get_or_insert(host);
        }
    }

    fn permit(&mut self, kind: PermissionKind, server: &str, tool: &str, line: u32) {
        if let (Some(server), Some(tool)) = (clean_name(server), clean_name(tool)) {
            self.permissions.push(Permission { kind, server, tool, line });
        }
    }

    fn permit_tools(&mut self, kind: PermissionKind, server: &str, list: &Node) {
        list.names().for_each(|(tool, line)| self.permit(kind, server, &tool, line));
    }

    fn permit_servers(&mut self, kind: PermissionKind, list: &Node) {
        list.names().for_each(|(server, line)| self.permit(kind, &server, ANY, line));
    }

    fn permit_if(&mut self, flag: &Node, value: bool, kind: PermissionKind, server: &str) {
        if flag.flag() == Some(value) {
            self.permit(kind, server, ANY, flag.line);
        }
    }

    fn servers(&mut self, table: &Node) {
        for server in table.children().iter().filter(|server| !server.children().is_empty()) {
            let Some(name) = clean_name(&server.key) else { continue };
            self.permit_if(server.get("disabled"), true, Blocked, &name);
            self.permit_if(server.get("enabled"), false, Blocked, &name);
            self.permit_if(server.get("trust"), true, RunsWithoutApproval, &name);
            for (key, kind) in [
                ("autoApprove", RunsWithoutApproval),
                ("alwaysAllow", RunsWithoutApproval),
                ("includeTools", OnlyOffered),
                ("enabled_tools", OnlyOffered),
                ("excludeTools", Blocked),
                ("disabled_tools", Blocked),
            ] {
                self.permit_tools(kind, &name, server.get(key));
            }
            self.codex_approval(&name, ANY, server.get("default_tools_approval_mode"));
            for tool in server.get("tools").children() {
                self.codex_approval(&name, &tool.key, tool.get("approval_mode"));
            }
            self.named.insert(name.clone());
            self.servers.push(ConfiguredServer { name, line: server.line });
        }
    }

    fn codex_approval(&mut self, server: &str, tool: &str, mode: &Node) {
        let kind = match mode.text() {
            Some("approve") => RunsWithoutApproval,
            Some("auto" | "writes") => RunsWithoutApprovalIfReadOnly,
            Some("prompt") => AsksFirst,
            _ => return,
        };
        self.permit(kind, server, tool, mode.line);
    }

    fn vs_code(&mut self, root: &Node) {
        for table in [root.get("servers"), root.get("mcp").get("servers")] {
            let is_server =
                |entry: &Node| entry.get("command").exists() || entry.get("url").exists();
            if table.children().iter().any(is_server) {
                self.servers(table);
            }
        }
        self.permit_if(root.get("chat.tools.autoApprove"), true, RunsWithoutApproval, ANY);
        for kind in [RunsWithoutApproval, SamplingGranted] {
            self.permit_if(root.get("chat.tools.global.autoApprove"), true, kind, ANY);
        }
        let access = root.get("chat.mcp.access");
        if access.text() == Some("none") {
            self.permit(Blocked, ANY, ANY, access.line);
        }
        for grant in root.get("chat.mcp.serverSampling").children() {
            // The key is `<where the server is defined>: <its name>`.
            let server = grant.key.rsplit(": ").next().unwrap_or_default();
            let flags = [grant.get("allowedDuringChat"), grant.get("allowedOutsideChat")];
            match flags.into_iter().find(|flag| flag.flag() == Some(true)) {
                Some(flag) => self.permit(SamplingGranted, server, ANY, flag.line),
                None => self.permit_if(flags[0], false, SamplingDenied, server),
            }
        }
    }

    fn permission_lists(
        &mut self,
        root: &Node,
        split: impl Fn(&str, PermissionKind) -> Option<(&str, &str)>,
    ) {
        for (key, kind) in [("allow", RunsWithoutApproval), ("ask", AsksFirst), ("deny", Blocked)] {
            for (rule, line) in root.get("permissions").get(key).names() {
                if let Some((server, tool)) = split(&rule, kind) {
                    self.permit(kind, server, tool, line);
                }
            }
        }
    }

    fn claude_code(&mut self, root: &Node) {
        self.permission_lists(root, |rule, kind| {
            // Claude Code skips a rule with an argument, and an allow rule that names no server.
            let name = rule.strip_prefix("mcp__").filter(|name| !name.contains('('))?;
            let (server, tool) = name.split_once("__").unwrap_or((name, ANY));
            (kind != RunsWithoutApproval || !server.contains('*')).then_some((server, tool))
        });
        let mode = root.get("permissions").get("defaultMode");
        if mode.text() == Some("bypassPermissions") {
            self.permit(RunsWithoutApproval, ANY, ANY, mode.line);
        }
        self.permit_servers(Blocked, root.get("disabledMcpjsonServers"));
        for denied in root.get("deniedMcpServers").children() {
            self.permit_servers(Blocked, denied.get("serverName"));
        }
        let allowed =
            root.get("allowedMcpServers").children().iter().map(|entry| entry.get("serverName"));
        self.name_servers(allowed.chain([root.get("enabledMcpjsonServers")]));
    }

    fn name_servers<'a>(&mut self, lists: impl Iterator<Item = &'a Node>) {
        for (name, line) in lists.flat_map(Node::names) {
            if self.named.insert(name.clone()) {
                self.servers.push(ConfiguredServer { name, line });
            }
        }
    }

    fn cursor(&mut self, root: &Node) {
        self.permission_lists(root, |rule, _| {
            rule.strip_prefix("Mcp(")?.strip_suffix(')')?.split_once(':')
        });
        for (rule, line) in root.get("mcpAllowlist").names() {
            let (server, tool) = rule.split_once(':').unwrap_or((&rule, ANY));
            self.permit(RunsWithoutApproval, server, tool, line);
        }
    }

    fn gemini(&mut self, root: &Node) {
        self.permit_servers(Blocked, root.get("mcp").get("excluded"));
        self.name_servers([root.get("mcp").get("allowed")].into_iter());
        // A rule that depends on arguments or on a mode does not always apply.
        let always_applies =
            |rule: &&Node| !rule.get("argsPattern").exists() && !rule.get("modes").exists();
        for rule in root.get("rule").children().iter().filter(always_applies) {
            let hints = rule.get("toolAnnotations");
            let kind = match (rule.get("decision").text(), hints.get("readOnlyHint").flag()) {
                (Some("allow"), Some(true)) => RunsWithoutApprovalIfReadOnly,
                _ if hints.exists() => continue,
                (Some("allow"), _) => RunsWithoutApproval,
                (Some("ask_user"), _) => AsksFirst,
                (Some("deny"), _) => Blocked,
                _ => continue,
            };
            let (server, tools) = (rule.get("mcpName").text(), rule.get("toolName"));
            if !tools.exists() && (server.is_some() || hints.exists()) {
                self.permit(kind, server.unwrap_or(ANY), ANY, rule.line);
            }
            for (tool, line) in tools.names() {
                let in_name = || match tool.as_str() {
                    "*" | "mcp_*" => Some((ANY, ANY)),
                    name => name.strip_prefix("mcp_")?.split_once('_'),
                };
                if let Some((server, tool)) =
                    server.map(|server| (server, tool.as_str())).or_else(in_name)
                {
                    self.permit(kind, server, tool, line);
                }
            }
        }
    }
}
