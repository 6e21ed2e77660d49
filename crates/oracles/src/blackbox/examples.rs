//! Points to start from, as text.

use boolcore::Point;

/// A line that is no point.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ExamplesError {
    /// The line, counted from 1.
    pub line: usize,
    cause: String,
}

/// Reads one point of `vars` bits from each line. Spaces and commas between the bits are passed
/// over, and so are blank lines and whatever follows a `#`.
pub fn parse_examples(text: &str, vars: usize) -> Result<Vec<Point>, ExamplesError> {
    let mut points = Vec::new();
    for (content, line) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        let letters = content.chars().take_while(|&letter| letter != '#');
        let bits = letters.filter(|&letter| !letter.is_whitespace() && letter != ',');
        let bits = bits.map(|letter| match letter {
            '0' | '1' => Ok(letter == '1'),
            _ => Err(ExamplesError { line, cause: format!("expected 0 or 1, found {letter:?}") }),
        });
        let point: Point = bits.collect::<Result<_, _>>()?;
        match point.len() {
            0 => {}
            bits if bits == vars => points.push(point),
            bits => {
                let cause = format!("the point has {bits} bits, not {vars}");
                return Err(ExamplesError { line, cause });
            }
        }
    }
    Ok(points)
}
