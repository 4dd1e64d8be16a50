use super::*;
use crate::dispatch::{JobStatus, Worker};

#[test]
fn in_a_long_queue_the_samples_go_first_and_never_count() {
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
    let ids = Vec::from_iter(students.iter().map(hand_in));
    let by = || JudgedBy {
        worker: "fake".to_owned(),
        toolchain: None,
        attempts: 1,
    };
    let finish_next = |time, source: &str| {
        let mut lease = dispatch.try_take(&python).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(time));
        lease.job.source = source.into();
        // A worker may report twice.
        for _ in 0..2 {
            dispatch
                .finish(
                    lease.job.job_id,
                    by(),
                    fake_result(&lease.job, &lease.entry.problem),
                )
                .unwrap();
        }
        lease.job.task
    };
    // These show how long a whole judging takes.
    for _ in 0..3 {
        assert!(matches!(finish_next(400, WRONG), JobKind::Judge { .. }));
    }
    let id = hand_in(&course.ada);
    assert!(matches!(finish_next(0, RIGHT), JobKind::Samples));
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
                // Nothing is known yet of how long the rest takes.
                ahead: 0,
                ..
            }
        ),
        "{status:?}"
    );
    assert_eq!(dispatch.overview().queued, ids.len() - 3 + 1);
    course.judge_all();
    assert_eq!(course.grade("week"), Some(1.0));
}
