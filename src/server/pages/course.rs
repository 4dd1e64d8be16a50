//! The first page: the assignments, and the problems with one's progress.

use super::{
    frame::{Reply, Section},
    visit::Visit,
    words,
};
use crate::{
    model::Verdict,
    report::terminal::counted,
    server::service::{Assignment, GradeRow, ProblemReport, ProblemState, ProblemSummary},
};
use askama::Template;

#[derive(Template)]
#[template(path = "server/pages/templates/course.html")]
struct Course<'a> {
    visit: &'a Visit,
    /// A student's come with their grade.
    assignments: Vec<(Assignment, Option<GradeRow>)>,
    problems: Vec<ProblemSummary>,
    /// Only teachers get them.
    reports: Vec<ProblemReport>,
    has_folder: bool,
}

pub async fn show(visit: Visit) -> Reply {
    let asked = visit.ask(|service, user| {
        let mut assignments = Vec::new();
        for assignment in service.assignments(user)? {
            let grade = (!user.is_teacher()).then(|| service.own_grade(user, &assignment.name));
            // One assignment that cannot be graded must not take the whole course away.
            assignments.push((assignment, grade.and_then(Result::ok)));
        }
        let reports = user.is_teacher().then(|| service.problem_reports(user));
        let reports = reports.transpose()?.unwrap_or_default();
        let has_folder = service.has_problem_folder();
        Ok((assignments, service.problems(user)?, reports, has_folder))
    });
    let (assignments, problems, reports, has_folder) = asked.await?;
    visit.frame(Section::Course, "Course").around(Course {
        visit: &visit,
        assignments,
        problems,
        reports,
        has_folder,
    })
}

impl Course<'_> {
    fn is_assigned(&self, problem: &ProblemSummary) -> bool {
        let mut assigned = self.assignments.iter().flat_map(|(it, _)| &it.problems);
        assigned.any(|assigned| assigned.name == problem.name)
    }

    fn report_on(&self, problem: &ProblemSummary) -> Option<&ProblemReport> {
        self.reports.iter().find(|it| it.name == problem.name)
    }

    fn in_state(&self, state: ProblemState) -> Vec<&ProblemReport> {
        self.reports.iter().filter(|it| it.state == state).collect()
    }

    fn solved(&self) -> usize {
        let best = self.problems.iter().filter_map(|problem| problem.best);
        best.filter(|it| it.verdict == Verdict::Accepted).count()
    }
}
