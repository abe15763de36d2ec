//! Which edition a set is read in, and what it keeps when it is written.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Result, Source};
use counterweight::{Edition, Set};

const FIRST: Edition = Edition::FIRST;
const NEWEST: Edition = Edition::NEWEST;

fn load(edition: Edition, reference: &str, files: &[(&str, &str)]) -> Result<Set> {
    Set::load_in(edition, reference, Path::new(""), &|path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        let (name, text) = found.ok_or_else(|| Diagnostic::new("no such file", "check it"))?;
        Ok(Source::new(name, text))
    })
}

fn parse(edition: Edition, text: &str) -> Result<Set> {
    load(edition, "my.toml", &[("my.toml", text)])
}

/// The edition whose defaults the set has, as it writes it.
fn edition_of(set: &Set) -> Edition {
    set.to_toml(&[]).parse::<toml::Table>().unwrap()["edition"].clone().try_into().unwrap()
}

#[test]
fn an_edition_is_a_bare_number() {
    assert_eq!((FIRST.to_string(), FIRST.number(), "1".parse()), ("1".into(), 1, Ok(FIRST)));
    assert_eq!(toml::to_string(&BTreeMap::from([("edition", FIRST)])).unwrap(), "edition = 1\n");
    for (value, message) in [
        ("0", "there is no edition 0; use a number from 1 to"),
        ("-1", "there is no edition -1"),
        ("99", "edition 99 is newer than this release"),
        ("'one'", "number"),
    ] {
        assert!(value.parse::<Edition>().unwrap_err().to_string().contains(message), "{value}");
        let fault = parse(NEWEST, &format!("\nedition = {value}")).unwrap_err().to_string();
        assert!(fault.starts_with("my.toml:2: ") && fault.contains(message), "{fault}");
    }
}

#[test]
fn a_set_has_its_own_edition_or_that_of_its_reader() {
    let files = [("typed.toml", "material.pawn = 1"), ("old.toml", "format = 1")];
    let newest = format!("format = 1\nedition = {NEWEST}");
    for (text, own) in [
        ("material.pawn = 1", None),
        ("extends = 'modern'", None),
        ("extends = 'chessmate-printed'", None),
        ("extends = 'typed.toml'", None),
        ("format = 1", Some(FIRST)),
        ("format = 1\nextends = 'modern'", Some(FIRST)),
        ("edition = 1\nextends = 'modern'", Some(FIRST)),
        ("edition = 1\nextends = 'typed.toml'", Some(FIRST)),
        ("edition = 2\nextends = 'modern@1'", Some(FIRST)),
        ("extends = 'old.toml'", Some(FIRST)),
        (&newest, Some(NEWEST)),
    ] {
        for reader in [FIRST, NEWEST] {
            let set = load(reader, "my.toml", &[("my.toml", text), files[0], files[1]]).unwrap();
            assert_eq!(edition_of(&set), own.unwrap_or(reader), "{text} in {reader}");
        }
    }
}

#[test]
fn every_built_in_set_has_the_edition_that_it_is_named_with() {
    for edition in (1..=NEWEST.number()).map(|number| number.to_string().parse().unwrap()) {
        for name in Set::built_in_names() {
            let Ok(set) = Set::built_in(&format!("{name}@{edition}")) else {
                assert_ne!(edition, NEWEST, "{name}");
                continue;
            };
            assert_eq!(edition_of(&set), edition, "{name}");
            assert_eq!(load(edition, name, &[]), Ok(set));
        }
    }
}

#[test]
fn a_faulty_name_says_which_half_is_wrong() {
    for (reference, message) in [
        ("modern@9", "modern@9: edition 9 is newer than this release"),
        ("modern@x", "modern@x: `x` is not an edition"),
        ("modern@", "is not an edition"),
        ("nosuch@1", "unknown set `nosuch`"),
        ("modren@1", "did you mean `modern`?"),
    ] {
        let fault = Set::built_in(reference).unwrap_err().to_string();
        assert!(fault.contains(message), "{fault}");
    }
    for path in ["modern@1.toml", "me@home/modern@1"] {
        assert_eq!(load(NEWEST, path, &[(path, "material.pawn = 1")]).unwrap().terms().len(), 1);
    }
}

#[test]
fn a_written_set_keeps_its_edition_whoever_reads_it() {
    for (writer, reader) in [(FIRST, NEWEST), (NEWEST, FIRST)] {
        let set = load(writer, "modern", &[]).unwrap();
        let embedded = Source::new("run.toml", &set.to_toml(&["sets", "a"]));
        let sets = Set::parse_each_in(reader, &embedded, "sets", &|_| unreachable!()).unwrap();
        for read in [&sets["a"], &parse(reader, &set.to_toml(&[])).unwrap()] {
            assert_eq!((read, edition_of(read)), (&set, writer));
        }
    }
}

#[test]
fn the_edition_alone_does_not_make_sets_differ() {
    let old = Set::built_in("modern@1").unwrap();
    let text = old.to_toml(&[]).replace("edition = 1", &format!("edition = {NEWEST}"));
    let new = parse(NEWEST, &text).unwrap();
    assert_eq!((edition_of(&new), &new), (NEWEST, &old));
}

#[test]
fn searches_differ_by_the_settings_in_effect() {
    let differences = |ours: &str, theirs: &str| {
        let [ours, theirs] = [ours, theirs].map(|it| parse(FIRST, &format!("search = {{{it}}}")));
        ours.unwrap().search_differences(&theirs.unwrap())
    };
    assert_eq!(differences("", "null_move = true"), [""; 0]);
    assert_eq!(
        differences("null_move = false, clock = 'chessmate'", "razoring_margin = 1"),
        ["null_move", "razoring_margin", "clock"]
    );
    assert_eq!(
        differences(
            "plain = true, null_move = false, razoring_margin = 1",
            "plain = true, history_bonus = 1"
        ),
        ["history_bonus"]
    );
    let against_plain = differences("plain = true", "null_move = false");
    let has = |name: &str| against_plain.iter().any(|it| it == name);
    assert!(has("plain") && has("razoring") && !has("null_move"), "{against_plain:?}");
}
