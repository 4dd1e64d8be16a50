//! Each limit gives its verdict, and leaves honest programs alone.

use super::stage::Stage;

for_each_user!(
    spinning_or_sleeping_is_tle,
    too_much_memory_in_any_form_is_mle,
    honest_programs_pass,
    a_flood_of_output_or_files_is_ole,
    too_many_tasks_or_a_plain_failure_is_re,
    the_sandbox_outlives_what_is_aimed_at_it,
);

/// So long that it never decides a verdict.
const AMPLE_TIME: &str = "time = '20s'";

fn assert_folder_gets(stage: &Stage, folder: &str, limits: &str, verdict: &str) {
    needs!("c");
    stage.problem(limits, &[""], "");
    stage.assert_all_get(verdict, &stage.fixtures(folder));
}

fn spinning_or_sleeping_is_tle(stage: &Stage) {
    assert_folder_gets(stage, "time", "time = '200ms'", "TLE");
}

fn too_much_memory_in_any_form_is_mle(stage: &Stage) {
    assert_folder_gets(
        stage,
        "large",
        &format!("{AMPLE_TIME}\nmemory = '32 MiB'"),
        "MLE",
    );
}

#[test]
#[ignore = "takes long"]
fn too_much_memory_in_any_language_is_mle() {
    assert_folder_gets(
        &Stage::of_this_user(),
        "memory",
        &format!("{AMPLE_TIME}\nmemory = '32 MiB'"),
        "MLE",
    );
}

fn honest_programs_pass(stage: &Stage) {
    // The second case finds what the first left behind, and has an input that nobody reads.
    stage.problem(AMPLE_TIME, &[String::new(), "x".repeat(1 << 20)], "ok");
    stage.assert_all_get("AC", &stage.fixtures("honest"));
}

fn a_flood_of_output_or_files_is_ole(stage: &Stage) {
    assert_folder_gets(stage, "flood", AMPLE_TIME, "OLE");
}

fn too_many_tasks_or_a_plain_failure_is_re(stage: &Stage) {
    assert_folder_gets(stage, "failing", AMPLE_TIME, "RE");
}

fn the_sandbox_outlives_what_is_aimed_at_it(stage: &Stage) {
    assert_folder_gets(stage, "harmless", AMPLE_TIME, "AC");
}
