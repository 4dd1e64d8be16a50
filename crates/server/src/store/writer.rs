//! The one thread that writes. What arrives while it waits for the disk shares the next commit.

use crate::error::{Error, Result};
use rusqlite::{Connection, TransactionBehavior};
use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

const MAX_BATCH_SIZE: usize = 256;

type WriteFn = Box<dyn FnOnce(&Connection) -> Result<()> + Send>;

struct QueuedWrite {
    work: WriteFn,
    committed: Sender<Result<()>>,
}

pub struct Writer {
    changes: Option<Sender<QueuedWrite>>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn start(db: Connection) -> io::Result<Writer> {
        let (changes, arrivals) = mpsc::channel();
        let thread = thread::Builder::new().name("database".to_owned());
        Ok(Writer {
            changes: Some(changes),
            thread: Some(thread.spawn(move || serve(db, arrivals))?),
        })
    }

    pub fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((give, value), (committed, outcome)) = (mpsc::channel(), mpsc::channel());
        let work = Box::new(move |db: &Connection| give.send(work(db)?).map_err(Error::internal));
        if let Some(changes) = &self.changes {
            let sent = changes.send(QueuedWrite { work, committed });
            sent.map_err(Error::internal)?;
        }
        outcome.recv().map_err(Error::internal)??;
        value.recv().map_err(Error::internal)
    }
}

/// Waits for the connection to close, which moves the log into the database's own file.
impl Drop for Writer {
    fn drop(&mut self) {
        self.changes = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(mut db: Connection, arrivals: Receiver<QueuedWrite>) {
    while let Ok(first) = arrivals.recv() {
        let batch = [first].into_iter().chain(arrivals.try_iter());
        let batch = batch.take(MAX_BATCH_SIZE).map(|it| (it.work, it.committed));
        let (works, waiters): (Vec<_>, Vec<_>) = batch.unzip();
        let outcomes = commit(&mut db, works).unwrap_or_else(|all| vec![Err(all); waiters.len()]);
        for (waiter, outcome) in waiters.into_iter().zip(outcomes) {
            let _ = waiter.send(outcome);
        }
    }
}

fn commit(db: &mut Connection, works: Vec<WriteFn>) -> Result<Vec<Result<()>>> {
    let mut batch = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut outcomes = Vec::new();
    for work in works {
        let change = batch.savepoint()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&change)));
        let outcome = outcome.unwrap_or(Err(Error::Internal));
        // On a full disk SQLite may undo the whole transaction, with the changes before this one.
        if change.is_autocommit() {
            return Err(outcome.err().unwrap_or(Error::Internal));
        }
        match outcome {
            Ok(()) => change.commit()?,
            Err(_) => change.finish()?,
        }
        outcomes.push(outcome);
    }
    batch.commit()?;
    Ok(outcomes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn insert(value: &'static str, then: Result<()>) -> WriteFn {
        Box::new(move |db| {
            db.execute(&format!("INSERT INTO t VALUES ({value})"), [])?;
            then
        })
    }

    fn table() -> Connection {
        let db = Connection::open_in_memory().unwrap();
        let setup = "CREATE TABLE t (x); PRAGMA max_page_count = 8";
        db.execute_batch(setup).unwrap();
        db
    }

    fn contents(db: &Connection) -> Option<String> {
        let all = "SELECT group_concat(x) FROM t";
        db.query_row(all, [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn a_refused_change_is_undone_and_its_neighbours_stand() {
        let mut db = table();
        let refusal = Err(Error::Conflict(String::new()));
        let works = vec![
            insert("1", Ok(())),
            insert("2", refusal),
            insert("3", Ok(())),
        ];
        let outcomes = commit(&mut db, works).unwrap();
        let stood: Vec<_> = outcomes.iter().map(Result::is_ok).collect();
        assert_eq!(stood, [true, false, true]);
        assert_eq!(contents(&db).unwrap(), "1,3");
    }

    #[test]
    fn nothing_that_a_full_disk_undid_is_acknowledged() {
        let mut db = table();
        let values = ["1", "zeroblob(1000000)", "3"];
        let outcome = commit(&mut db, values.map(|it| insert(it, Ok(()))).into());
        assert!(matches!(outcome, Err(Error::DiskFull)));
        assert_eq!(contents(&db), None);
        assert!(commit(&mut db, vec![insert("4", Ok(()))]).unwrap()[0].is_ok());
    }
}
