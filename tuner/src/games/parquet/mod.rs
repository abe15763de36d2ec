//! Parquet files. This is the one module that touches polars.

mod cells;
mod frame;
mod games;
mod table;

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

pub(crate) use cells::{Value, has_column, read_cells, row_count, titles};
use counterweight::input::{Diagnostic, Result};
pub(crate) use games::{Records, read_games, stamp_of, write_games};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field};
use polars_error::PolarsResult;
use polars_parquet::read::{FileMetadata, infer_schema, read_metadata};
pub(crate) use table::write_table;

use crate::base::input::{bytes, entries, failed_to};
use frame::Frame;

const MAGIC: &[u8; 4] = b"PAR1";

pub(crate) fn is_parquet(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && &magic == MAGIC
}

/// A file of which only the table of contents has been read.
struct Opened {
    path: PathBuf,
    file: File,
    metadata: FileMetadata,
    schema: ArrowSchema,
}

/// The data files under `folder`, in order, as Spark, DuckDB and pyarrow write a table in parts.
pub(crate) fn parts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut parts = Vec::new();
    for entry in entries(folder)? {
        if entry.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '_'])) {
            continue;
        }
        // Only a partition is entered, so that a folder of runs is not taken for one table.
        if entry.is_dir() && entry.file_name().is_some_and(|it| it.to_string_lossy().contains('='))
        {
            parts.extend(parts_in(&entry)?);
        } else if entry.is_file()
            && (is_parquet(&entry) || entry.extension().is_some_and(|it| it == "parquet"))
        {
            parts.push(entry);
        }
    }
    Ok(parts)
}

fn is_readable(kind: &ArrowDataType) -> bool {
    use ArrowDataType::*;
    match frame::plain(kind) {
        LargeList(item) => is_readable(&item.dtype),
        Null | Boolean | Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64 => true,
        Float16 | Float32 | Float64 | Decimal(..) => true,
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => {
            true
        }
        _ => false,
    }
}

/// Parquet is read from its end, which a packed file does not allow.
fn check_unpacked(path: &Path) -> Result<()> {
    let mut magic = [0; 4];
    if is_parquet(path) || bytes(path)?.read_exact(&mut magic).is_err() || &magic != MAGIC {
        return Ok(());
    }
    let cause = format!("{} is Parquet inside another container", path.display());
    Err(Diagnostic::new(cause, "unpack it; Parquet is compressed already"))
}

impl Opened {
    fn at(path: &Path) -> Result<Self> {
        check_unpacked(path)?;
        let mut file = File::open(path).map_err(failed_to("read", path))?;
        guarded(path, || {
            let metadata = read_metadata(&mut file)?;
            Ok(Self { path: path.to_owned(), file, schema: infer_schema(&metadata)?, metadata })
        })
    }

    /// The column that has the earliest of `titles`, in any letter case.
    fn find(&self, titles: &[&str]) -> Result<Option<Field>> {
        let field = titles.iter().find_map(|title| {
            self.schema.iter_values().find(|field| field.name.eq_ignore_ascii_case(title))
        });
        if let Some(field) = field.filter(|field| !is_readable(&field.dtype)) {
            let (name, file) = (&field.name, self.path.display());
            let cause = format!(
                "the column `{name}` of {file} is of type {:.80}",
                format!("{:?}", field.dtype)
            );
            return Err(Diagnostic::new(cause, "store it as numbers or as text"));
        }
        Ok(field.cloned())
    }

    fn require(&self, titles: &[&str], cure: &str) -> Result<Field> {
        self.find(titles)?.ok_or_else(|| {
            Diagnostic::new(format!("{} has no column `{}`", self.path.display(), titles[0]), cure)
        })
    }

    /// Reads a group of rows at a time. Only `columns` are read: some types would panic the reader.
    fn rows<T>(
        self,
        columns: Vec<Field>,
        convert: impl Fn(&Frame) -> PolarsResult<Vec<T>>,
    ) -> impl Iterator<Item = Result<T>> {
        let Self { path, mut file, metadata, .. } = self;
        let groups = metadata.row_groups.into_iter().filter(|group| group.num_rows() > 0);
        let groups = groups.map(move |group| {
            guarded(&path, || convert(&Frame::read(&mut file, &group, &columns)?))
        });
        groups.flat_map(|group| match group {
            Ok(rows) => rows.into_iter().map(Ok).collect(),
            Err(fault) => vec![Err(fault)],
        })
    }
}

/// Runs `read`, and makes both its errors and its panics, which damaged files cause, a diagnostic.
fn guarded<T>(path: &Path, read: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic)
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    let reason = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string().lines().next().unwrap_or_default().to_owned(),
        Err(_) => "its contents make no sense".to_owned(),
    };
    let cause = format!("{} is damaged, or is not Parquet as we know it: {reason}", path.display());
    Err(Diagnostic::new(cause, "check the path; if it is a run's, delete it and run again"))
}
