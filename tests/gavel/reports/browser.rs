//! Loads a page in headless Chromium, to ask it questions or to print it.

use crate::support::{Scene, skip};
use serde_json::Value;
use std::process::Command;

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",
];

/// `None`, with the test skipped, where there is none.
fn chromium(scene: &Scene) -> Option<Command> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let Some(browser) = names.iter().find_map(|name| which::which(name).ok()) else {
        skip("there is no chromium on the PATH");
        return None;
    };
    let mut command = Command::new(browser);
    let as_root = rustix::process::geteuid().is_root();
    command.args(FLAGS).args(as_root.then_some("--no-sandbox"));
    let profile = scene.path("profile");
    command.arg(format!("--user-data-dir={}", profile.display()));
    Some(command)
}

/// The text on paper when the file `page` is printed, without any white space, since a line may
/// break anywhere. `None`, with the test skipped, where a tool is missing.
pub fn print(scene: &Scene, page: &str) -> Option<String> {
    let Ok(pdftotext) = which::which("pdftotext") else {
        skip("there is no pdftotext on the PATH; it is in poppler-utils");
        return None;
    };
    let (mut command, pdf) = (chromium(scene)?, scene.path(&format!("{page}.pdf")));
    command.arg(format!("--print-to-pdf={}", pdf.display()));
    command.arg("--no-pdf-header-footer").arg(scene.path(page));
    let printed = command.output().unwrap();
    assert!(pdf.is_file(), "{printed:?}");
    let text = Command::new(pdftotext)
        .arg("-raw")
        .arg(pdf)
        .arg("-")
        .output();
    let text = String::from_utf8(text.unwrap().stdout).unwrap();
    Some(text.split_whitespace().collect())
}

/// What the JavaScript expression `question` makes of `page.html`, with all its sections open, on a
/// light desktop and on a dark phone. It sees `page`, `texts(selector)` and `all(selector)`.
/// `None`, with the test skipped, where there is no browser.
pub fn ask(scene: &Scene, question: &str) -> Option<[Value; 2]> {
    let mut command = chromium(scene)?;
    // The page allows no script, so the one that asks lives in a frame around it.
    let frames = format!(
        "<iframe src='page.html' style='width: 1200px; color-scheme: light'></iframe>
        <iframe src='page.html' style='width: 360px; color-scheme: dark'></iframe>
        <script>onload = () => {{
          const answers = [...document.querySelectorAll('iframe')].map(frame => {{
            const page = frame.contentDocument;
            const all = selector => [...page.querySelectorAll(selector)];
            const texts = selector => all(selector).map(element => element.textContent);
            all('details').forEach(section => section.open = true);
            return {question};
          }});
          document.body.textContent = JSON.stringify(answers)
            .replace(/[<>&\\u00a0]/g, c => '\\\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
        }}</script>"
    );
    scene.file("frames.html", frames);
    command.arg("--dump-dom");
    let output = command.arg(scene.path("frames.html")).output().unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let body = dom
        .split("<body>")
        .nth(1)
        .and_then(|rest| rest.split("</body>").next());
    let answers = serde_json::from_str(body.unwrap_or_default());
    let complaints = String::from_utf8_lossy(&output.stderr);
    Some(answers.unwrap_or_else(|_| panic!("no answer:\n{dom}\n{complaints}")))
}
