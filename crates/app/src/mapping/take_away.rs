//! Files for people who do not have the app.

use std::collections::HashSet;

use offramp_export::map::{self, Detail, svg};
use offramp_export::report::{self, Report, SourceLine, Whole};
use offramp_review::Fact;

use super::view::{Sitting, TakeAway, TakeAwayFile, Theme};
use crate::{Result, Snapshot};

const SERVERS_ON_A_PAGE: usize = 12;
const MOST_WORDS_IN_A_NAME: usize = 5;

impl Snapshot {
    pub fn take_away(&self, what: &TakeAway) -> Result<TakeAwayFile> {
        let when = |sitting| self.when(sitting).replace(' ', "-").replace(':', "");
        let (text, name) = match what {
            TakeAway::Map { query, theme } => {
                let map = self.draw(&self.find(&query.scope)?, query);
                let words = map.title.split(|it: char| !it.is_alphanumeric() && it != '_');
                let words = words.filter(|it| !it.is_empty()).take(MOST_WORDS_IN_A_NAME);
                let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
                (svg::file(&map, *theme), format!("{}.svg", name.to_lowercase()))
            }
            TakeAway::Minutes { sitting } => {
                (self.minutes(sitting)?.markdown, format!("minutes-{}.md", when(sitting)))
            }
            TakeAway::Report { sitting } => {
                (self.report_on(sitting)?, format!("report-{}.html", when(sitting)))
            }
        };
        Ok(TakeAwayFile { text, file_name: format!("offramp-{name}") })
    }

    /// The decisions that `ids` name or, with none, the fleet.
    pub fn map_svg(&self, ids: &[String]) -> Result<String> {
        let map = match ids {
            [] => self.fleet(true, Detail::default()),
            _ => {
                let cases = ids.iter().map(|id| self.case(id)).collect::<Result<Vec<_>>>()?;
                map::of_cases(&cases, Detail::default())
            }
        };
        Ok(svg::file(&map, Theme::Light))
    }

    pub fn minutes_text(&self, ids: &[String]) -> Result<String> {
        Ok(self.minutes(&Sitting::whole_day(ids))?.markdown)
    }

    pub fn meeting_report(&self, ids: &[String]) -> Result<String> {
        self.report_on(&Sitting::whole_day(ids))
    }

    /// With ids, it tells nothing of other servers and sources, so that it can go to one team.
    fn report_on(&self, sitting: &Sitting) -> Result<String> {
        let (review, overview, ids) = (self.review(), self.overview(false), &sitting.ids);
        let entries = self.entries(sitting)?;
        let cited = entries.iter().flat_map(|entry| {
            [&entry.row.evidence.source, &review.graph.servers[entry.row.server].source]
        });
        let cited: HashSet<_> = cited.collect();
        let sources =
            overview.sources.into_iter().filter(|it| ids.is_empty() || cited.contains(&it.key));
        let sources = sources.map(|source| SourceLine {
            name: source.name,
            commit: source.commit,
            summary: source.summary,
            is_complete: source.is_complete,
        });
        let figures = overview.figures.into_iter();
        let whole = ids.is_empty().then(|| Whole {
            headline: overview.headline,
            caveats: [overview.coverage.label].into_iter().chain(overview.set_aside).collect(),
            figures: figures
                .map(|it| Fact { label: it.label, value: it.value, tone: it.tone })
                .collect(),
            fleet: map::fleet(
                review,
                Some(&self.server_owners()),
                SERVERS_ON_A_PAGE,
                Detail::default(),
            ),
        });
        let report =
            Report { when: self.when(sitting), whole, entries, sources: sources.collect() };
        Ok(report::html(review, &report))
    }
}
