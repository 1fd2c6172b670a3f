//! Shows a long job's progress on a terminal, and nothing anywhere else.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::ProgressBar;
use offramp_app::Progress;

const TICK: Duration = Duration::from_millis(150);

pub fn watch<T>(job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    std::thread::scope(|scope| {
        // Dropped when the job ends, which ends the loop below.
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                // A log on standard input has no known length.
                let percent = (progress.done() * 100).checked_div(progress.total());
                let share = percent.map(|percent| format!(": {}%", percent.min(100)));
                spinner.set_message(format!("Reading{}", share.unwrap_or_default()));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        job(progress)
    })
}
