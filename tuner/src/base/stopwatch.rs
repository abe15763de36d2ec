//! Time that stands still while this process does, as after Ctrl-Z or when a scheduler suspends it.
//! No player is to blame for such a pause.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::sync::lock;

/// A thread reads the clock this often, so a far longer gap between readings was a pause.
const TICK: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);

/// The last reading, and the time awake until then.
static CLOCK: LazyLock<Mutex<(Instant, Duration)>> = LazyLock::new(|| {
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(TICK);
            time_awake();
        }
    });
    Mutex::new((Instant::now(), Duration::ZERO))
});

fn time_awake() -> Duration {
    let (last, awake) = &mut *lock(&CLOCK);
    let now = Instant::now();
    let gap = now - std::mem::replace(last, now);
    if gap < SHORTEST_PAUSE {
        *awake += gap;
    }
    *awake
}

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Duration);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(time_awake())
    }

    pub(crate) fn elapsed(self) -> Duration {
        time_awake() - self.0
    }
}
