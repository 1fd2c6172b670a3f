//! `offramp list`.

use offramp_app::{AppError, ErrorCode, PlanFilter, Result, Snapshot};

use crate::arguments::{Display, Format, Listing};
use crate::reply::json;
use crate::{planning, text};

pub fn list(
    snapshot: &Snapshot,
    what: Option<Listing>,
    filter: &PlanFilter,
    display: &Display,
) -> Result<String> {
    snapshot.check_filter(filter)?;
    let overview = || {
        let mut overview = snapshot.overview(display.all);
        overview.rows.retain(|row| filter.takes_row(row));
        overview.loose_plans.retain(|plan| filter.takes_plan(plan));
        if !filter.is_empty() {
            let (passing, whole) = (overview.rows.len(), overview.headline);
            overview.headline =
                format!("Rows that pass these filters: {passing}. In the whole workspace: {whole}");
        }
        overview
    };
    let plans = || Vec::from_iter(snapshot.plans().into_iter().filter(|it| filter.takes_plan(it)));
    match (display.output.format, what) {
        (Format::Json, None) => json(&overview().rows),
        (Format::Json, Some(Listing::Plans)) => json(&plans()),
        (Format::Text, None) => Ok(text::decisions(&overview())),
        (Format::Text, Some(Listing::Plans)) => {
            Ok(planning::text::plans(&plans(), filter.is_empty()))
        }
        _ if !filter.is_empty() => Err(AppError::new(
            ErrorCode::UnknownId,
            "Only rows and plans can be narrowed down.",
            "Use `offramp list` or `offramp list plans`.",
        )),
        (Format::Json, Some(Listing::Uses)) => json(&snapshot.report().uses),
        (Format::Json, Some(Listing::Findings)) => json(&snapshot.report().findings),
        (Format::Json, Some(Listing::Sources)) => json(&snapshot.sources()),
        (Format::Text, Some(Listing::Uses)) => Ok(text::uses(overview())),
        (Format::Text, Some(Listing::Findings)) => Ok(text::findings(snapshot)),
        (Format::Text, Some(Listing::Sources)) => Ok(text::sources(&snapshot.overview(false))),
    }
}
