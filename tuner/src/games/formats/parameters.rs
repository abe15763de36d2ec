//! The parameters of an SPSA. OpenBench's lines are `name, int or float, start, min, max, c_end, r_end`.
//! Fishtest's lack the second field, and weather-factory's are JSON. Fishtest's are of integers, and
//! so are weather-factory's unless a value or a limit has a fraction.

use std::path::Path;

use counterweight::input::{Diagnostic, Result, Source, plain_punctuation};
use serde::Deserialize;

use super::csv::{Splitter, trimmed};
use crate::base::bad_lines::BadLines;
use crate::base::input;
use crate::base::notation::Notation;
use crate::math::stats::spsa::{Parameter, USUAL_R_END};

const FORM: &str = "write NAME, int or float, START, MIN, MAX, C_END, R_END";
const NUMBERS: usize = 5;

/// The parameters in a file, which must all pass `check`, and the warnings about its bad lines.
pub(crate) fn read(
    path: &Path,
    mut check: impl FnMut(&Parameter) -> Result<()>,
) -> Result<(Vec<Parameter>, Vec<Diagnostic>)> {
    let source = input::source(path)?;
    let mut check =
        |parameter: &Parameter| check_numbers(parameter).and_then(|()| check(parameter));
    let (parameters, warnings) = if source.text().trim_start().starts_with('{') {
        let parameters = of_weather_factory(&source)?;
        parameters.iter().try_for_each(&mut check).map_err(|it| it.within(source.name()))?;
        (parameters, Vec::new())
    } else {
        of_lines(&source, check)?
    };
    if parameters.is_empty() {
        return Err(Diagnostic::new(format!("{} has no parameters", path.display()), FORM));
    }
    Ok((parameters, warnings))
}

fn of_lines(
    source: &Source,
    mut check: impl FnMut(&Parameter) -> Result<()>,
) -> Result<(Vec<Parameter>, Vec<Diagnostic>)> {
    let (mut parameters, mut bad_lines, mut offset) = (Vec::new(), BadLines::default(), 0);
    for line in source.text().split_inclusive('\n') {
        let span = offset..offset + line.trim_end().len();
        offset += line.len();
        let text = line.split('#').next().unwrap_or_default().trim();
        // Before the first parameter, a line without a number is a title.
        let is_title = parameters.is_empty() && !text.contains(|c: char| c.is_ascii_digit());
        if text.contains(char::is_alphanumeric) && !is_title {
            let (parsed, place) = (read_fields(text), |fault| source.blame(span.clone(), fault));
            // A line that can be read, but asks the impossible, is no stray one.
            parsed.iter().try_for_each(&mut check).map_err(place)?;
            bad_lines.note(parsed.map(|it| parameters.push(it)).map(|()| None), place);
        }
    }
    Ok((parameters, bad_lines.finish(source.name())?))
}

fn of_weather_factory(source: &Source) -> Result<Vec<Parameter>> {
    #[derive(Deserialize)]
    struct Entry {
        value: f64,
        min_value: f64,
        max_value: f64,
        step: f64,
    }
    let unreadable = |error: serde_json::Error| {
        let cure = "write each as \"NAME\": {\"value\": 5, \"min_value\": 0, \"max_value\": 9, \"step\": 1}";
        Diagnostic::new(error.to_string(), cure)
    };
    let parameter = |(name, entry): (String, serde_json::Value)| {
        let Entry { value: start, min_value: min, max_value: max, step: c_end } =
            serde_json::from_value(entry).map_err(|error| unreadable(error).within(&name))?;
        let is_integer = [start, min, max].iter().all(|it| it.fract() == 0.0);
        Ok(Parameter { name, is_integer, start, min, max, c_end, r_end: USUAL_R_END })
    };
    let entries = serde_json::from_str::<serde_json::Map<_, _>>(source.text()).map_err(unreadable);
    let parameters = entries.and_then(|entries| entries.into_iter().map(parameter).collect());
    parameters.map_err(|fault| fault.within(source.name()))
}

/// A spreadsheet adds empty cells, and puts a line that was pasted into one cell in quotes.
fn fields(line: &str) -> Vec<String> {
    let mut fields = vec![line.to_owned()];
    for separator in *b"\t;,," {
        if let [only] = &fields[..]
            && only.as_bytes().contains(&separator)
        {
            let mut splitter = Splitter::new(separator);
            let cells = splitter.split(only).iter().map(trimmed);
            fields = cells.filter(|it| !it.is_empty()).map(String::from).collect();
        }
    }
    fields
}

pub(crate) fn parse(line: &str) -> Result<Parameter> {
    read_fields(line).and_then(|parameter| check_numbers(&parameter).map(|()| parameter))
}

fn read_fields(line: &str) -> Result<Parameter> {
    let fields = fields(plain_punctuation(line).trim());
    let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
    let is_type = |field: &str| ["int", "float"].contains(&&field.to_lowercase()[..]);
    let (name, kind, numbers) = match fields[..] {
        [name, kind, ref numbers @ ..] if numbers.len() == NUMBERS => (name, kind, numbers),
        [name, ref numbers @ ..]
            if numbers.len() == NUMBERS && !is_type(numbers[0]) && !is_type(name) =>
        {
            (name, "int", numbers)
        }
        _ => {
            let cause = format!("a parameter has 7 fields, and this has {}", fields.len());
            return Err(Diagnostic::new(cause, FORM));
        }
    };
    if !is_type(kind) {
        return Err(Diagnostic::unknown("type", kind, ["int", "float"]));
    }
    // Between commas, a point can only be a decimal one.
    let is_plain = !line.contains([';', '\t']) && numbers.iter().all(|it| !it.contains(','));
    let notation = if is_plain { Notation::PLAIN } else { Notation::of(numbers, &[]) };
    let number = |at: usize| {
        let fault = || Diagnostic::new(format!("`{}` is not a number", numbers[at]), FORM);
        notation.read(numbers[at])?.ok_or_else(fault)
    };
    Ok(Parameter {
        name: name.to_owned(),
        is_integer: kind.eq_ignore_ascii_case("int"),
        start: number(0)?,
        min: number(1)?,
        max: number(2)?,
        c_end: number(3)?,
        r_end: number(4)?,
    })
}

fn check_numbers(parameter: &Parameter) -> Result<()> {
    let &Parameter { ref name, is_integer, start, min, max, c_end, r_end } = parameter;
    let (cause, cure) = match () {
        () if [min, max, c_end, r_end].iter().any(|it| it.abs() > 1e15) => {
            ("has a number over the limit of 1e15", "use a smaller one")
        }
        () if !(min <= start && start <= max) => {
            ("starts outside its range", "put START from MIN to MAX")
        }
        () if is_integer && (min.fract() != 0.0 || max.fract() != 0.0) => {
            ("is an int with a fractional limit", "make MIN and MAX whole")
        }
        () if c_end < 0.0 || r_end < 0.0 => {
            ("has a negative step", "make C_END and R_END at least 0")
        }
        () => return Ok(()),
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
            "\"Move Overhead, int, 10, -5, 100, 2.5, 0.002\";;",
            "\"Move Overhead, int, 10, -5, 100, 2.5, 0.002\",,",
            "Move Overhead, int, 10, -5, 100, 2.5, 0.002;;",
            ",Move Overhead,int,10,-5,100,\"2,5\",\"2,00E-03\",,",
            "Move Overhead\tint\t10\t-5\t100\t2.50\t0.002",
        ] {
            assert_eq!(write(&parse(line).unwrap()), clean);
        }
        assert_eq!(parse("x;int;1.200;0;2.000;50;0,002").unwrap().start, 1200.0);
        for line in [
            "x, int, 1, 2, 3, 1, 1",
            "x, int, 1, 0, 3, 1",
            "x, int, nan, 0, 3, 1, 1",
            "x, 1, 0, 3, -1, 1",
            "",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
