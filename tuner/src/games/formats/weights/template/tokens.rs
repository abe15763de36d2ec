//! The tokens of source in C, C++, Rust or a language like them. It is read as bytes, so that its
//! comments may be in any encoding.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Symbol(u8),
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Range<usize>,
    pub(super) starts_line: bool,
}

/// All but spaces and comments.
pub(super) fn tokens(source: &[u8]) -> Vec<Token> {
    let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
    while at < source.len() {
        let (kind, length) = first_token(&source[at..]);
        starts_line |= source[at] == b'\n';
        if let Some(kind) = kind {
            let starts_line = std::mem::take(&mut starts_line);
            tokens.push(Token { kind, span: at..at + length, starts_line });
        }
        at += length;
    }
    tokens
}

/// Its kind, unless it means nothing, and its length.
fn first_token(text: &[u8]) -> (Option<Kind>, usize) {
    let run = |belongs: fn(u8) -> bool| text.iter().take_while(|&&byte| belongs(byte)).count();
    match text {
        [b'/', b'/', ..] => (None, run(|byte| byte != b'\n')),
        [b'/', b'*', rest @ ..] => {
            (None, memchr::memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4))
        }
        [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => {
            (Some(Kind::Quoted), quoted_length(text))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (Some(Kind::Number), run(|byte| is_letter(byte) || byte == b'.'))
        }
        _ if is_letter(text[0]) => (Some(Kind::Word), run(is_letter)),
        _ if text[0].is_ascii_whitespace() || !text[0].is_ascii() => (None, 1),
        _ => (Some(Kind::Symbol(text[0])), 1),
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A quotation that is left open ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && text[at] != b'\n' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}
