use std::cmp::Ordering;

pub fn is_close(expected: f64, actual: f64, tolerance: f64) -> bool {
    // The slack keeps a difference of exactly the tolerance, in decimal, on the right side.
    (expected - actual).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-9)
}

pub fn tokens_match(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> bool {
    let Some(tolerance) = tolerance.filter(|_| expected != actual) else {
        return expected == actual;
    };
    if let (Some(expected), Some(actual)) = (integer(expected), integer(actual)) {
        return expected == actual;
    }
    let both = decimal(expected).zip(decimal(actual));
    both.is_some_and(|(expected, actual)| is_close(expected, actual, tolerance))
}

/// Numbers by value, before all other tokens, so that close ones sort alike on both sides.
pub fn token_order(a: &[u8], b: &[u8]) -> Ordering {
    let by_value = match (decimal(a), decimal(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    };
    by_value.then_with(|| a.cmp(b))
}

/// Whether it is negative, and its digits without leading zeros. Of any length.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token
        .strip_prefix(b"-")
        .or(token.strip_prefix(b"+"))
        .unwrap_or(token);
    let zeros = digits.iter().take_while(|digit| **digit == b'0').count();
    let is_integer = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    is_integer.then(|| (token[0] == b'-' && zeros < digits.len(), &digits[zeros..]))
}

/// `nan` and `inf` are words here, not numbers.
pub fn decimal(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}
