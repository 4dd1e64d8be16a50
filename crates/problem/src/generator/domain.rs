use gavel_model::{Bounds, Constraints, Range, Type, Value};

const DEFAULT_MAGNITUDE: i64 = 100;
/// A range of doubles has at least this many steps, where their precision allows.
const MIN_STEPS: f64 = 1e6;
/// Whole numbers up to this stay apart when divided by a power of ten.
const MAX_STEP_NUMBER: f64 = 1e15;

/// The scalars that may be drawn, numbered from 0 in rising order. Sorting and avoiding
/// repeats are done on those numbers, and so work alike for every type.
#[derive(Debug)]
pub enum Domain {
    Integers(Bounds<i64>),
    /// Each of `steps` stands for `step * times / over`.
    Doubles {
        range: Bounds<f64>,
        steps: Bounds<i64>,
        times: f64,
        over: f64,
    },
    Booleans,
    Letters(Vec<char>),
    /// Rising, and at least one.
    Listed(Vec<Value>),
}

impl Domain {
    /// Where the choice is free, the domain has room for `wanted` different values.
    pub fn new(innermost: &Type, constraints: &Constraints, wanted: usize) -> Self {
        let max = i64::from(i32::try_from(wanted).unwrap_or(i32::MAX)).max(DEFAULT_MAGNITUDE);
        match (innermost, constraints.range) {
            (Type::Bool, _) => Domain::Booleans,
            (Type::Char | Type::String, _) => {
                let mut letters = constraints.alphabet.clone().unwrap_or_default();
                if letters.is_empty() {
                    letters.extend('a'..='z');
                }
                letters.sort_unstable();
                letters.dedup();
                Domain::Letters(letters)
            }
            (_, Some(Range::Int(range))) => Domain::Integers(range),
            (_, Some(Range::Float(range))) => Domain::doubles(range, wanted),
            (Type::Double, None) => {
                let max = DEFAULT_MAGNITUDE as f64;
                Domain::doubles(Bounds { min: -max, max }, wanted)
            }
            (_, None) => Domain::Integers(Bounds { min: -max, max }),
        }
    }

    /// Decimal steps keep cases readable; an extreme range gets the finest even binary steps.
    /// Only operations that IEEE 754 defines exactly are used, so every machine agrees.
    fn doubles(range: Bounds<f64>, wanted: usize) -> Self {
        let magnitude = range.min.abs().max(range.max.abs());
        let fewest = MIN_STEPS.max(wanted as f64 + 1.0);
        let decimal = (0..=15)
            .map(|places| 10_u64.pow(places) as f64)
            .take_while(|scale| magnitude * scale <= MAX_STEP_NUMBER)
            .find(|scale| (range.max - range.min) * scale >= fewest);
        let (times, over) = match decimal {
            Some(scale) => (1.0, scale),
            None => (magnitude - magnitude.next_down(), 1.0),
        };
        let steps = Bounds {
            min: (range.min * over / times).ceil() as i64,
            max: (range.max * over / times).floor() as i64,
        };
        Domain::Doubles {
            range,
            steps,
            times,
            over,
        }
    }

    /// The number of the largest value. The count itself may not fit in 64 bits.
    pub fn last(&self) -> u64 {
        match self {
            Domain::Integers(steps) | Domain::Doubles { steps, .. } => {
                steps.max.abs_diff(steps.min)
            }
            Domain::Booleans => 1,
            Domain::Letters(letters) => letters.len() as u64 - 1,
            Domain::Listed(values) => values.len() as u64 - 1,
        }
    }

    pub fn value(&self, number: u64) -> Value {
        match self {
            Domain::Integers(range) => Value::Int(range.min.wrapping_add_unsigned(number)),
            Domain::Doubles {
                range,
                steps,
                times,
                over,
            } => {
                let step = steps.min.wrapping_add_unsigned(number) as f64;
                Value::Float((step * times / over).clamp(range.min, range.max))
            }
            Domain::Booleans => Value::Bool(number == 1),
            Domain::Letters(_) => self.text(&[number]),
            Domain::Listed(values) => values[number as usize].clone(),
        }
    }

    pub fn list(&self, numbers: &[u64]) -> Value {
        Value::List(numbers.iter().map(|number| self.value(*number)).collect())
    }

    pub fn text(&self, numbers: &[u64]) -> Value {
        let letters = match self {
            Domain::Letters(letters) => letters.as_slice(),
            _ => &[],
        };
        let letter = |number: &u64| letters.get(*number as usize);
        Value::Text(numbers.iter().filter_map(letter).collect())
    }
}
