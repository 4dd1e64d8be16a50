//! Rejudges, and the queue with its workers.

use crate::report::terminal::counted;
use crate::server::{
    pages::{
        frame::{Reply, Section, go_to},
        submissions,
        visit::{Visit, number},
        words,
    },
    service::{Page, QueueState, Rejudge, RejudgeDetail, Selection},
};
use askama::Template;
use axum::extract::Path;

#[derive(Template)]
#[template(path = "server/pages/templates/teach/rejudges.html")]
struct Rejudges {
    page: Page<Rejudge>,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/rejudge.html")]
struct Changes {
    detail: RejudgeDetail,
}

#[derive(Template)]
#[template(path = "server/pages/templates/teach/queue.html")]
struct Queue {
    state: QueueState,
}

pub async fn rejudges(visit: Visit) -> Reply {
    let paging = visit.paging()?;
    let page = visit.ask(move |it, by| it.rejudges(by, paging)).await?;
    (visit.frame(Section::Rejudges, "Rejudges")).around(Rejudges { page })
}

pub async fn rejudge(visit: Visit) -> Reply {
    let filter = submissions::filter(&visit.form)?;
    let selection = Selection {
        submission: number(&visit.form, "submission")?,
        assignment: visit.form.word("assignment"),
        problem: filter.problem,
        user: filter.user,
        verdict: filter.verdict,
    };
    let id = visit.ask(|it, by| it.rejudge(by, selection)).await?;
    go_to(&format!("/teach/rejudges/{id}"))
}

pub async fn changes(visit: Visit, Path(id): Path<i64>) -> Reply {
    let detail = visit.ask(move |it, by| it.rejudge_changes(by, id)).await?;
    let title = format!("Rejudge {id}");
    let is_pending = detail.rejudge.done < detail.rejudge.total;
    let frame = visit.frame(Section::Rejudges, &title).waiting(is_pending);
    frame.around(Changes { detail })
}

pub async fn queue(visit: Visit) -> Reply {
    let state = visit.ask(|it, by| it.queue(by)).await?;
    visit.frame(Section::Queue, "Queue").around(Queue { state })
}

impl Queue {
    fn slots(&self) -> usize {
        self.state.workers.iter().map(|worker| worker.slots).sum()
    }
}
