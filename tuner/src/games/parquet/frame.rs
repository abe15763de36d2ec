//! Groups of rows as Arrow arrays, to and from Parquet's pages.
//!
//! These are polars' own Parquet and Arrow crates. Its data frames would do the same in fewer lines,
//! but double both the first build and the program.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use polars_arrow::array::{Array, ArrayRef, ListArray, PrimitiveArray, Utf8ViewArray};
use polars_arrow::compute::concatenate::concatenate;
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field};
use polars_arrow::record_batch::RecordBatchT;
use polars_arrow::types::NativeType;
use polars_compute::cast::cast_default;
use polars_error::{PolarsResult, polars_ensure, polars_err};
use polars_parquet::read::{
    BasicDecompressor, PageReader, RowGroupMetadata, column_iter_to_arrays,
};
use polars_parquet::write::{
    CompressionOptions, FileWriter, KeyValue, StatisticsOptions, Version, WriteOptions, ZstdLevel,
    get_dtype_encoding, row_group_iter, schema_to_metadata_key,
};

/// Named columns of one length.
pub(super) struct Frame {
    pub(super) rows: usize,
    pub(super) columns: Vec<(String, ArrayRef)>,
}

impl Frame {
    /// Only these `fields` of one `group` of rows.
    pub(super) fn read(
        file: &mut File,
        group: &RowGroupMetadata,
        fields: &[Field],
    ) -> PolarsResult<Self> {
        let column = |field: &Field| {
            let (mut pages, mut types) = (Vec::new(), Vec::new());
            for chunk in group.columns_under_root_iter(&field.name).into_iter().flatten() {
                let (range, mut bytes) = (chunk.byte_range(), Vec::new());
                file.seek(SeekFrom::Start(range.start))?;
                Read::take(&mut *file, range.end - range.start).read_to_end(&mut bytes)?;
                let packed = PageReader::new(Cursor::new(bytes.into()), chunk, vec![], usize::MAX);
                pages.push(BasicDecompressor::new(packed, vec![]));
                types.push(&chunk.descriptor().descriptor.primitive_type);
            }
            let field = field.clone().with_dtype(plain(&field.dtype));
            let (name, (parts, _)) =
                (field.name.to_string(), column_iter_to_arrays(pages, types, field, None)?);
            let array = concatenate(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
            polars_ensure!(array.len() == group.num_rows(), ComputeError: "`{name}` lacks rows");
            Ok((name, array))
        };
        let columns = fields.iter().map(column).collect::<PolarsResult<_>>()?;
        Ok(Self { rows: group.num_rows(), columns })
    }

    /// In any letter case, if none has exactly this `name`.
    pub(super) fn column(&self, name: &str) -> PolarsResult<&dyn Array> {
        let exact = self.columns.iter().find(|it| it.0 == name);
        let found =
            exact.or_else(|| self.columns.iter().find(|it| it.0.eq_ignore_ascii_case(name)));
        found.map(|it| &*it.1).ok_or_else(|| polars_err!(ColumnNotFound: "{name}"))
    }

    fn schema(&self) -> ArrowSchema {
        let field = |(name, array): &(String, ArrayRef)| {
            Field::new(name.into(), array.dtype().clone(), true)
        };
        self.columns.iter().map(field).collect()
    }
}

/// The type of the values that a dictionary or an extension, such as UUID, is stored as.
pub(super) fn plain(kind: &ArrowDataType) -> ArrowDataType {
    match kind.to_storage() {
        ArrowDataType::Dictionary(_, value, _) => plain(value),
        ArrowDataType::List(item) | ArrowDataType::LargeList(item) => {
            ArrowDataType::LargeList(Box::new(item.as_ref().clone().with_dtype(plain(&item.dtype))))
        }
        other => other.clone(),
    }
}

/// `array` as the type `A`, if it has that type.
pub(super) fn typed<A: Array>(array: &dyn Array) -> PolarsResult<&A> {
    let wrong = || polars_err!(SchemaMismatch: "a column is of type {:?}", array.dtype());
    array.as_any().downcast_ref().ok_or_else(wrong)
}

/// A cell that `kind` cannot hold is an error.
fn converted<A: Array + Clone>(array: &dyn Array, kind: &ArrowDataType) -> PolarsResult<A> {
    let result = cast_default(array, kind)?;
    polars_ensure!(result.null_count() == array.null_count(), ComputeError: "a cell is no {kind:?}");
    typed(&*result).cloned()
}

pub(super) fn as_numbers<T: NativeType>(array: &dyn Array) -> PolarsResult<PrimitiveArray<T>> {
    converted(array, &T::PRIMITIVE.into())
}

pub(super) fn as_texts(array: &dyn Array) -> PolarsResult<Utf8ViewArray> {
    converted(array, &ArrowDataType::Utf8View)
}

pub(super) fn of_numbers<T: NativeType>(cells: impl Iterator<Item = Option<T>>) -> ArrayRef {
    cells.collect::<PrimitiveArray<T>>().boxed()
}

pub(super) fn of_texts(cells: impl Iterator<Item = Option<impl AsRef<str>>>) -> ArrayRef {
    Utf8ViewArray::from_slice(cells.collect::<Vec<_>>()).boxed()
}

/// Cuts `items` into lists of these `lengths`.
pub(super) fn of_lists(lengths: impl Iterator<Item = usize>, items: ArrayRef) -> ArrayRef {
    let offsets =
        polars_arrow::offset::Offsets::try_from_lengths(lengths).expect("64 bits suffice");
    let kind = ListArray::<i64>::default_datatype(items.dtype().clone());
    ListArray::<i64>::new(kind, offsets.into(), items, None).boxed()
}

/// Writes each frame as a group of rows.
pub(super) struct Writer<W: Write>(FileWriter<W>);

impl<W: Write> Writer<W> {
    /// For frames that have the columns of `example`.
    pub(super) fn new(destination: W, example: &Frame) -> PolarsResult<Self> {
        let options = WriteOptions {
            statistics: StatisticsOptions::empty(),
            version: Version::V1,
            compression: CompressionOptions::Zstd(ZstdLevel::try_new(1).ok()),
            data_page_size: None,
        };
        FileWriter::try_new(destination, example.schema(), options).map(Self)
    }

    pub(super) fn write(&mut self, frame: Frame) -> PolarsResult<()> {
        if frame.rows == 0 {
            return Ok(());
        }
        let (rows, schema) = (frame.rows, Arc::new(frame.schema()));
        let encodings = schema.iter_values().map(|it| get_dtype_encoding(&it.dtype)).collect();
        let arrays = frame.columns.into_iter().map(|column| column.1).collect();
        let (batch, fields) =
            (RecordBatchT::try_new(rows, schema, arrays)?, self.0.parquet_schema().fields().into());
        self.0.write(rows as u64, row_group_iter(batch, encodings, fields, self.0.options()))
    }

    /// `notes` are the file's own keys and values.
    pub(super) fn finish(mut self, notes: &[(&str, &str)]) -> PolarsResult<()> {
        let notes = notes.iter().map(|&(key, value)| KeyValue::new(key.into(), value.to_owned()));
        let schema = schema_to_metadata_key(self.0.schema());
        self.0.end(Some(std::iter::once(schema).chain(notes).collect())).map(drop)
    }
}
