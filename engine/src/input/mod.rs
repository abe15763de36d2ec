//! The one door for what people write: decoding text, and saying what is wrong with it.

mod decode;
mod diagnostic;
mod source;
mod text;

pub use diagnostic::{Diagnostic, Result};
pub use source::Source;
pub use text::{Line, Lines, plain_punctuation};
