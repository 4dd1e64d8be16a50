//! The list of submissions, and one of them with its source.

use super::{
    fields::Fields,
    frame::{self, Reply, Section},
    result::Outcome,
    visit::Visit,
    words,
};
use crate::{
    model::Verdict,
    report::terminal::spelled_out_lines,
    server::service::{self, Error, Filter, Page, ProblemSummary, SubmissionRow},
};
use askama::Template;
use axum::extract::Path;

const MOST_LINES_SHOWN: usize = 5000;
const VERDICTS: [Verdict; 8] = [
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
    Verdict::JudgeError,
];

#[derive(Template)]
#[template(path = "server/pages/templates/rows.html")]
pub struct Rows<'a> {
    pub rows: &'a [SubmissionRow],
    pub has_users: bool,
    pub has_problems: bool,
}

#[derive(Template)]
#[template(path = "server/pages/templates/submissions.html")]
struct List<'a> {
    visit: &'a Visit,
    page: Page<SubmissionRow>,
    problems: Vec<ProblemSummary>,
}

#[derive(Template)]
#[template(path = "server/pages/templates/submission.html")]
struct One<'a> {
    visit: &'a Visit,
    outcome: Outcome,
}

pub fn filter(fields: &Fields) -> service::Result<Filter> {
    let verdict = fields.word("verdict").map(|code| {
        let known = VERDICTS.into_iter().find(|it| it.code() == code);
        known.ok_or_else(|| Error::Invalid(format!("There is no verdict `{code}`.")))
    });
    Ok(Filter {
        user: fields.word("user"),
        problem: fields.word("problem"),
        verdict: verdict.transpose()?,
    })
}

pub async fn list(visit: Visit) -> Reply {
    let (filter, paging) = (filter(&visit.query)?, visit.paging()?);
    let asked =
        visit.ask(move |it, by| Ok((it.submissions(by, &filter, paging)?, it.problems(by)?)));
    let (page, problems) = asked.await?;
    let frame = visit.frame(Section::Submissions, "Submissions");
    frame.around(List {
        visit: &visit,
        page,
        problems,
    })
}

impl List<'_> {
    /// The filters in use, each with its value.
    fn filters(&self) -> Vec<(&'static str, String)> {
        let chosen = |name| Some((name, self.visit.query.word(name)?));
        let names = ["user", "problem", "verdict"];
        names.into_iter().filter_map(chosen).collect()
    }

    /// With the same filters. An empty `before` is the first page.
    fn url(&self, before: &str) -> String {
        let mut pairs = self.filters();
        pairs.extend((!before.is_empty()).then(|| ("before", before.to_owned())));
        let pairs = pairs.iter();
        let pairs = pairs.map(|(name, value)| format!("{name}={}", words::in_url(value)));
        format!("/submissions?{}", Vec::from_iter(pairs).join("&"))
    }

    fn older_url(&self) -> Option<String> {
        self.page.next.map(|before| self.url(&before.to_string()))
    }

    fn is_pending(&self) -> bool {
        let mut rows = self.page.items.iter();
        rows.any(|row| words::is_pending(&row.status))
    }

    fn rows(&self) -> Rows<'_> {
        Rows {
            rows: &self.page.items,
            has_users: self.visit.user.is_teacher(),
            has_problems: true,
        }
    }
}

pub async fn show(visit: Visit, Path(id): Path<i64>) -> Reply {
    let outcome = visit.ask(move |it, by| Outcome::of(it, by, id)).await?;
    let title = format!("Submission {id}");
    let frame = visit.frame(Section::Submissions, &title);
    frame.waiting(outcome.is_pending()).around(One {
        visit: &visit,
        outcome,
    })
}

pub async fn download(visit: Visit, Path(id): Path<i64>) -> Reply {
    let found = visit.ask(move |it, by| it.source(by, id)).await?;
    Ok(frame::download(&found.file_name, "text/plain", found.bytes))
}
