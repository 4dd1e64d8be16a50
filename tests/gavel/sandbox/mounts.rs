//! File systems that are mounted beneath a folder which a sandbox may read.

use super::stage::{CONFINED, JUDGE, Stage, UNCONFINED};
use crate::support::{Outcome, cases};

for_each_user!(a_mount_beneath_a_readable_folder_is_read_only);

/// Makes mounts in `tool/`, in a namespace of its own. The mounts at `covered/gone` and
/// `covered/folder` are covered by a later one, where one path is missing and one is no mount.
const MOUNTING: &str = r#"set -e
    fresh() { mkdir -p "tool/$1"; mount -t tmpfs -o "mode=777$2" fresh "tool/$1"; echo ok > "tool/$1/file"; }
    fresh plain; fresh plain/nested; fresh 'with space'; fresh strict ,noexec,noatime
    fresh covered/gone; fresh covered/folder; fresh covered; mkdir tool/covered/folder
    mkdir -p tool/bound; echo ok > outside; : > tool/bound/file; mount --bind outside tool/bound/file
    exec "$@""#;
const FOLDERS: [&str; 6] = [
    "plain",
    "plain/nested",
    "with space",
    "strict",
    "covered",
    "bound",
];

fn a_mount_beneath_a_readable_folder_is_read_only(stage: &Stage) {
    let levels = stage.levels();
    if levels.len() < CONFINED.len() {
        return;
    }
    let tool = stage.path("tool");
    let language = format!(
        "[shell]\nextensions = ['shell']\ntool = 'sh'\nrun = ['{{tool}}', '{{build}}/{{main}}']\n\
         readable = ['{tool}']"
    );
    let solution = format!(
        "read -r folder; file=\"{tool}/$folder/file\"; cat \"$file\"\n\
         if echo more >> \"$file\"; then echo written; else echo refused; fi"
    );
    stage.problem("", &FOLDERS, "ok refused");
    stage
        .scene
        .file("config/gavel/languages.toml", language)
        .file("s.shell", solution);
    let wrapper = ["unshare", "--map-root-user", "--mount"];
    let wrapper = [&wrapper[..], &["sh", "-c", MOUNTING, "sh"]].concat();
    let judged = |level| {
        let mut gavel = stage.gavel_within(&wrapper, level, JUDGE);
        Outcome::of(gavel.arg("s.shell")).submissions().remove(0)
    };
    for level in levels {
        let submission = judged(level);
        assert_eq!(submission["score"], 6.0, "{level:?}: {submission:#}");
    }
    // Without a sandbox every write succeeds, so it was the sandbox that refused them.
    let unconfined = judged(UNCONFINED);
    let answers = Vec::from_iter(cases(&unconfined).iter().map(|case| &case["actual"]));
    assert_eq!(answers, ["ok\nwritten\n"; 6]);
}
