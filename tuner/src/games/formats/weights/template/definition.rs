//! The names that some source defines, and the numbers in their initialisers.

use std::ops::Range;

use super::tokens::Kind::{Number, Symbol, Word};
use super::tokens::Token;

const DEEPEST: usize = 16;
/// The most tokens between a name and its `=`.
const LONGEST_TYPE: usize = 64;

pub(super) struct Definition<'a> {
    pub(super) name: Range<usize>,
    /// From its initialiser on.
    rest: &'a [Token],
}

/// An initialiser, or a part of one.
#[derive(Debug)]
pub(super) enum Node {
    /// With its sign.
    Number(Range<usize>),
    /// In braces or square brackets.
    List(Vec<Node>),
    /// Such as `S(1, 2)`, `Value(3)` or `(1, 2)`.
    Call(Vec<Node>),
    Other,
}

/// Each `NAME = `, `NAME[8] = `, `NAME: Type = `, `NAME{` and `#define NAME`.
pub(super) fn definitions<'a>(source: &[u8], tokens: &'a [Token]) -> Vec<Definition<'a>> {
    let definition = |at: usize| {
        let is_macro = at >= 2
            && tokens[at - 2].kind == Symbol(b'#')
            && &source[tokens[at - 1].span.clone()] == b"define";
        let rest = &tokens[at + 1..];
        let rest = if is_macro { rest } else { &rest[initialiser_start(rest)?..] };
        Some(Definition { name: tokens[at].span.clone(), rest })
    };
    (0..tokens.len()).filter(|&at| tokens[at].kind == Word).filter_map(definition).collect()
}

/// Among the tokens after a name.
fn initialiser_start(tokens: &[Token]) -> Option<usize> {
    let tokens = &tokens[..tokens.len().min(LONGEST_TYPE)];
    let mut is_in_type = false;
    for (at, token) in outermost(tokens) {
        let next = tokens.get(at + 1).map(|it| it.kind);
        match token.kind {
            Symbol(b'=') if !matches!(next, Some(Symbol(b'=' | b'>'))) => return Some(at + 1),
            Symbol(b'{') if !is_in_type => return Some(at),
            Symbol(b':') if at == 0 && next != Some(Symbol(b':')) => is_in_type = true,
            Symbol(b'[') => {}
            Word | Number | Symbol(b':' | b'&' | b'\'' | b'<' | b'>' | b'(') if is_in_type => {}
            _ => return None,
        }
    }
    None
}

/// Those outside all brackets, where an opening bracket stands for all up to its partner.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let is_outside = depth == 0;
        match token.kind {
            Symbol(b'(' | b'[' | b'{') => depth += 1,
            Symbol(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside
    })
}

impl Definition<'_> {
    pub(super) fn initialiser(&self) -> Node {
        let is_end = |&(at, token): &(usize, &Token)| match token.kind {
            Symbol(b';' | b',' | b')' | b']' | b'}') => true,
            // A macro has no semicolon, and neither have some languages.
            Word | Symbol(b'#') => {
                at > 0
                    && token.starts_line
                    && matches!(self.rest[at - 1].kind, Number | Symbol(b')' | b']' | b'}'))
            }
            _ => false,
        };
        let end = outermost(self.rest).find(is_end).map_or(self.rest.len(), |it| it.0);
        Node::of(&self.rest[..end], 0)
    }
}

impl Node {
    fn of(tokens: &[Token], depth: usize) -> Self {
        let outer: Vec<(usize, &Token)> = outermost(tokens).collect();
        let Some((&(at, last), before)) = outer.split_last() else { return Self::Other };
        let is_name = |it: &(usize, &Token)| {
            matches!(it.1.kind, Word | Symbol(b':' | b'.' | b'!' | b'&' | b'['))
        };
        match (before, last.kind) {
            ([] | [(_, Token { kind: Symbol(b'-' | b'+'), .. })], Number) => {
                Self::Number(tokens[0].span.start..last.span.end)
            }
            // This looks a number up.
            ([.., (_, Token { kind: Word | Symbol(b'['), .. })], Symbol(b'[')) => Self::Other,
            (_, Symbol(open @ (b'(' | b'[' | b'{')))
                if depth < DEEPEST && before.iter().all(is_name) =>
            {
                let inside = tokens.get(at + 1..tokens.len() - 1);
                let items = inside.and_then(|inside| Self::items(inside, depth + 1));
                items.map_or(Self::Other, if open == b'(' { Self::Call } else { Self::List })
            }
            _ => Self::Other,
        }
    }

    /// There are none if designators, repeats or `#if` keep their order from giving their indices.
    fn items(tokens: &[Token], depth: usize) -> Option<Vec<Self>> {
        let (mut items, mut start) = (Vec::new(), 0);
        for (at, token) in outermost(tokens) {
            match token.kind {
                Symbol(b'=' | b';' | b'#') => return None,
                Symbol(b',') => {
                    items.push(Self::of(&tokens[std::mem::replace(&mut start, at + 1)..at], depth))
                }
                _ => {}
            }
        }
        items.extend((start < tokens.len()).then(|| Self::of(&tokens[start..], depth)));
        Some(items)
    }

    /// Whether a list ends before these `indices`.
    pub(super) fn lacks(&self, indices: &[usize]) -> bool {
        match (self, indices) {
            (Self::List(items), [index, rest @ ..]) => {
                items.get(*index).is_none_or(|it| it.lacks(rest))
            }
            _ => false,
        }
    }

    /// The `count` numbers of the cell at these `indices`.
    pub(super) fn numbers(&self, indices: &[usize], count: usize) -> Option<Vec<Range<usize>>> {
        let number =
            |node: &Self| if let Self::Number(span) = node { Some(span.clone()) } else { None };
        match (self, indices) {
            (Self::Number(span), []) if count == 1 => Some(vec![span.clone()]),
            (Self::List(items) | Self::Call(items), []) if items.len() == count => {
                items.iter().map(number).collect()
            }
            (Self::List(items), [index, rest @ ..]) => {
                // A `std::array` may have a second pair of braces.
                let inner = match &items[..] {
                    [only @ Self::List(_)] => only.numbers(indices, count),
                    _ => None,
                };
                inner.or_else(|| items.get(*index)?.numbers(rest, count))
            }
            _ => None,
        }
    }
}
