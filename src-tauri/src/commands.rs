//! The page's calls into the workspace. `ui/src/backend.ts` is their other side.

use std::sync::Arc;

use offramp_app::desk::{Done, Excerpt};
use offramp_app::view::*;
use offramp_app::{Evidence, ServerLink};
use tauri::ipc::InvokeError;

use crate::session::Session;

pub type Shared<'a> = tauri::State<'a, Arc<Session>>;

/// Fails with an `AppError`, or with the text of a panic.
pub type Reply<T> = Result<T, InvokeError>;

/// Keeps disk and parser work away from the thread that draws the window.
pub async fn in_background<T: Send + 'static>(
    session: Shared<'_>,
    work: impl FnOnce(&Session) -> offramp_app::Result<T> + Send + 'static,
) -> Reply<T> {
    let session = Arc::clone(&session);
    let politely = move || {
        // Drawing comes first where cores are few. Only on Linux is this a trait of one thread.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(None, 5);
        work(&session)
    };
    Ok(tauri::async_runtime::spawn_blocking(politely).await??)
}

/// Declares commands that only ask the workspace on show, which each knows by the name in bars.
macro_rules! on_workspace {
    (|$it:ident| $($name:ident($($parameter:ident: $kind:ty),*) -> $answer:ty = $body:expr;)*) => {$(
        #[tauri::command]
        pub async fn $name(session: Shared<'_>, $($parameter: $kind),*) -> Reply<$answer> {
            in_background(session, move |session| {
                let $it = session.shown()?;
                $body
            })
            .await
        }
    )*};
}

on_workspace! { |it|
    overview() -> Overview = it.overview();
    detail(id: String) -> RowDetail = it.detail(&id);
    excerpt(evidence: Evidence) -> Excerpt = it.excerpt(&evidence);
    assess(id: String) -> Assessment = it.assess(&id);
    what_if(id: String, form: WhatIfForm) -> WhatIfView = it.what_if(&id, &form);
    order_of_work() -> WorkOrder = it.agenda();
    statements() -> Vec<StatementView> = it.statements();
    state(form: StatementForm) -> Done = it.noting(|it| it.state(&form));
    confirm(key: String) -> Done = it.noting(|it| it.confirm(&key));
    withdraw(key: String) -> Done = it.noting(|it| it.withdraw(&key));

    plans() -> Vec<PlanView> = it.plans();
    plan(key: String) -> PlanView = it.plan(&key);
    plan_choices(ids: Vec<String>) -> PlanChoices = it.plan_choices(&ids);
    set_plan(form: PlanForm) -> Done = it.noting(|it| it.set_plan(&form));
    edit_plans(form: PlanForm) -> Done = it.noting(|it| it.edit_plans(&form));
    clear_plan(ids: Vec<String>) -> Done = it.noting(|it| it.clear_plan(&ids));
    settle(plan: String, covered: String, now: Option<String>) -> Done =
        it.noting(|it| it.settle(&plan, Some(&covered), now.as_deref()));
    timeline() -> Timeline = it.timeline();
    trend() -> Vec<Counts> = it.trend();

    history(plan: Option<String>) -> Vec<EventView> = it.history(plan.as_deref());
    undo(event: i64) -> String = it.undo(Some(event));
    changes() -> Changes = it.changes();
    mark_reviewed() -> String = it.mark_reviewed();

    preview_plan_file(source: String) -> PlanFilePreview = it.preview_plan_file(Some(&source));
    write_plan_file(source: String) -> String = it.write_plan_file(Some(&source));
    choose(source: String, side: Side, key: Option<String>) -> String =
        it.choose(Some(&source), side, key.as_deref());

    mark_exported(receipt: Receipt) -> () = it.mark_exported(&receipt);

    remove(source: String) -> String = it.remove(&source);
    link(name: String, server: String) -> String = it.link(&ServerLink { name, server });
    unlink(name: String) -> String = it.unlink(&name);
}
