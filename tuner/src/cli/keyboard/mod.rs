//! What a person does at the keyboard: playing a game, and stepping through one.

mod game;
mod replay;

pub(crate) use game::HumanGame;
pub(crate) use replay::Viewer;
