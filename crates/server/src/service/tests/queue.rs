use super::*;
use crate::dispatch::{JobStatus, Preempted, Worker};
use std::time::Duration;

#[test]
fn in_a_long_queue_a_long_judging_is_preempted_once_and_shows_its_samples() {
    let course = Course::new();
    course.assign("week", "").unwrap();
    let (dispatch, python) = (&course.service.dispatch, ["python".to_owned()]);
    dispatch.set_local_worker(Worker::new(
        "fake",
        "fake",
        1,
        [(python[0].clone(), String::new())].into(),
    ));
    let hand_in = |user: &User| {
        let new = NewSubmission {
            problem: "sum".to_owned(),
            language: python[0].clone(),
            source: WRONG.into(),
            file_name: None,
            purpose: Purpose::Assignment("week".to_owned()),
        };
        course.service.submit(user, new, false).unwrap()
    };
    let students =
        Vec::from_iter((0..12).map(|number| course.add(&format!("s{number}"), Role::Student)));
    let id = hand_in(&course.ada);
    students.iter().for_each(|it| _ = hand_in(it));
    let by = || JudgedBy {
        worker: "fake".to_owned(),
        toolchain: None,
        attempts: 1,
    };
    let may_be_preempted = |task| {
        matches!(
            task,
            &JobKind::Judge {
                usual_time: Some(_),
                ..
            }
        )
    };
    let first = dispatch.try_take(&python).unwrap().job;
    assert!(may_be_preempted(&first.task));
    let preempted = JobResult::Preempted(Preempted {
        samples: Some(Verdict::Accepted),
        rest: Duration::from_secs(60),
    });
    // A worker may report twice.
    for _ in 0..2 {
        dispatch
            .finish(first.job_id, by(), preempted.clone())
            .unwrap();
    }
    let status = course
        .service
        .submission(&course.ada, id)
        .unwrap()
        .row
        .status;
    assert!(
        matches!(
            status,
            JobStatus::Queued {
                samples: Some(Verdict::Accepted),
                ahead: 12,
                ..
            }
        ),
        "{status:?}"
    );
    assert_eq!(dispatch.overview().queued, 13);

    let taken = Vec::from_iter(std::iter::from_fn(|| dispatch.try_take(&python)));
    let last = taken.last().unwrap();
    assert_eq!(
        (taken.len(), last.job.job_id, last.attempts),
        (13, first.job_id, 0)
    );
    assert!(!may_be_preempted(&last.job.task));
    let result = fake_result(&last.job, &last.entry.problem);
    dispatch.finish(first.job_id, by(), result).unwrap();
    assert_eq!(course.grade("week"), Some(1.0));
}
