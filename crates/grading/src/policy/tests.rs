use super::*;
use gavel_model::Diagnostic;
use gavel_model::{GradeStatus, GradedStudent};
use proptest::{prelude::*, test_runner::RngSeed};

const LATE: &str = "timezone = 'Europe/Berlin'\ndue = 2027-03-27T23:59:00\n\
    [late]\ngrace = '15m'\npercent_per_day = 10\nmax_days = 5\n";

const NOW: &str = "2028-06-01T00:00Z";

fn attempt(score: f64, time: &str) -> Attempt {
    Attempt {
        problem: 0,
        source: String::new(),
        submitted: time.parse().ok(),
        not_after: None,
        key: "d1".to_owned(),
        marked_late: None,
        outcome: AttemptOutcome::Scored {
            verdict: Verdict::WrongAnswer,
            score,
            max: 10.0,
        },
    }
}

/// A graded class of one problem that counts 100, and the student `007`.
fn class(policy: &str, attempts: Vec<Attempt>) -> Result<GradedClass, Diagnostic> {
    let assignment = Assignment::parse("a.toml", format!("problems = ['p']\n{policy}").into())
        .map_err(Diagnostic::new)?;
    let problem = ClassProblem {
        max: 100.0,
        ..ClassProblem::default()
    };
    let student = Student {
        id: "007".to_owned(),
        email: Some("ada@example.edu".to_owned()),
        ..Student::default()
    };
    let entry = StudentAttempts {
        student,
        attempts,
        ..StudentAttempts::default()
    };
    grade(&assignment, vec![problem], &[entry], NOW.parse().unwrap())
}

fn graded(policy: &str, attempts: Vec<Attempt>) -> GradedStudent {
    class(policy, attempts).unwrap().students.remove(0)
}

#[test]
fn days_follow_the_clock_into_summer_time_and_grace_moves_no_boundary() {
    for (time, days, points) in [
        ("2027-03-27T23:59:00+01", 0, 80.0),
        ("2027-03-28T00:14:00+01", 0, 80.0),
        ("2027-03-28T00:14:01+01", 1, 72.0),
        ("2027-03-28T23:59:00+02", 1, 72.0),
        ("2027-03-28T23:59:01+02", 2, 64.0),
        ("2027-04-01T23:59:00+02", 5, 40.0),
        ("2027-04-01T23:59:01+02", 6, 0.0),
        ("2028-03-27T23:59:00+02", 366, 0.0),
    ] {
        let student = graded(LATE, vec![attempt(8.0, time)]);
        assert_eq!(
            (student.late_days, student.final_score),
            (days, Some(points)),
            "{time}"
        );
    }
}

#[test]
fn the_day_on_which_summer_time_ends_has_25_hours() {
    let policy = LATE.replace("03-27", "10-30");
    let days = |time| graded(&policy, vec![attempt(8.0, time)]).late_days;
    assert_eq!(days("2027-10-31T23:59:00+01"), 1);
    assert_eq!(days("2027-10-31T23:59:01+01"), 2);
}

#[test]
fn overrides_extend_adjust_and_replace() {
    for (decision, points) in [
        ("[students.7]\ndue = 2027-03-29T12:00:00", 80.0),
        ("[students.'ADA@example.edu']\nadjust = 5", 69.0),
        ("[students.007]\nadjust = -500", 0.0),
        ("[students.007]\nscore = 12.5", 12.5),
    ] {
        let attempts = vec![attempt(8.0, "2027-03-29T10:00+02")];
        let student = graded(&format!("{LATE}{decision}"), attempts);
        assert_eq!(student.final_score, Some(points), "{decision}");
    }
}

#[test]
fn an_override_must_name_one_student_once() {
    let error = |policy| class(policy, Vec::new()).unwrap_err().to_string();
    assert!(error("[students.008]").starts_with("a.toml:2: no student has the id or email `008`"));
    assert!(
        error("[students.007]\n[students.'ada@example.edu']")
            .contains("names the same student as a.toml:2")
    );
}

#[test]
fn an_extension_cannot_shorten_the_time() {
    let check = |time: &str| {
        let text = format!("problems = ['p']\n{LATE}[students.7]\ndue = {time}");
        Assignment::parse("a.toml", text.into())
            .unwrap()
            .check_extensions()
    };
    assert_eq!(check("2027-03-27T23:59:00"), Ok(()));
    let error = check("2026-03-29T23:59:00").unwrap_err().to_string();
    assert!(
        error.starts_with("a.toml:8: the extension to 2026-03-29 23:59 is before"),
        "{error}"
    );
}

const ON_TIME: &str = "2027-03-27T12:00Z";
const IN_GRACE: &str = "2027-03-28T00:05+01";
const TWO_DAYS_LATE: &str = "2027-03-29T12:00Z";

#[test]
fn a_later_attempt_counts_if_it_is_on_time_or_earns_more() {
    let best = &*format!("attempt = 'best'\n{LATE}");
    let no_penalty = "due = 2027-03-27T23:59:00+01:00";
    for (policy, [first, second], counts, points) in [
        (LATE, [(9.0, ON_TIME), (2.0, ON_TIME)], 1, 20.0),
        (best, [(9.0, ON_TIME), (2.0, ON_TIME)], 0, 90.0),
        (LATE, [(10.0, ON_TIME), (2.0, IN_GRACE)], 0, 100.0),
        (LATE, [(2.0, ON_TIME), (10.0, IN_GRACE)], 1, 100.0),
        (LATE, [(9.0, ON_TIME), (10.0, TWO_DAYS_LATE)], 0, 90.0),
        (LATE, [(8.0, ON_TIME), (10.0, TWO_DAYS_LATE)], 0, 80.0),
        (LATE, [(7.0, ON_TIME), (10.0, TWO_DAYS_LATE)], 1, 80.0),
        (best, [(9.0, ON_TIME), (10.0, TWO_DAYS_LATE)], 0, 90.0),
        (LATE, [(9.0, IN_GRACE), (1.0, TWO_DAYS_LATE)], 0, 90.0),
        (no_penalty, [(9.0, ON_TIME), (1.0, TWO_DAYS_LATE)], 0, 90.0),
        ("", [(9.0, ON_TIME), (1.0, TWO_DAYS_LATE)], 1, 10.0),
    ] {
        let attempts = [first, second].map(|(score, time)| attempt(score, time));
        let student = graded(policy, attempts.into());
        assert_eq!(
            (student.work[0].attempt, student.final_score),
            (Some(counts), Some(points)),
            "{first:?} {second:?} {policy}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn an_attempt_after_the_deadline_never_lowers_a_grade(
        is_best: bool,
        late in prop::option::of((0..600, 0..=100, prop::option::of(0..4))),
        mut attempts in prop::collection::vec((-3000..6000_i64, 0..=30), 1..7),
    ) {
        let mut policy = format!(
            "due = 2027-03-27T12:00:00Z\nattempt = '{}'\n",
            if is_best { "best" } else { "latest" }
        );
        if let Some((grace, percent, days)) = late {
            policy += &format!("late.grace = '{grace}m'\nlate.percent_per_day = {percent}\n");
            policy.extend(days.map(|days| format!("late.max_days = {days}")));
        }
        attempts.sort_by_key(|(minutes, _)| *minutes);
        let due: Timestamp = ON_TIME.parse().unwrap();
        let (mut so_far, mut before) = (Vec::new(), 0.0);
        for (minutes, thirds) in attempts {
            let time = due + jiff::SignedDuration::from_mins(minutes);
            so_far.push(attempt(f64::from(thirds) / 3.0, &time.to_string()));
            let now = graded(&policy, so_far.clone()).final_score.unwrap();
            let alone = graded(&policy, so_far[so_far.len() - 1..].into()).final_score.unwrap();
            prop_assert!(now >= alone - 0.011);
            prop_assert!(minutes <= 0 || now >= before, "{before} became {now}");
            before = now;
        }
    }
}

#[test]
fn work_without_a_time_has_a_grade_only_where_the_time_cannot_matter() {
    let untimed = |score, marked_late| Attempt {
        marked_late,
        ..attempt(score, "")
    };
    let before = |time: &str| Attempt {
        not_after: time.parse().ok(),
        ..untimed(8.0, None)
    };
    let no_penalty = "due = 2027-03-27T23:59:00+01:00";
    let extended = &*format!("{LATE}[students.7]\ndue = 2030-01-01T00:00:00");
    for (policy, attempts, points) in [
        (LATE, vec![untimed(8.0, None)], None),
        (LATE, vec![untimed(8.0, Some(true))], None),
        (LATE, vec![untimed(8.0, Some(false))], Some(80.0)),
        (LATE, vec![untimed(0.0, Some(true))], Some(0.0)),
        (extended, vec![untimed(8.0, Some(true))], Some(80.0)),
        (LATE, vec![before(ON_TIME)], Some(80.0)),
        (
            LATE,
            vec![before(TWO_DAYS_LATE), attempt(9.0, TWO_DAYS_LATE)],
            None,
        ),
        (
            LATE,
            vec![before(TWO_DAYS_LATE), attempt(10.0, TWO_DAYS_LATE)],
            Some(80.0),
        ),
        (
            LATE,
            vec![untimed(9.0, Some(false)), untimed(8.0, Some(true))],
            Some(90.0),
        ),
        (
            LATE,
            vec![untimed(8.0, Some(false)), untimed(9.0, Some(true))],
            None,
        ),
        (no_penalty, vec![untimed(8.0, None)], Some(80.0)),
        (
            no_penalty,
            vec![attempt(8.0, ON_TIME), untimed(9.0, None)],
            Some(90.0),
        ),
        (
            no_penalty,
            vec![attempt(9.0, ON_TIME), untimed(8.0, None)],
            None,
        ),
    ] {
        let class = class(policy, attempts.clone()).unwrap();
        assert_eq!(class.students[0].final_score, points, "{attempts:?}");
        let asks = class
            .flags
            .iter()
            .any(|it| it.message.contains("Set `submitted"));
        assert_eq!(asks, points.is_none(), "{attempts:?}");
    }
}

#[test]
fn no_work_is_a_zero_only_after_the_students_own_deadline() {
    let extended = format!("{LATE}[students.7]\ndue = 2030-01-01T00:00:00");
    assert_eq!(graded(&extended, Vec::new()).final_score, None);
    assert_eq!(graded(LATE, Vec::new()).final_score, Some(0.0));
}

#[test]
fn a_score_set_by_the_teacher_has_no_penalty() {
    let policy = format!("{LATE}[students.7]\nscore = 80");
    assert_eq!(
        graded(&policy, vec![attempt(8.0, TWO_DAYS_LATE)]).penalty,
        0.0
    );
}

#[test]
fn a_fault_of_ours_empties_the_grade_unless_it_cannot_matter() {
    let failed = Attempt {
        outcome: AttemptOutcome::JudgeFailed("no sandbox".to_owned()),
        ..attempt(0.0, "")
    };
    let with = |policy, score| graded(policy, vec![failed.clone(), attempt(score, "")]);
    let held = with("attempt = 'best'\nstudents.007.adjust = 5", 9.0);
    assert_eq!(held.status, GradeStatus::Judged(Verdict::JudgeError));
    assert_eq!((held.score, held.final_score), (None, None));
    assert_eq!(with("attempt = 'best'", 10.0).final_score, Some(100.0));
    assert_eq!(with("", 9.0).final_score, Some(90.0));
}

#[test]
fn a_penalty_that_the_lms_does_not_bear_out_holds_the_grade() {
    let confirmed = &*format!("{LATE}[students.7]\ndue = 2027-03-27T23:59:00");
    for (policy, time, mark, said, points) in [
        (LATE, ON_TIME, true, Some("Check `due`"), Some(80.0)),
        (
            LATE,
            TWO_DAYS_LATE,
            false,
            Some("2 days late by its time"),
            None,
        ),
        (confirmed, TWO_DAYS_LATE, false, None, Some(64.0)),
    ] {
        let marked = Attempt {
            marked_late: Some(mark),
            ..attempt(8.0, time)
        };
        let class = class(policy, vec![marked]).unwrap();
        let message = class.flags.last().map(|it| &it.message);
        assert_eq!(message.is_some(), said.is_some());
        assert!(
            message
                .zip(said)
                .is_none_or(|(message, said)| message.contains(said))
        );
        assert_eq!(class.students[0].final_score, points);
    }
}

#[test]
fn feedback_pages_have_safe_and_distinct_names() {
    let mut taken = HashSet::new();
    let names = ["ada", "Ada", "../x", "__x", "李", "王"].map(|id| file_name(id, &mut taken));
    assert_eq!(names[0], "ada.html");
    assert_eq!(
        HashSet::<_>::from_iter(names.iter().map(|it| it.to_lowercase())).len(),
        6
    );
    assert!(
        names
            .iter()
            .all(|name| !name.contains('/') && !name.starts_with('.'))
    );
}

#[test]
fn a_half_rounds_up() {
    assert_eq!(
        [1.005, 2.0 / 3.0, -0.001].map(|it| rounded(it).to_string()),
        ["1.01", "0.67", "0"]
    );
}

/// With the component `Style`, of 20 points.
fn marked(mark: Option<f64>, attempts: Vec<Attempt>) -> GradedStudent {
    let file = format!("problems = ['p']\n{LATE}[[manual]]\nname = 'Style'\npoints = 20");
    let assignment = Assignment::parse("a.toml", file.into()).unwrap();
    let problem = ClassProblem {
        max: 80.0,
        ..ClassProblem::default()
    };
    let marks = vec![mark.map(|points| Mark {
        points,
        ..Mark::default()
    })];
    let entry = StudentAttempts {
        attempts,
        marks,
        free_days: 5,
        ..StudentAttempts::default()
    };
    let mut class = grade(&assignment, vec![problem], &[entry], NOW.parse().unwrap()).unwrap();
    assert_eq!(class.max, 100.0);
    class.students.remove(0)
}

#[test]
fn a_mark_counts_in_the_penalty_and_work_without_one_has_no_grade() {
    let late = || vec![attempt(10.0, "2027-03-29T12:00Z")];
    let graded = marked(Some(18.0), late());
    assert_eq!(
        (graded.score, graded.penalty, graded.final_score),
        (Some(98.0), 19.6, Some(78.4))
    );
    assert_eq!(graded.with_free_days, [Some(88.2), Some(98.0)]);
    let unmarked = marked(None, late());
    assert_eq!(
        (unmarked.automatic, unmarked.final_score),
        (Some(80.0), None)
    );
    assert_eq!(marked(Some(21.0), late()).final_score, None);
    assert_eq!(marked(None, Vec::new()).final_score, Some(0.0));
}

#[test]
fn a_late_attempt_does_not_count_where_it_would_cost_more_of_the_marks_than_it_gains() {
    let attempts = vec![
        attempt(8.9, "2027-03-27T12:00Z"),
        attempt(10.0, "2027-03-28T12:00Z"),
    ];
    let graded = marked(Some(20.0), attempts);
    assert_eq!(
        (graded.final_score, &graded.with_free_days[..]),
        (Some(91.2), &[Some(100.0)][..])
    );
}

#[test]
fn a_late_attempt_counts_where_the_mark_that_was_given_leaves_it_a_gain() {
    let attempts = vec![
        attempt(8.9, "2027-03-27T12:00Z"),
        attempt(10.0, "2027-03-28T12:00Z"),
    ];
    assert_eq!(marked(Some(2.0), attempts).final_score, Some(73.8));
}

#[test]
fn late_work_on_another_problem_lowers_no_grade_through_the_marks() {
    let file = format!("problems = ['p', 'q']\n{LATE}[[manual]]\nname = 'Essay'\npoints = 50");
    let assignment = Assignment::parse("a.toml", file.into()).unwrap();
    let grade_with = |points| {
        let problems = [40.0, 10.0].map(|max| ClassProblem {
            max,
            ..ClassProblem::default()
        });
        let entry = StudentAttempts {
            attempts: vec![
                attempt(10.0, "2027-03-27T12:00Z"),
                Attempt {
                    problem: 1,
                    ..attempt(10.0, "2027-03-29T12:00Z")
                },
            ],
            marks: vec![Some(Mark {
                points,
                ..Mark::default()
            })],
            ..StudentAttempts::default()
        };
        grade(&assignment, problems.into(), &[entry], NOW.parse().unwrap())
            .unwrap()
            .students[0]
            .final_score
    };
    assert_eq!([50.0, 10.0].map(grade_with), [Some(90.0), Some(56.0)]);
}
