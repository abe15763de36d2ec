use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use super::{Diagnostic, Result, decode};

/// The most bytes in a line.
const LONGEST_LINE: usize = 1 << 20;

/// The lines of a text, however it was saved: UTF-8 or UTF-16 with or without a byte order mark,
/// or Windows-1252, and with any line ending.
pub struct Lines<'a> {
    name: String,
    bytes: Box<dyn BufRead + Send + 'a>,
    raw: Vec<u8>,
    text: String,
    number: usize,
    after_carriage_return: bool,
}

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The name of its file.
    pub file: &'a str,
    /// Its number, from 1.
    pub number: usize,
    /// What it says.
    pub text: &'a str,
}

impl Line<'_> {
    /// Places `fault` on this line.
    pub fn blame(&self, fault: Diagnostic) -> Diagnostic {
        fault.at(self.file, self.number, self.text, 0..self.text.len())
    }
}

impl<'a> Lines<'a> {
    /// Starts to read `bytes`, which messages will call `name`.
    pub fn new(name: &str, bytes: impl Read + Send + 'a) -> Result<Self> {
        let decoded =
            decode::stream(bytes).map_err(|error| Diagnostic::io("read", name, &error))?;
        Ok(Self {
            name: name.to_owned(),
            bytes: Box::new(BufReader::with_capacity(1 << 16, decoded)),
            raw: Vec::new(),
            text: String::new(),
            number: 0,
            after_carriage_return: false,
        })
    }

    /// The name that messages give this text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        if !self.read_raw().map_err(|error| Diagnostic::io("read", &self.name, &error))? {
            return Ok(None);
        }
        self.number += 1;
        let refuse = |cause: &str, cure: &str| {
            Err(Diagnostic::new(format!("{}:{}: {cause}", self.name, self.number), cure))
        };
        if self.raw.len() > LONGEST_LINE {
            return refuse("the line is over the limit of 1 MiB", "break it into shorter lines");
        }
        let text = decode::line(&self.raw);
        // DOS editors end a file with Ctrl-Z, and C programs write the ends of their strings.
        let text = text.trim_start_matches(['\u{feff}', '\0']).trim_end_matches(['\x1a', '\0']);
        match memchr::memchr(0, text.as_bytes()) {
            None => text.clone_into(&mut self.text),
            Some(_) if self.number == 1 => {
                return refuse("this is not text", "check that it is the right file");
            }
            // A crash leaves runs of zeros, which must spoil only their own line.
            Some(_) => self.text = text.replace('\0', "\u{fffd}"),
        }
        Ok(Some(Line { file: &self.name, number: self.number, text: &self.text }))
    }

    fn read_raw(&mut self) -> io::Result<bool> {
        self.raw.clear();
        while self.raw.len() <= LONGEST_LINE {
            let buffer = self.bytes.fill_buf()?;
            let Some(&first) = buffer.first() else { return Ok(!self.raw.is_empty()) };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.bytes.consume(1);
                continue;
            }
            let ending = memchr::memchr2(b'\n', b'\r', buffer);
            let length = ending.unwrap_or(buffer.len());
            self.raw.extend_from_slice(&buffer[..length]);
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.bytes.consume(length + usize::from(ending.is_some()));
            if ending.is_some() {
                break;
            }
        }
        Ok(true)
    }
}

/// Undoes what word processors and web pages do to spaces, dashes and quotation marks.
#[inline]
pub fn plain_punctuation(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let plain = |c: char| match c {
        '\u{200b}' | '\u{feff}' | '\u{ad}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        _ if !c.is_ascii() && c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    Cow::Owned(text.chars().filter_map(plain).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<String>> {
        let mut lines = Lines::new("test", bytes)?;
        let mut all = Vec::new();
        while let Some(line) = lines.next_line()? {
            all.push(line.text.to_owned());
        }
        Ok(all)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved: [Vec<u8>; 8] = [
            "Réti\n\nb\n".into(),
            "\u{feff}Réti\r\n\r\nb".into(),
            "Réti\r\rb\r".into(),
            b"R\xe9ti\n\nb\x1a".into(),
            little("\u{feff}Réti\r\n\r\nb\r\n"),
            little("Réti\n\nb"),
            big("\u{feff}Réti\n\nb"),
            big("Réti\n\nb"),
        ];
        for bytes in saved {
            assert_eq!(read(&bytes).unwrap(), ["Réti", "", "b"], "{bytes:?}");
        }
    }

    #[test]
    fn a_line_that_is_not_utf8_is_windows_1252_whatever_its_neighbours_are() {
        let mixed = b"R\xc3\xa9ti\nTroms\xf8\nNf3\xd7e5 \xb1\nWhite\x92s\xa0\nM\xc3\xbcller";
        assert_eq!(read(mixed).unwrap(), ["Réti", "Tromsø", "Nf3×e5 ±", "White’s\u{a0}", "Müller"]);
    }

    #[test]
    fn binary_data_and_endless_lines_are_refused() {
        assert!(read(b"not\0text").unwrap_err().cause().contains("test:1"));
        assert_eq!(read(b"one\0\n\0two\nth\0ree").unwrap(), ["one", "two", "th\u{fffd}ree"]);
        let endless = Lines::new("test", io::repeat(b'a')).unwrap().next_line().unwrap_err();
        assert!(endless.cause().contains("limit"));
    }
}
