//! The order of work. Each user has a lane, as have each rejudge and the catalogue, and
//! the lanes take turns.

use super::Ticket;
use std::collections::{BTreeMap, HashMap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    User(i64),
    Rejudge(i64),
    /// Runs of the problems' references.
    Catalogue,
}

#[derive(Default)]
struct Lane {
    turn: u64,
    /// In order.
    waiting: VecDeque<Ticket>,
    taken: usize,
}

#[derive(Default)]
pub struct Lanes {
    lanes: HashMap<Owner, Lane>,
    turns: BTreeMap<u64, Owner>,
    last_turn: u64,
}

impl Lanes {
    pub fn add(&mut self, owner: Owner, ticket: Ticket) {
        let is_new = !self.lanes.contains_key(&owner);
        let waiting = &mut self.lanes.entry(owner).or_default().waiting;
        waiting.insert(waiting.partition_point(|it| *it < ticket), ticket);
        if is_new {
            self.send_to_the_back(owner);
        }
    }

    /// No lane gets all of several `slots`, so that slow solutions of one user stop nobody else.
    pub fn take(&mut self, slots: usize, suits: impl Fn(Ticket) -> bool) -> Option<Ticket> {
        let share = slots.saturating_sub(1).max(1);
        let (owner, place) = self.turns.values().find_map(|owner| {
            let lane = self.lanes.get(owner).filter(|lane| lane.taken < share)?;
            Some((*owner, lane.waiting.iter().position(|it| suits(*it))?))
        })?;
        self.send_to_the_back(owner);
        let lane = self.lanes.get_mut(&owner)?;
        lane.taken += 1;
        lane.waiting.remove(place)
    }

    /// Whether it was waiting or taken. Its lane then follows all who came meanwhile.
    pub fn remove(&mut self, owner: Owner, ticket: Ticket) {
        let Some(lane) = self.lanes.get_mut(&owner) else {
            return;
        };
        match lane.waiting.binary_search(&ticket) {
            Ok(place) => drop(lane.waiting.remove(place)),
            Err(_) => lane.taken -= 1,
        }
        if lane.taken == 0 && lane.waiting.is_empty() {
            self.turns.remove(&lane.turn);
            self.lanes.remove(&owner);
        } else {
            self.send_to_the_back(owner);
        }
    }

    /// How many would be taken before it if nothing else arrived.
    pub fn ahead_of(&self, owner: Owner, ticket: Ticket) -> usize {
        let ahead = |own: &Lane| {
            let rounds = own.waiting.binary_search(&ticket).ok()?;
            let before = |lane: &Lane| {
                let turns = rounds + usize::from(lane.turn < own.turn);
                lane.waiting.len().min(turns)
            };
            Some(self.lanes.values().map(before).sum())
        };
        self.lanes.get(&owner).and_then(ahead).unwrap_or(0)
    }

    fn send_to_the_back(&mut self, owner: Owner) {
        if let Some(lane) = self.lanes.get_mut(&owner) {
            self.last_turn += 1;
            self.turns.remove(&lane.turn);
            lane.turn = self.last_turn;
            self.turns.insert(lane.turn, owner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tens of a judging's number are its user.
    fn job(number: i64) -> (Owner, Ticket) {
        (Owner::User(number / 10), Ticket::Judging(number))
    }

    fn lanes_of(numbers: &[i64]) -> Lanes {
        let mut lanes = Lanes::default();
        for (owner, ticket) in numbers.iter().copied().map(job) {
            lanes.add(owner, ticket);
        }
        lanes
    }

    #[test]
    fn users_take_turns_as_was_foretold_and_leave_nothing_behind() {
        let mut lanes = lanes_of(&[11, 12, 13, 14, 21, 31, 32]);
        let order = [11, 21, 31, 12, 32, 13, 14].map(job);
        for (place, (owner, ticket)) in order.into_iter().enumerate() {
            assert_eq!(lanes.ahead_of(owner, ticket), place);
        }
        for (owner, ticket) in order {
            assert_eq!(lanes.take(1, |_| true), Some(ticket));
            lanes.remove(owner, ticket);
        }
        assert!(lanes.lanes.is_empty() && lanes.turns.is_empty());
    }

    #[test]
    fn a_newcomer_goes_before_whoever_was_just_served() {
        let mut lanes = lanes_of(&[11, 12]);
        let first = lanes.take(1, |_| true).unwrap();
        lanes.add(job(21).0, job(21).1);
        lanes.remove(job(11).0, first);
        assert_eq!(lanes.take(1, |_| true), Some(job(21).1));
    }

    #[test]
    fn one_user_leaves_a_slot_free() {
        let mut lanes = lanes_of(&[11, 12, 13]);
        let taken = std::iter::from_fn(|| lanes.take(3, |_| true));
        assert_eq!(taken.count(), 2);
    }

    #[test]
    fn a_try_goes_first_and_what_does_not_suit_blocks_nothing() {
        let mut lanes = lanes_of(&[11, 12]);
        lanes.add(Owner::User(1), Ticket::Try(99));
        let taken = std::iter::from_fn(|| lanes.take(9, |it| it != job(11).1));
        assert_eq!(Vec::from_iter(taken), [Ticket::Try(99), job(12).1]);
    }
}
