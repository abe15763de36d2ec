//! Reading a file on one thread while the others work on what has been read.

use std::collections::VecDeque;
use std::sync::mpsc;

use counterweight::input::Result;

/// For each thread, the batches that may have been read and not gathered.
const AHEAD: usize = 2;
const MOST_AHEAD: usize = 64;

/// `read` pushes items, `build` makes something of each `size` of them, and `gather` gets those in
/// order. The batches' bounds do not depend on the threads. The caller must not be one of the pool's.
pub(super) fn in_batches<T: Send, B: Send>(
    size: usize,
    read: impl FnOnce(&mut dyn FnMut(T) -> Result<()>) -> Result<()>,
    build: impl Fn(&[T]) -> Result<B> + Sync,
    mut gather: impl FnMut(B) -> Result<()>,
) -> Result<()> {
    let (build, threads) = (&build, rayon::current_num_threads());
    rayon::in_place_scope(|scope| {
        let (mut items, mut pending) = (Vec::with_capacity(size), VecDeque::new());
        let mut send = |items: Vec<T>, most_ahead: usize| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| drop(sender.send((build(&items), items))));
            pending.push_back(receiver);
            while pending.len() > most_ahead
                && let Some((batch, _items)) = pending.pop_front().and_then(|it| it.recv().ok())
            {
                gather(batch?)?;
            }
            Ok(())
        };
        let most_ahead = if threads == 1 { 0 } else { MOST_AHEAD.min(AHEAD * threads) };
        read(&mut |item| {
            items.push(item);
            match items.len() == size {
                true => send(std::mem::replace(&mut items, Vec::with_capacity(size)), most_ahead),
                false => Ok(()),
            }
        })?;
        send(items, 0)
    })
}
