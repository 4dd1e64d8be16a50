//! `judge --watch`: one round of judging for each save.

use super::{CliError, ExitStatus, setup};
use gavel_engine::judge::{Judge, SubmissionSpec};
use gavel_language::Languages;
use gavel_model::{Problem, Report, Verdict};
use gavel_report::terminal::{self, FAINT, paint};
use gavel_sandbox::Cancel;
use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{self, EventKind, RecommendedWatcher, RecursiveMode},
};
use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::Ordering},
    time::Duration,
};

/// An editor's save is several steps, which this must outlast.
const SETTLING: Duration = Duration::from_millis(100);
/// With the languages' own. Other files in a folder, such as a report of ours, start no round.
const EXTENSIONS: [&str; 9] = ["toml", "in", "out", "ans", "h", "hpp", "hh", "md", "ipynb"];

pub struct Watch {
    state: Arc<Mutex<State>>,
    last_failure: Option<String>,
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

#[derive(Default)]
struct State {
    is_outdated: bool,
    running: Cancel,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files and folders whose changes count, by their real paths.
struct Watched {
    paths: Vec<PathBuf>,
    extensions: Vec<String>,
}

impl Watched {
    fn new(given: &[PathBuf], languages: &Languages) -> Result<Watched, CliError> {
        let mut paths = Vec::new();
        for path in given {
            let unreadable = |error| CliError::refused(format!("{}: {error}", path.display()));
            paths.push(path.canonicalize().map_err(unreadable)?);
            // An editor may write through a link, or put a file in its place.
            let full = std::path::absolute(path).map_err(unreadable)?;
            let folder = full.parent().and_then(|folder| folder.canonicalize().ok());
            paths.extend(folder.zip(full.file_name()).map(|(at, name)| at.join(name)));
        }
        paths.dedup();
        let own = languages.all().iter().flat_map(|it| it.extensions.clone());
        let extensions = own.chain(EXTENSIONS.map(String::from)).collect();
        Ok(Watched { paths, extensions })
    }

    fn includes(&self, changed: &Path) -> bool {
        let name = changed.file_name().unwrap_or_default().to_string_lossy();
        let extension = changed.extension().unwrap_or_default();
        let is_known = |known: &String| extension.eq_ignore_ascii_case(known);
        let is_source = !name.starts_with(['.', '#']) && self.extensions.iter().any(is_known);
        let mut paths = self.paths.iter();
        paths.any(|path| changed == path || is_source && changed.starts_with(path))
    }
}

impl Watch {
    pub fn start(paths: &[PathBuf], languages: &Languages) -> Result<Watch, CliError> {
        let watched = Watched::new(paths, languages)?;
        let (paths, state) = (watched.paths.clone(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        let on_change = move |events: DebounceEventResult| {
            let is_save = |event: &notify::Event| {
                !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|path| watched.includes(path))
            };
            if events
                .iter()
                .flatten()
                .any(|it| is_save(it) || it.need_rescan())
            {
                let mut state = lock(&shared);
                state.is_outdated = true;
                state.running.flag().store(true, Ordering::Relaxed);
            }
        };
        let cannot = |error| CliError::failed(format!("the files cannot be watched: {error}"));
        let mut debouncer = new_debouncer(SETTLING, None, on_change).map_err(cannot)?;
        // A file is watched through its folder, since many editors replace it. Folders come last,
        // since of two watches on one the later counts.
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        for holder in files.iter().filter_map(|file| file.parent()) {
            debouncer
                .watch(holder, RecursiveMode::NonRecursive)
                .map_err(cannot)?;
        }
        for folder in folders {
            debouncer
                .watch(folder, RecursiveMode::Recursive)
                .map_err(cannot)?;
        }
        Ok(Watch {
            state,
            last_failure: None,
            _debouncer: debouncer,
        })
    }

    /// Ends only by a signal, or if the first round shows that the command is wrong.
    pub fn repeat(
        mut self,
        mut round: impl FnMut(&mut Watch) -> Result<ExitStatus, CliError>,
    ) -> Result<ExitStatus, CliError> {
        let mut is_first = true;
        while !setup::is_interrupted() {
            match round(&mut self) {
                _ if setup::is_interrupted() => break,
                _ if self.is_outdated() => {}
                Err(stop) if is_first => return Err(stop),
                Err(stop) => terminal::error(stop.message.trim_end()),
                Ok(_) => {}
            }
            is_first = false;
            if !self.is_outdated() {
                say("\nWatching for the next save. Ctrl-C ends it.");
            }
            while !self.is_outdated() && !setup::is_interrupted() {
                std::thread::sleep(SETTLING / 4);
            }
            if std::mem::take(&mut lock(&self.state).is_outdated) {
                say(&format!("\n{:─<80}", "── Saved; judging again "));
            }
        }
        Ok(ExitStatus::AsExpected)
    }

    fn is_outdated(&self) -> bool {
        lock(&self.state).is_outdated
    }

    /// From now on a save ends the work that `cancel` belongs to.
    pub fn abandon_on_save(&self, cancel: &Cancel) {
        let mut state = lock(&self.state);
        cancel.flag().fetch_or(state.is_outdated, Ordering::Relaxed);
        state.running = cancel.clone();
    }

    /// Runs the case that failed last ahead of the rest, and says at once how it went.
    pub fn retry(&self, judge: &Judge, problem: &Problem, specs: &[SubmissionSpec]) {
        let (Some(id), [_]) = (&self.last_failure, specs) else {
            return;
        };
        let mut one_case = problem.clone();
        one_case.keep_cases(|_, case| case.id == *id);
        // Whatever goes wrong here, the full run will report.
        if let Ok(report) = judge.judge(&one_case, specs, &|_| {})
            && let [result] = &report.submissions[..]
            && result.cases.iter().any(|case| case.cost.is_some())
        {
            let outcome = match result.verdict {
                Verdict::Accepted => "now passes".to_owned(),
                verdict => format!("still fails ({verdict})"),
            };
            let text = format!("The last failure, {id}, {outcome}.");
            say(&terminal::wrap(&text, 0).join("\n"));
        }
    }

    /// A save that does not compile leaves the last failure as it was.
    pub fn remember(&mut self, report: &Report) {
        if let [result] = &report.submissions[..]
            && result.cases.iter().any(|case| case.cost.is_some())
        {
            self.last_failure = result.smallest_failure().map(|case| case.id.clone());
        }
    }
}

fn say(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", paint(FAINT, text));
}
