//! Whether a value of the right type meets its constraints.

use super::error::{ValueError, check_each};
use gavel_model::{Bounds, Constraints, Range, Type, Value, counted, quoted};
use std::{cmp::Ordering, collections::VecDeque, fmt::Display};

/// How many entries `size` can have.
pub fn dimensions(ty: &Type) -> usize {
    let has_length = matches!(
        ty.innermost(),
        Type::String | Type::ListNode | Type::TreeNode | Type::Node(_)
    );
    ty.depth() + usize::from(has_length)
}

/// The number of its letters, elements or nodes. `ty` is the parameter's.
pub fn length_of(ty: &Type, value: &Value) -> usize {
    match value {
        Value::Text(text) => text.chars().count(),
        _ if ty.innermost().is_linked() => value
            .items()
            .iter()
            .filter(|it| **it != Value::Null)
            .count(),
        _ => value.items().len(),
    }
}

pub fn contains<T: PartialOrd>(bounds: Bounds<T>, number: T) -> bool {
    bounds.min <= number && number <= bounds.max
}

pub fn describe_bounds<T: PartialEq + Display>(Bounds { min, max }: Bounds<T>) -> String {
    if min == max {
        format!("exactly {min}")
    } else {
        format!("from {min} to {max}")
    }
}

pub fn check(ty: &Type, constraints: &Constraints, value: &Value) -> Result<(), ValueError> {
    let mut checker = ConstraintChecker {
        constraints,
        first_lengths: Vec::new(),
    };
    checker.check(ty, value, 0)
}

struct ConstraintChecker<'a> {
    constraints: &'a Constraints,
    /// The length of the first array at each level, which the others must match.
    first_lengths: Vec<usize>,
}

impl ConstraintChecker<'_> {
    fn check(&mut self, ty: &Type, value: &Value, level: usize) -> Result<(), ValueError> {
        let items = value.items();
        match (ty, value) {
            (Type::Array(element) | Type::List(element), _) => {
                self.check_size(level, items.len(), "element")?;
                self.check_rectangular(level, items.len())?;
                check_each(items, |item| self.check(element, item, level + 1))?;
                if dimensions(element) == 0 || **element == Type::String {
                    self.check_sorted(items)?;
                    self.check_distinct(items)?;
                }
                Ok(())
            }
            (Type::ListNode | Type::TreeNode, _) => {
                let nodes = items.iter().filter(|item| **item != Value::Null);
                self.check_size(level, nodes.count(), "node")?;
                check_each(items, |item| self.check_range(item))?;
                match ty {
                    Type::TreeNode if self.constraints.sorted => check_search_tree(items)?,
                    _ => self.check_sorted(items)?,
                }
                self.check_distinct(items)
            }
            (Type::Node(kind), _) => {
                let values = Vec::from_iter(
                    kind.nodes(value)
                        .into_iter()
                        .flatten()
                        .map(|it| Value::Int(it.value)),
                );
                self.check_size(level, values.len(), "node")?;
                values.iter().try_for_each(|it| self.check_range(it))?;
                self.check_distinct(&values)
            }
            (Type::String, Value::Text(text)) => {
                self.check_size(level, text.chars().count(), "letter")?;
                self.check_alphabet(text)?;
                // In an array, `sorted` and `distinct` are about whole strings.
                if level == 0 {
                    self.check_letter_order(text)
                } else {
                    Ok(())
                }
            }
            (_, Value::Text(letter)) => self.check_alphabet(letter),
            _ => self.check_range(value),
        }
    }

    fn check_size(&self, level: usize, length: usize, noun: &str) -> Result<(), ValueError> {
        match self.constraints.size.get(level) {
            Some(&size) if !contains(size, length) => {
                let (length, size) = (counted(length, noun), describe_bounds(size));
                Err(ValueError::new(format!(
                    "has {length}, but its size must be {size}"
                )))
            }
            _ => Ok(()),
        }
    }

    fn check_rectangular(&mut self, level: usize, length: usize) -> Result<(), ValueError> {
        if level == self.first_lengths.len() {
            self.first_lengths.push(length);
        }
        let first = self.first_lengths[level];
        if self.constraints.jagged || length == first {
            return Ok(());
        }
        Err(ValueError::new(format!(
            "has {}, but the first row has {first}; rows may differ only where problem.toml has jagged = true",
            counted(length, "element")
        )))
    }

    fn check_range(&self, value: &Value) -> Result<(), ValueError> {
        let range = match (self.constraints.range, value) {
            (Some(Range::Int(range)), Value::Int(n)) if !contains(range, *n) => {
                describe_bounds(range)
            }
            (Some(Range::Float(range)), Value::Float(x)) if !contains(range, *x) => {
                describe_bounds(range)
            }
            _ => return Ok(()),
        };
        Err(ValueError::new(format!(
            "is {value}, but its range is {range}"
        )))
    }

    fn check_alphabet(&self, text: &str) -> Result<(), ValueError> {
        let Some(alphabet) = &self.constraints.alphabet else {
            return Ok(());
        };
        match text.chars().find(|letter| !alphabet.contains(letter)) {
            Some(letter) => Err(ValueError::new(format!(
                "has the letter {}, which is not in its alphabet",
                quoted(&letter.to_string())
            ))),
            None => Ok(()),
        }
    }

    fn check_letter_order(&self, text: &str) -> Result<(), ValueError> {
        if !self.constraints.sorted && !self.constraints.distinct {
            return Ok(());
        }
        let codes: Vec<_> = text
            .chars()
            .map(|c| Value::Int(u32::from(c).into()))
            .collect();
        self.check_sorted(&codes)?;
        self.check_distinct(&codes)
    }

    fn check_sorted(&self, items: &[Value]) -> Result<(), ValueError> {
        if self.constraints.sorted
            && let Some(before) = items
                .windows(2)
                .position(|two| order(&two[0], &two[1]).is_gt())
        {
            let cause = "is less than the one before it, but the parameter is sorted";
            return Err(ValueError::new(cause).at(before + 1));
        }
        Ok(())
    }

    fn check_distinct(&self, items: &[Value]) -> Result<(), ValueError> {
        if !self.constraints.distinct {
            return Ok(());
        }
        let mut indices: Vec<_> = (0..items.len())
            .filter(|&i| items[i] != Value::Null)
            .collect();
        indices.sort_by(|&a, &b| order(&items[a], &items[b]));
        let repeats = indices
            .windows(2)
            .filter(|two| items[two[0]] == items[two[1]]);
        match repeats.map(|two| (two[1], two[0])).min() {
            Some((repeat, first)) => {
                let cause =
                    format!("repeats the one at index {first}, but the parameter is distinct");
                Err(ValueError::new(cause).at(repeat))
            }
            None => Ok(()),
        }
    }
}

/// The order of two values of one type.
pub fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => a
            .iter()
            .zip(b)
            .map(|(a, b)| order(a, b))
            .find(|it| it.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        _ => Ordering::Equal,
    }
}

fn check_search_tree(level_order: &[Value]) -> Result<(), ValueError> {
    let mut open_places = VecDeque::from([(i64::MIN, i64::MAX)]);
    check_each(level_order, |node| {
        if let (Some((min, max)), &Value::Int(key)) = (open_places.pop_front(), node) {
            if !(min..=max).contains(&key) {
                let cause = "is out of place: a sorted tree is a binary search tree";
                return Err(ValueError::new(cause));
            }
            open_places.extend([(min, key), (key, max)]);
        }
        Ok(())
    })
}
