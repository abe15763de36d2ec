//! OpenBench's lines for SPSA: `name, int or float, start, min, max, c_end, r_end`. Fishtest's lack
//! the second field, and are of integers.

use std::path::Path;

use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::csv;
use crate::base::input;
use crate::math::stats::spsa::Parameter;

const FORM: &str = "write NAME, int or float, START, MIN, MAX, C_END, R_END";

/// The parameters in a file, each as `check` passes it.
pub(crate) fn read(
    path: &Path,
    mut check: impl FnMut(&Parameter) -> Result<()>,
) -> Result<Vec<Parameter>> {
    let source = input::source(path)?;
    let (mut parameters, mut offset) = (Vec::new(), 0);
    for line in source.text().split_inclusive('\n') {
        let span = offset..offset + line.trim_end().len();
        offset += line.len();
        let text = line.split('#').next().unwrap_or_default().trim();
        // Before the first parameter, a line without a number is a title.
        let is_title = parameters.is_empty() && !text.contains(|c: char| c.is_ascii_digit());
        if text.contains(char::is_alphanumeric) && !is_title {
            let parameter = parse(text).and_then(|it| check(&it).map(|()| it));
            parameters.push(parameter.map_err(|fault| source.blame(span, fault))?);
        }
    }
    if parameters.is_empty() {
        return Err(Diagnostic::new(format!("{} has no parameters", path.display()), FORM));
    }
    Ok(parameters)
}

pub(crate) fn parse(line: &str) -> Result<Parameter> {
    let line = plain_punctuation(line);
    let separator =
        [';', '\t'].into_iter().find(|&it| line.matches(it).count() >= 5).unwrap_or(',');
    // OpenBench knows no quoting, and a spreadsheet may have put the whole line in quotes.
    let line = line.trim().trim_end_matches(separator);
    let mut reader = csv::line_reader(separator as u8).quoting(false).from_reader(line.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    let fields: Vec<&str> = record.iter().map(|it| it.trim().trim_matches('"')).collect();
    let (name, kind, numbers) = match fields[..] {
        [name, kind, ref numbers @ ..] if numbers.len() == 5 => {
            (name, kind.to_lowercase(), numbers)
        }
        [name, ref numbers @ ..]
            if numbers.len() == 5 && !["int", "float"].contains(&numbers[0]) =>
        {
            (name, "int".to_owned(), numbers)
        }
        _ => {
            return Err(Diagnostic::new(
                format!("a parameter has 7 fields, and this has {}", fields.len()),
                FORM,
            ));
        }
    };
    if !["int", "float"].contains(&&kind[..]) {
        return Err(Diagnostic::unknown("type", &kind, ["int", "float"]));
    }
    let number = |at: usize| {
        let number = numbers[at].replace(',', ".").parse().ok().filter(|it: &f64| it.abs() <= 1e15);
        number.ok_or_else(|| Diagnostic::new(format!("`{}` is not a number", numbers[at]), FORM))
    };
    let (start, min, max, c_end, r_end) =
        (number(0)?, number(1)?, number(2)?, number(3)?, number(4)?);
    let is_integer = kind == "int";
    let (cause, cure) = match () {
        () if name.is_empty() => ("has no name", FORM),
        () if !(min <= start && start <= max) => {
            ("starts outside its range", "put START from MIN to MAX")
        }
        () if is_integer && (min.fract() != 0.0 || max.fract() != 0.0) => {
            ("is an int with a fractional limit", "make MIN and MAX whole")
        }
        () if c_end <= 0.0 || r_end < 0.0 => {
            ("has no step", "make C_END above 0, and R_END at least 0")
        }
        () => {
            return Ok(Parameter {
                name: name.to_owned(),
                is_integer,
                start,
                min,
                max,
                c_end,
                r_end,
            });
        }
    };
    Err(Diagnostic::new(format!("the parameter `{name}` {cause}"), cure))
}

/// With OpenBench's comma and space, and no quoting, so that it can be pasted there.
pub(crate) fn write(parameter: &Parameter) -> String {
    let Parameter { name, is_integer, start, min, max, c_end, r_end } = parameter;
    let kind = if *is_integer { "int" } else { "float" };
    format!("{name}, {kind}, {start}, {min}, {max}, {c_end}, {r_end}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dialect_gives_the_same_parameter() {
        let clean = "Move Overhead, int, 10, -5, 100, 2.5, 0.002\n";
        for line in [
            clean,
            "Move Overhead,10,-5,100,2.5,0.002",
            "Move Overhead;INT;10.0;−5;100;2,5;0,002;",
            "\"Move Overhead\", \"int\",10,-5,100,2.5,\"0.002\"",
            "\"Move Overhead, int, 10, -5, 100, 2.5, 0.002\"",
        ] {
            assert_eq!(write(&parse(line).unwrap()), clean);
        }
        for line in [
            "x, int, 1, 2, 3, 1, 1",
            "x, int, 1, 0, 3, 1",
            "x, int, nan, 0, 3, 1, 1",
            "x, 1, 0, 3, 0, 1",
            "",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
