//! Going through a binary file record by record, and saying where it goes wrong.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use crate::base::input;

type Bytes = BufReader<Box<dyn Read + Send>>;

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// What the format has in each record, such as "viriformat game".
    what: &'static str,
    /// From 1.
    pub(super) number: usize,
    /// In the file as it is once unpacked.
    offset: u64,
}

impl Place {
    pub(super) fn damaged(self, path: &Path, cause: impl fmt::Display) -> Diagnostic {
        let cure = match self.offset {
            0 => "check that it is the right file, and that it is whole".into(),
            whole => format!(
                "copy or make the file again, or keep its first {whole} bytes, once unpacked"
            ),
        };
        Diagnostic::new(format!("{}: {self}: {cause}", path.display()), cure)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}, at byte {}", self.what, self.number, self.offset)
    }
}

/// The bytes that `read` takes for each record, up to the end of the file or the first fault. An empty
/// file is a fault too.
pub(super) fn records<T: AsRef<[u8]>, F: FnMut(&mut Bytes) -> io::Result<T>>(
    path: &Path,
    what: &'static str,
    mut read: F,
) -> Result<impl Iterator<Item = Result<(Place, T)>> + use<T, F>> {
    let mut bytes: Bytes = BufReader::with_capacity(1 << 16, Box::new(input::bytes(path)?));
    let (path, mut next) = (path.to_owned(), Some(Place { what, number: 1, offset: 0 }));
    Ok(std::iter::from_fn(move || {
        let place = next.take()?;
        let record = match bytes.fill_buf() {
            Ok([]) if place.offset > 0 => return None,
            Ok([]) => Err(io::Error::other("the file is empty")),
            Ok(_) => read(&mut bytes),
            Err(error) => Err(error),
        };
        Some(match record {
            Ok(record) => {
                let offset = place.offset + record.as_ref().len() as u64;
                next = Some(Place { number: place.number + 1, offset, ..place });
                Ok((place, record))
            }
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(place.damaged(&path, "the file is truncated here"))
            }
            Err(error) => Err(place.damaged(&path, error)),
        })
    }))
}
