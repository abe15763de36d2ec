//! The file formats of the chess world, one to a module.

pub(crate) mod epd;
pub(crate) mod labelled;
