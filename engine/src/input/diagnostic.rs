use std::{fmt, io, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The outcome of anything that reads input.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What is wrong, where, and how to cure it.
///
/// `Display` gives one line; [`as_error`](Self::as_error) also shows the input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    cause: String,
    cure: String,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    file: String,
    line: usize,
    text: String,
    span: Range<usize>,
}

/// Beyond this many characters, a message is quoting input that nobody wants to read again.
const LONGEST_CAUSE: usize = 400;

impl Diagnostic {
    /// A fault with no place yet.
    pub fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
        let cause = cause.into();
        let mut shown: String = cause.chars().take(LONGEST_CAUSE).map(printable).collect();
        if cause.chars().nth(LONGEST_CAUSE).is_some() {
            shown.push('…');
        }
        Self { cause: shown, cure: cure.into(), place: None }
    }

    /// A name that is not among the `known` ones, with the nearest of them as its cure.
    pub fn unknown(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let typed: String = name.to_lowercase().chars().take(100).collect();
        let nearest = known
            .iter()
            .map(|name| {
                (strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase()), name)
            })
            .filter(|&(likeness, _)| likeness >= 0.5)
            .min_by(|a, b| b.0.total_cmp(&a.0));
        let cure = match nearest {
            Some((_, nearest)) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "there is none to choose from here".to_owned(),
            None if known.len() > 30 => format!("use one of {}, …", known[..30].join(", ")),
            None => format!("use one of {}", known.join(", ")),
        };
        Self::new(format!("unknown {kind} `{name}`"), cure)
    }

    /// A failure to `act` ("read", "write") on `file`.
    pub fn io(act: &str, file: impl fmt::Display, error: &io::Error) -> Self {
        use io::ErrorKind::*;
        let cure = match error.kind() {
            NotFound => "check the path",
            IsADirectory => "name a file, not a folder",
            NotADirectory | AlreadyExists => "a file is in the way of a folder: use another path",
            PermissionDenied | ReadOnlyFilesystem => "check its permissions, or use another path",
            StorageFull | QuotaExceeded | FileTooLarge => "free some space and run this again",
            _ => "check that the file is whole and of the right kind",
        };
        Self::new(format!("cannot {act} {file}: {error}"), cure)
    }

    /// Points at the bytes `span` of `text`, a line of `file`, unless a place is known already.
    #[must_use]
    pub fn at(mut self, file: &str, line: usize, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let span = start..text.ceil_char_boundary(span.end.max(start));
        self.place.get_or_insert_with(|| {
            Box::new(Place { file: file.to_owned(), line, text: text.to_owned(), span })
        });
        self
    }

    /// Puts `context` in front of the cause.
    #[must_use]
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.cause = format!("{context}: {}", self.cause);
        self
    }

    /// Adds to the cure.
    #[must_use]
    pub fn advise(mut self, advice: impl fmt::Display) -> Self {
        self.cure = format!("{} {advice}", self.cure);
        self
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The number of the line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The full message of an error, with the faulty input marked.
    pub fn as_error(&self) -> String {
        self.render(Level::ERROR)
    }

    /// The full message of a warning, with the doubtful input marked.
    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let mut group = Group::with_title(level.primary_title(&self.cause));
        if let Some(place) = &self.place {
            let mark = AnnotationKind::Primary.span(place.span.clone());
            let line = Snippet::source(&place.text).line_start(place.line).path(&place.file);
            group = group.element(line.annotation(mark));
        }
        Renderer::plain().render(&[group.element(Level::HELP.message(&self.cure))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}: ", place.file, place.line)?;
        }
        write!(f, "{}; {}", self.cause, self.cure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelling_suggests_the_nearest_name() {
        let fault = Diagnostic::unknown("term", "Knigth", ["king", "knight"]);
        assert_eq!(fault.to_string(), "unknown term `Knigth`; did you mean `knight`?");
        let fault = Diagnostic::unknown("term", "elephant", ["king", "knight"]);
        assert!(fault.to_string().ends_with("use one of king, knight"));
    }

    #[test]
    fn any_span_can_be_shown() {
        for span in [0..0, 1..2, 2..99, 99..100] {
            let shown = Diagnostic::new("cause", "cure").at("a.toml", 7, "é = ü", span).as_error();
            assert!(shown.contains("a.toml:7:") && shown.contains("help: cure"), "{shown}");
        }
    }
}
