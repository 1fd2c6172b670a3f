//! Every format, described once for the command's help and the window's list.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ExportFormat {
    Markdown,
    Csv,
    Jira,
    Gitlab,
    Linear,
    Github,
    GithubUrl,
    GitlabUrl,
    Json,
    Mermaid,
    Svg,
    Html,
    Minutes,
    Sarif,
    PlanFile,
    Inventory,
    Review,
    DeprecationPlan,
    Gate,
    Guide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FormatGroup {
    /// One for each plan. Only these take a parent, or leave out what was exported before.
    Tickets,
    Diagrams,
    Documents,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct FormatView {
    pub format: ExportFormat,
    /// As it is typed.
    pub name: &'static str,
    pub label: &'static str,
    pub hint: &'static str,
    pub group: FormatGroup,
    pub extension: &'static str,
    /// Whether it can cover some decisions only.
    pub takes_ids: bool,
}

const fn view(
    format: ExportFormat,
    group: FormatGroup,
    [name, extension, label, hint]: [&'static str; 4],
) -> FormatView {
    let takes_ids =
        !matches!(format, ExportFormat::Sarif | ExportFormat::PlanFile | ExportFormat::Gate);
    FormatView { format, name, label, hint, group, extension, takes_ids }
}

/// In the order of [`ExportFormat`].
#[rustfmt::skip]
pub static FORMATS: &[FormatView] = {
    use ExportFormat::*;
    use FormatGroup::*;
    &[
        view(Markdown, Tickets, ["markdown", "md", "Markdown", "Tickets to read, or to paste into any tracker"]),
        view(Csv, Tickets, ["csv", "csv", "CSV", "One row a plan, for a spreadsheet"]),
        view(Jira, Tickets, ["jira", "csv", "Jira", "CSV for Jira's import, in its wiki markup"]),
        view(Gitlab, Tickets, ["gitlab", "csv", "GitLab", "CSV for GitLab's issue import"]),
        view(Linear, Tickets, ["linear", "csv", "Linear", "CSV for Linear's command-line importer"]),
        view(Github, Tickets, ["github", "json", "GitHub", "JSON bodies for GitHub's issues API"]),
        view(GithubUrl, Tickets, ["github-url", "txt", "New GitHub issue", "A filled-in \"new issue\" page for each plan"]),
        view(GitlabUrl, Tickets, ["gitlab-url", "txt", "New GitLab issue", "A filled-in \"new issue\" page for each plan"]),
        view(Json, Tickets, ["json", "json", "JSON", "Every field of each ticket, for your own scripts"]),
        view(Mermaid, Diagrams, ["mermaid", "mmd", "Mermaid", "The paths as a flowchart, for a wiki or a pull request"]),
        view(Svg, Diagrams, ["svg", "svg", "SVG", "The map as a picture"]),
        view(Html, Documents, ["html", "html", "Report", "The whole review in one HTML file, to share or print"]),
        view(Minutes, Documents, ["minutes", "md", "Minutes", "What was decided, in Markdown"]),
        view(Sarif, Documents, ["sarif", "sarif", "SARIF", "Findings and deprecated uses, for code scanning"]),
        view(PlanFile, Documents, ["plan-file", "yaml", "offramp.yaml", "One repository's plans and policy, for its CI gate"]),
        view(Inventory, Documents, ["inventory", "yaml", "Inventory", "The migration guide's mcp_sampling_inventory, one a server"]),
        view(Review, Documents, ["review", "yaml", "Sampling review", "The guide's sampling_review, one a call"]),
        view(DeprecationPlan, Documents, ["deprecation-plan", "yaml", "Deprecation plan", "The guide's sampling_deprecation_plan"]),
        view(Gate, Documents, ["gate", "yaml", "Review gate", "The guide's mcp_review_gate"]),
        view(Guide, Documents, ["guide", "yaml", "Whole guide", "The guide's documents in one file"]),
    ]
};

impl ExportFormat {
    pub fn view(self) -> &'static FormatView {
        &FORMATS[self as usize]
    }

    pub fn extension(self) -> &'static str {
        self.view().extension
    }

    /// Its receiver files each ticket as a new issue, and has no way to update one.
    pub(super) fn only_creates(self) -> bool {
        use ExportFormat::*;
        matches!(self, Jira | Gitlab | Linear | Github | GithubUrl | GitlabUrl)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_the_order_of_the_enum_and_spells_its_names() {
        for view in super::FORMATS {
            assert_eq!(serde_json::json!(view.format.view().format), view.name);
        }
    }
}
