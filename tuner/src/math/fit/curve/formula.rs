//! A function of one number, with its derivative.

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    X,
    Number(f64),
    Binary(Operator, Box<[Formula; 2]>),
    /// Its entries stand at 0, 1, 2 and so on, and are joined by straight lines. The first and the
    /// last serve for all beyond them. There are at least two.
    Table(Box<Formula>, Vec<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Max,
    Min,
    /// 1 or 0.
    Above,
    AtLeast,
}

impl Formula {
    pub(crate) fn binary(operator: Operator, left: Self, right: Self) -> Self {
        match [left, right] {
            [Self::Number(a), Self::Number(b)] => {
                Self::Number(operator.apply((a, 0.0), (b, 0.0)).0)
            }
            operands => Self::Binary(operator, Box::new(operands)),
        }
    }

    /// The value and the slope.
    pub(crate) fn at(&self, x: f64) -> (f64, f64) {
        match self {
            Self::X => (x, 1.0),
            Self::Number(number) => (*number, 0.0),
            Self::Binary(operator, operands) => {
                operator.apply(operands[0].at(x), operands[1].at(x))
            }
            Self::Table(index, entries) => {
                let (index, slope) = index.at(x);
                let held = index.clamp(0.0, (entries.len() - 1) as f64);
                let below = (held as usize).min(entries.len() - 2);
                let rise = entries[below + 1] - entries[below];
                let value = entries[below] + rise * (held - below as f64);
                (value, if held == index { rise * slope } else { 0.0 })
            }
        }
    }

    /// Whether it may be more than straight lines with a few corners.
    pub(super) fn bends(&self) -> bool {
        match self {
            Self::X | Self::Number(_) => false,
            Self::Binary(_, operands) => self.degree() > 1 || operands.iter().any(Self::bends),
            Self::Table(..) => true,
        }
    }

    /// The highest power of `x` in it, at most.
    pub(crate) fn degree(&self) -> usize {
        match self {
            Self::X => 1,
            Self::Number(_) => 0,
            Self::Binary(Operator::Multiply, operands) => operands.iter().map(Self::degree).sum(),
            Self::Binary(_, operands) => operands[0].degree().max(operands[1].degree()),
            Self::Table(index, _) => index.degree(),
        }
    }
}

impl Operator {
    fn apply(self, a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        match self {
            Self::Add => (a.0 + b.0, a.1 + b.1),
            Self::Subtract => (a.0 - b.0, a.1 - b.1),
            Self::Multiply => (a.0 * b.0, a.1 * b.0 + a.0 * b.1),
            Self::Max if a.0 >= b.0 => a,
            Self::Min if a.0 <= b.0 => a,
            Self::Max | Self::Min => b,
            Self::Above => (f64::from(a.0 > b.0), 0.0),
            Self::AtLeast => (f64::from(a.0 >= b.0), 0.0),
        }
    }
}
