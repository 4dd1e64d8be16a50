//! Takes nodes out of a tree that is written in level order.

use gavel_model::Value;
use std::collections::VecDeque;

/// The node at `place` gives way to its left or right subtree, or to nothing.
#[derive(Clone, Copy)]
pub struct Prune {
    place: usize,
    heir: Option<usize>,
}

/// The cuts to try, from the root down, so that the largest cuts come first.
pub fn prunes(level_order: &[Value]) -> impl Iterator<Item = Prune> {
    nodes(level_order).flat_map(|place| [None, Some(0), Some(1)].map(|heir| Prune { place, heir }))
}

fn nodes(level_order: &[Value]) -> impl Iterator<Item = usize> {
    (0..level_order.len()).filter(|place| level_order[*place] != Value::Null)
}

impl Prune {
    pub fn apply(self, level_order: &[Value]) -> Vec<Value> {
        let mut left_child = vec![None; level_order.len()];
        for (rank, place) in nodes(level_order).enumerate() {
            left_child[place] = Some(2 * rank + 1);
        }
        let left_of = |place: usize| left_child.get(place).copied().flatten();
        let mut waiting = VecDeque::from([0]);
        let mut pruned = Vec::new();
        while let Some(place) = waiting.pop_front() {
            let place = match place == self.place {
                true => left_of(place)
                    .zip(self.heir)
                    .map(|(left, side)| left + side),
                false => Some(place),
            };
            match place.and_then(|place| Some((place, left_of(place)?))) {
                Some((place, left)) => {
                    pruned.push(level_order[place].clone());
                    waiting.extend([left, left + 1]);
                }
                None => pruned.push(Value::Null),
            }
        }
        while pruned.pop_if(|last| *last == Value::Null).is_some() {}
        pruned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_gives_way_to_a_subtree_or_to_nothing() {
        let tree: Value = serde_json::from_str("[1,2,3,null,4,5]").unwrap();
        let pruned = |place, heir| Value::List(Prune { place, heir }.apply(tree.items()));
        assert_eq!(pruned(0, None).to_string(), "[]");
        assert_eq!(pruned(0, Some(0)).to_string(), "[2,null,4]");
        assert_eq!(pruned(1, None).to_string(), "[1,null,3,5]");
        assert_eq!(pruned(1, Some(1)).to_string(), "[1,4,3,null,null,5]");
        assert_eq!(pruned(2, Some(1)).to_string(), "[1,2,null,null,4]");
    }
}
