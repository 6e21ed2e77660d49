//! Small whole numbers, each in as few bytes as the largest needs.

use boolcore::Bits;

/// For each row, the index of its value among the distinct values of its column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Codes(Width);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Width {
    One(Vec<u8>),
    Two(Vec<u16>),
    Four(Vec<u32>),
}

/// Compiles `$body` once for each width, so that its loops do not branch on it.
macro_rules! at_any_width {
    ($width:expr, $codes:ident => $body:expr) => {
        match $width {
            Width::One($codes) => $body,
            Width::Two($codes) => $body,
            Width::Four($codes) => $body,
        }
    };
}

impl Default for Codes {
    fn default() -> Self {
        Self(Width::One(Vec::new()))
    }
}

impl Codes {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        at_any_width!(&self.0, codes => codes.len())
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The code of one row.
    #[inline]
    pub fn get(&self, row: usize) -> usize {
        at_any_width!(&self.0, codes => codes[row] as usize)
    }

    /// Every row's code, in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        (0..self.len()).map(|row| self.get(row))
    }

    /// How many rows have each of the codes below `levels`, which must be all of them.
    pub fn counts(&self, levels: usize) -> Vec<usize> {
        // Two tallies, so that a run of one code does not wait on itself.
        let mut tallies = vec![[0; 2]; levels];
        at_any_width!(&self.0, codes => {
            codes.iter().enumerate().for_each(|(row, &code)| tallies[code as usize][row % 2] += 1);
        });
        tallies.iter().map(|[even, odd]| even + odd).collect()
    }

    /// The rows whose code passes `test`.
    pub fn select(&self, test: impl Fn(usize) -> bool) -> Bits {
        at_any_width!(&self.0, codes => Bits::passing(codes, |code| test(code as usize)))
    }

    /// For each row, the entry of its code.
    pub fn look_up<T: Copy>(&self, entries: &[T]) -> Vec<T> {
        at_any_width!(&self.0, codes => codes.iter().map(|&code| entries[code as usize]).collect())
    }

    pub(crate) fn subset(&self, rows: &[usize]) -> Self {
        let mut subset = Self::default();
        at_any_width!(&self.0, codes => {
            subset.extend(1 << (8 * self.width() - 1), rows.iter().map(|&row| codes[row] as usize));
        });
        subset
    }

    pub(crate) fn clear(&mut self) {
        at_any_width!(&mut self.0, codes => codes.clear());
    }

    /// The bytes that a row takes.
    pub(crate) fn width(&self) -> usize {
        match self.0 {
            Width::One(_) => 1,
            Width::Two(_) => 2,
            Width::Four(_) => 4,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, code: usize) {
        match (&mut self.0, u8::try_from(code)) {
            (Width::One(codes), Ok(code)) => codes.push(code),
            _ => self.extend(code, [code]),
        }
    }

    /// Appends codes, of which none is above `largest`.
    pub(crate) fn extend(&mut self, largest: usize, more: impl IntoIterator<Item = usize>) {
        if largest > usize::from(u16::MAX) && self.width() < 4 {
            self.0 = Width::Four(self.iter().map(|code| code as u32).collect());
        } else if largest > usize::from(u8::MAX) && self.width() < 2 {
            self.0 = Width::Two(self.iter().map(|code| code as u16).collect());
        }
        match &mut self.0 {
            Width::One(codes) => codes.extend(more.into_iter().map(|code| code as u8)),
            Width::Two(codes) => codes.extend(more.into_iter().map(|code| code as u16)),
            Width::Four(codes) => codes.extend(more.into_iter().map(|code| code as u32)),
        }
    }

    /// Appends `other`, with each code `c` replaced by `renumbering[c]`.
    pub(crate) fn append(&mut self, other: &Self, renumbering: &[usize]) {
        let largest = renumbering.iter().copied().max().unwrap_or(0);
        at_any_width!(&other.0, codes => {
            self.extend(largest, codes.iter().map(|&code| renumbering[code as usize]));
        });
    }

    /// These codes, with each code `c` replaced by `renumbering[c]`.
    pub(crate) fn renumbered(self, renumbering: &[usize]) -> Self {
        if renumbering.iter().copied().eq(0..renumbering.len()) {
            return self;
        }
        let mut renumbered = Self::default();
        renumbered.append(&self, renumbering);
        renumbered
    }
}
