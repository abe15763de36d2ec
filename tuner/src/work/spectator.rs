//! Following a run's games as they are played.

use counterweight::input::Result;

use super::Plan;
use crate::games::record::Record;

/// Is shown each step's games in the order of their numbers, once they are safely in the log. So it
/// sees no game that a sequential test leaves out, and none twice.
pub(crate) trait Spectator {
    /// Before each step's first game.
    fn begin(&self, plan: &Plan) -> Result<()>;

    /// A game that is not new was played before the run was resumed.
    fn see(&self, record: &Record, is_new: bool) -> Result<()>;
}
