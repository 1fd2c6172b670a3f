//! The views of a workspace as it is now.

use crate::view::{Overview, PlanChoices, PlanView, RowDetail, Timeline};
use crate::{Result, Workspace};

impl Workspace {
    /// With every row. Those that are otherwise only counted do not need a decision.
    pub fn overview(&self) -> Result<Overview> {
        let (workspace, snapshot) = (self.path.display().to_string(), self.snapshot()?);
        let set_aside = snapshot.set_aside();
        Ok(Overview {
            workspace,
            is_example: self.is_example,
            set_aside,
            ..snapshot.overview(true)
        })
    }

    pub fn detail(&self, id: &str) -> Result<RowDetail> {
        self.snapshot()?.detail(id)
    }

    /// For a list, which has no use for a checklist until something on it is ticked.
    pub fn plans(&self) -> Result<Vec<PlanView>> {
        let snapshot = self.snapshot()?;
        let plans = snapshot.plans_by_date().into_iter().map(|plan| {
            match snapshot.plans[plan].decision.ticked.is_empty() {
                true => snapshot.plan_in_brief(plan),
                false => snapshot.plan_view(plan),
            }
        });
        Ok(plans.collect())
    }

    /// Takes a plan's key, or an id that it covers.
    pub fn plan(&self, key: &str) -> Result<PlanView> {
        let snapshot = self.snapshot()?;
        Ok(snapshot.plan_view(snapshot.plan_called(key)?))
    }

    pub fn plan_choices(&self, ids: &[String]) -> Result<PlanChoices> {
        self.snapshot()?.plan_choices(ids)
    }

    pub fn timeline(&self) -> Result<Timeline> {
        Ok(self.snapshot()?.timeline())
    }
}
