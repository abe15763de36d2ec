//! Keeping an author's columns in line when their numbers change length.

use super::tokens::{Kind, Token};

pub(super) struct Spacing {
    /// Whether the source pads numbers, as in `S(  3,  14)`.
    is_aligned: bool,
    /// Whether it lets a number touch a comma, as in `S(-11,-48)`.
    is_tight: bool,
}

impl Spacing {
    pub(super) fn of(source: &[u8], tokens: &[Token]) -> Self {
        let mut spacing = Self { is_aligned: false, is_tight: false };
        for [before, token] in tokens.array_windows() {
            let gap = &source[before.span.end..token.span.start];
            if matches!(token.kind, Kind::Number | Kind::Symbol(b'-'))
                && gap.iter().all(|&it| it == b' ')
            {
                match (before.kind, gap.len()) {
                    (Kind::Symbol(b'('), 1..) | (Kind::Symbol(b','), 2..) => {
                        spacing.is_aligned = true
                    }
                    (Kind::Symbol(b','), 0) => spacing.is_tight = true,
                    _ => {}
                }
            }
        }
        spacing
    }

    /// Adds a `number` to `text`, to end where one of the `old_length` did if there is room.
    pub(super) fn push(&self, text: &mut Vec<u8>, number: &str, old_length: usize) {
        let spaces = text.iter().rev().take_while(|&&byte| byte == b' ').count();
        let end = text.len() - spaces;
        let fewest = match text[..end].last() {
            Some(b'(' | b'\n') => Some(0),
            Some(b',' | b'{' | b'[') => Some(spaces.min(usize::from(!self.is_tight))),
            _ => None,
        };
        if let Some(fewest) = fewest.filter(|_| self.is_aligned) {
            let padding = (spaces + old_length).saturating_sub(number.len()).max(fewest);
            text.resize(end + padding, b' ');
        }
        text.extend(number.as_bytes());
    }
}
