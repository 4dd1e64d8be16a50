//! A broker, a server that uses it, and workers.

use crate::{
    server::harness::{Account, RIGHT, Server, eventually},
    support::Scene,
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::{
    fs::{self, File},
    net::Ipv4Addr,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicU8, Ordering},
    thread,
};

/// As `needs!`, with Python and the broker.
macro_rules! needs_a_broker {
    () => {
        needs!("python");
        if crate::workers::cluster::nats_server().is_none() {
            return crate::support::skip("nats-server is not installed");
        }
    };
}

pub fn nats_server() -> Option<PathBuf> {
    let found = which::which("nats-server").or_else(|_| which::which("/usr/sbin/nats-server"));
    found.ok()
}

/// It is killed when dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn start(command: &mut Command, log: PathBuf) -> Process {
        let file = File::create(&log).unwrap();
        let command = command
            .stdin(Stdio::null())
            .stdout(file.try_clone().unwrap());
        let child = command.stderr(file).spawn().unwrap();
        Process { child, log }
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn ending(&mut self) -> ExitStatus {
        eventually("it to end", || self.child.try_wait().unwrap())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str) {
        until(words, || self.log().contains(words));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if thread::panicking() {
            eprintln!("{}:\n{}", self.log.display(), self.log());
        }
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

pub struct Broker {
    process: Option<Process>,
    /// It holds `nats.conf` and `storage`.
    pub scene: Scene,
    pub host: Ipv4Addr,
    /// Once it has started.
    port: Option<u16>,
}

impl Broker {
    pub fn stopped() -> Broker {
        // With an address of its own, no other test takes its port while it is down.
        static COUNT: AtomicU8 = AtomicU8::new(1);
        let [.., high, low] = std::process::id().to_be_bytes();
        let host = match cfg!(target_os = "linux") {
            true => Ipv4Addr::new(127, high | 1, low, COUNT.fetch_add(1, Ordering::Relaxed)),
            false => Ipv4Addr::LOCALHOST,
        };
        let scene = Scene::new();
        scene.file("nats.conf", "");
        Broker {
            process: None,
            scene,
            host,
            port: None,
        }
    }

    pub fn with(config: &str) -> Broker {
        let mut broker = Broker::stopped();
        broker.scene.file("nats.conf", config);
        broker.restart();
        broker
    }

    /// With SIGKILL, if it is running.
    pub fn restart(&mut self) {
        self.kill();
        let port = self.port.map_or("-1".to_owned(), |port| port.to_string());
        let mut command = Command::new(nats_server().unwrap());
        command.args(["-js", "-sd", "storage", "-c", "nats.conf", "-p", &port]);
        command.args(["-a", &self.host.to_string()]);
        let log = self.scene.path("nats.log");
        let process = Process::start(command.current_dir(self.scene.path("")), log);
        process.wait_for("Server is ready");
        let log = process.log();
        let line = log.lines().find(|it| it.contains("client connections on"));
        self.port = line.and_then(|line| line.rsplit(':').next()?.parse().ok());
        self.process = Some(process);
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn address(&self) -> String {
        format!("{}:{}", self.host, self.port.unwrap())
    }

    pub fn flag(&self) -> String {
        format!("--queue=nats://{}", self.address())
    }

    /// For a test that looks into the broker, or meddles with it.
    pub fn visit<T>(&self, work: impl AsyncFnOnce(async_nats::jetstream::Context) -> T) -> T {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let client = async_nats::connect(self.address()).await.unwrap();
            work(async_nats::jetstream::new(client)).await
        })
    }
}

pub struct Cluster {
    pub server: Server,
    pub teacher: Account,
    /// How its workers reach the broker.
    pub access: Vec<String>,
}

impl Cluster {
    pub fn start(broker: &Broker, flags: &[&str]) -> Cluster {
        let mut cluster = Cluster::stopped(&[&broker.flag()], flags);
        cluster.server.restart();
        cluster
    }

    pub fn stopped(access: &[&str], flags: &[&str]) -> Cluster {
        let server = Server::stopped(&[access, flags, &["--submit-rate=1000"]].concat());
        Cluster {
            teacher: server.add_user("tom", "teacher"),
            server,
            access: access.iter().map(|flag| flag.to_string()).collect(),
        }
    }

    /// In a folder that has no problems.
    pub fn worker_command(&self, name: &str, flags: &[&str]) -> Command {
        let scene = &self.server.scene;
        let mut command = scene.command(&["worker", "--name", name]);
        command.args(&self.access).args(flags);
        // One that is killed leaves its temporary folder behind.
        command.env("TMPDIR", scene.path("tmp"));
        command.current_dir(scene.path("tmp"));
        command
    }

    pub fn launch(&self, name: &str, mut command: Command) -> Process {
        Process::start(&mut command, self.server.scene.path(&format!("{name}.log")))
    }

    pub fn worker(&self, name: &str, flags: &[&str]) -> Process {
        self.launch(name, self.worker_command(name, flags))
    }

    /// One that can run a `Gate`'s solution.
    pub fn unconfined_worker(&self, name: &str, slots: usize) -> Process {
        let slots = format!("--jobs={slots}");
        self.worker(name, &["--sandbox=none", "--no-cache", &slots])
    }

    pub fn get(&self, path: &str) -> Value {
        let api = self.server.api(Some(&self.teacher));
        api.get(&format!("/api/v1/{path}")).expect(200)
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let api = self.server.api(Some(&self.teacher));
        let reply = api.post(&format!("/api/v1/{path}"), body);
        assert!((200..300).contains(&reply.status), "{}", reply.text);
        reply.json
    }

    pub fn submit(&self, source: &str) -> i64 {
        self.server.submit(&self.teacher, source)
    }

    pub fn submit_in(&self, language: &str, problem: &str, source: &str) -> i64 {
        let body = json!({ "problem": problem, "language": language, "source": source });
        self.post("submissions", body)["id"].as_i64().unwrap()
    }

    /// Waits for it.
    pub fn verdict(&self, id: i64) -> Value {
        self.server.result(&self.teacher, id)["verdict"].take()
    }

    /// The newest first.
    pub fn judgings(&self, id: i64) -> Vec<Value> {
        let items = self.get(&format!("submissions/{id}/judgings"))["items"].take();
        serde_json::from_value(items).unwrap()
    }

    /// Waits for it.
    pub fn judging(&self, id: i64) -> Value {
        self.verdict(id);
        self.judgings(id).remove(0)
    }

    #[track_caller]
    pub fn wait_for_reason(&self, id: i64, words: &str) {
        until(words, || {
            let submission = self.get(&format!("submissions/{id}"));
            assert_eq!(submission["status"], "queued");
            submission["reason"].to_string().contains(words)
        });
    }

    pub fn wait_for_workers(&self, names: &[&str]) {
        until("the workers", || {
            let workers = self.get("queue")["workers"].take();
            let workers = workers.as_array().unwrap().iter();
            workers.map(|it| &it["name"]).eq(names)
        });
    }

    pub fn gate(&self, name: &str) -> Gate {
        let folder = self.server.scene.path(&format!("gates/{name}"));
        fs::create_dir_all(&folder).unwrap();
        Gate(folder)
    }
}

/// Holds a right solution in the first case of `sum`, for as long as a test likes.
pub struct Gate(PathBuf);

impl Gate {
    pub fn solution(&self) -> String {
        let folder: &Path = &self.0;
        format!(
            "import os, time\n{RIGHT}if (a, b) == (1, 2):\n    os.chdir({folder:?})\n    \
             open('starts', 'a').write('.')\n    \
             while os.path.exists('starts') and not os.path.exists('open'): time.sleep(0.02)\n"
        )
    }

    pub fn starts(&self) -> usize {
        fs::read(self.0.join("starts")).map_or(0, |marks| marks.len())
    }

    #[track_caller]
    pub fn wait_for_starts(&self, count: usize) {
        until("the solution to start", || self.starts() >= count);
    }

    pub fn open(&self) {
        fs::write(self.0.join("open"), "").unwrap();
    }
}

/// A result without what is measured, or differs by where it was judged.
pub fn essence(result: &Value) -> Value {
    let mut result = result.clone();
    let cases = result["cases"].as_array_mut().unwrap();
    for case in cases.iter_mut().filter_map(Value::as_object_mut) {
        let measured = ["cpu_ms", "wall_ms", "memory_kib", "reference_cpu_ms"];
        case.retain(|key, _| !measured.contains(&&**key) && key != "cached" && key != "warm");
    }
    result["id"].take();
    result
}

/// What `gavel judge` makes of the source on this machine.
pub fn judged_locally(scene: &Scene, problem: &str, sources: &[&str]) -> Vec<Value> {
    let mut words = vec!["judge".to_owned(), "--json".to_owned(), problem.to_owned()];
    for (number, source) in sources.iter().enumerate() {
        words.push(format!("local/{number}/solution.py"));
        scene.file(&words[words.len() - 1], source);
    }
    let outcome = scene.run(&Vec::from_iter(words.iter().map(String::as_str)));
    outcome.submissions().iter().map(essence).collect()
}
