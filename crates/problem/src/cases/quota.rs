use crate::reader::TomlItem;
use std::cell::Cell;

/// How much of something a whole problem may have.
pub struct Quota {
    total: u64,
    unit: &'static str,
    spent: Cell<u64>,
}

impl Quota {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let spent = Cell::new(0);
        Quota { total, unit, spent }
    }

    /// `None` once it has run out. Only the item that ran it out is reported.
    pub fn spend(&self, amount: u64, item: TomlItem) -> Option<()> {
        let Quota { total, unit, spent } = self;
        let before = spent.replace(spent.get().saturating_add(amount));
        if before <= *total && spent.get() > *total {
            item.fault(format!(
                "this takes the problem past its limit of {total} {unit}"
            ));
        }
        (spent.get() <= *total).then_some(())
    }
}
