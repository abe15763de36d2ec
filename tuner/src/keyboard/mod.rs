//! What a person does at the keyboard: playing a game, and stepping through one.

mod game;
mod replay;
mod story;

pub(crate) use game::Sitting;
pub(crate) use replay::Viewer;
pub(crate) use story::Story;
