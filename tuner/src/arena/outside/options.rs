//! The options that an engine says it has.

use counterweight::input::{Diagnostic, Result};

pub(super) enum OptionType {
    Number(i64, i64),
    Switch,
    Choice(Vec<String>),
    Text,
    Nothing,
}

#[derive(Default)]
pub(super) struct Options(Vec<(String, OptionType)>);

impl Options {
    pub(super) fn add(&mut self, name: &str, option_type: OptionType) {
        self.0.push((name.trim().to_owned(), option_type));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|option| option.0.eq_ignore_ascii_case(name))
    }

    /// The option's own spelling and the value to send, with `booleans` for false and true.
    pub(super) fn check(
        &self,
        name: &str,
        value: &str,
        booleans: [&str; 2],
    ) -> Result<(&str, Option<String>)> {
        let known = self.0.iter().find(|option| option.0.eq_ignore_ascii_case(name));
        let (name, option_type) = known
            .ok_or_else(|| Diagnostic::unknown("option", name, self.0.iter().map(|it| &it.0)))?;
        let refuse = |cure: String| {
            Err(Diagnostic::new(format!("the option `{name}` cannot be `{value}`"), cure))
        };
        let value = match (option_type, &value.to_lowercase()[..]) {
            _ if value.contains(char::is_control) => return refuse("keep it on one line".into()),
            (OptionType::Nothing, _) => return Ok((name, None)),
            (OptionType::Text, _) => value,
            (OptionType::Switch, "false" | "0" | "off") => booleans[0],
            (OptionType::Switch, "true" | "1" | "on") => booleans[1],
            (OptionType::Switch, _) => return refuse("use true or false".into()),
            (&OptionType::Number(least, most), _)
                if value.parse().is_ok_and(|it| (least..=most).contains(&it)) =>
            {
                value
            }
            (OptionType::Number(least, most), _) => {
                return refuse(format!("use a whole number from {least} to {most}"));
            }
            (OptionType::Choice(choices), _) => {
                match choices.iter().find(|it| it.eq_ignore_ascii_case(value)) {
                    Some(choice) => choice,
                    None => return refuse(format!("use one of {}", choices.join(", "))),
                }
            }
        };
        Ok((name, Some(value.to_owned())))
    }
}
