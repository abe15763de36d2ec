//! Other people's tables, read as text.

use std::path::Path;

use counterweight::input::Result;
use polars::prelude::*;

use super::Opened;

/// Whether `path` is a Parquet file with a column under one of these `titles`.
pub(crate) fn has_column(path: &Path, titles: &[&str]) -> Result<bool> {
    Ok(path.is_file() && Opened::at(path)?.find(titles)?.is_some())
}

/// The rows of any table as text, with lists separated by spaces. Each of `wanted` is the titles
/// that one column may have, and the first `required` columns must be there.
pub(crate) fn read_cells<const N: usize>(
    path: &Path,
    wanted: [&[&str]; N],
    required: usize,
) -> Result<impl Iterator<Item = Result<[Option<String>; N]>> + use<N>> {
    let (file, mut names) = (Opened::at(path)?, Vec::new());
    for (index, titles) in wanted.into_iter().enumerate() {
        names.push(if index < required {
            Some(file.require(titles, "add it, or rename another")?)
        } else {
            file.find(titles)?
        });
    }
    Ok(file.rows(names.iter().flatten().cloned().collect(), move |frame| {
        let mut rows = vec![[const { None }; N]; frame.height()];
        for (index, name) in
            names.iter().enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)))
        {
            rows.iter_mut()
                .zip(as_text(frame.column(name)?.as_materialized_series())?)
                .for_each(|(row, cell)| row[index] = cell);
        }
        Ok(rows)
    }))
}

fn as_text(series: &Series) -> PolarsResult<Vec<Option<String>>> {
    let series = series.rechunk();
    let Ok(lists) = series.list() else {
        return Ok(series
            .cast(&DataType::String)?
            .str()?
            .iter()
            .map(|cell| cell.map(String::from))
            .collect());
    };
    let items: Vec<String> = as_text(&lists.get_inner())?
        .into_iter()
        .map(|item| item.unwrap_or("null".into()))
        .collect();
    let ranges = lists.downcast_as_array().offsets().windows(2);
    Ok(ranges.map(|range| Some(items[range[0] as usize..range[1] as usize].join(" "))).collect())
}
