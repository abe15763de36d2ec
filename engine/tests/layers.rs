//! The engine's modules form layers, and the checker that says so can be trusted.

mod layering;

use std::panic::{UnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

#[test]
fn each_module_imports_only_from_lower_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    layering::check(
        &src,
        &[
            &["cpu", "input", "tables"],
            &["chess", "edition"],
            &["board", "score", "settings"],
            &["catalogue"],
            &["set"],
            &["eval"],
            &["search"],
            &["bench"],
        ],
    );
    layering::check_siblings(&src.join("catalogue"));
}

/// Writes a crate of these files, and returns its folder.
fn planted(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let src = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (file, text) in files {
        std::fs::create_dir_all(src.join(file).parent().unwrap()).unwrap();
        std::fs::write(src.join(file), text).unwrap();
    }
    src
}

/// The message of a check that fails, or an empty one.
fn complaint(check: impl FnOnce() + UnwindSafe) -> String {
    catch_unwind(check).err().map_or(String::new(), |panic| *panic.downcast().unwrap())
}

#[test]
fn a_planted_violation_is_caught_however_it_is_spelt() {
    let root = "mod base; mod low; mod peer; mod high; pub use high::Top as Summit; fn shared() {}";
    let layers: &[&[&str]] = &[&["base"], &["low", "peer"], &["high"]];
    let later = "from `high`, which is in a later layer";
    for (code, expected) in [
        ("use crate::high::Top;", "inner.rs imports `crate::high::Top` from `high`"),
        ("use crate::high;", later),
        ("use crate::{base::Floor, high::{self, Top}};", later),
        ("use super::super::high::Top;", later),
        ("use crate::Summit;", later),
        ("use crate as root; fn f(_: root::Summit) {}", later),
        ("fn f() { println!(\"{}\", crate::high::size::<u8>()); }", later),
        ("macro_rules! m { () => { $crate::high::Top } }", later),
        ("mod deep { struct S(pub super::super::super::high::Top); }", later),
        ("#[cfg(test)] use std::fmt; use crate::high::Top;", later),
        ("use crate::peer::Thing;", "from `peer`, which is in the same layer"),
        ("fn f() { crate::shared() }", "from the crate root"),
        ("use crate::*;", "from the crate root"),
        ("use crate::base::Floor; use super::Own; pub(in crate::low) fn f() {}", ""),
        ("/// [`crate::high::Top`]\nconst S: &str = \"crate::high\"; fn f(high: u8) {}", ""),
        ("#[cfg(test)] mod tests { use crate::high::Top; }", ""),
    ] {
        let src = planted(
            "layers",
            &[
                ("lib.rs", root),
                ("base.rs", ""),
                ("peer.rs", ""),
                ("high.rs", "use crate::low::Own;"),
                ("low/mod.rs", "mod inner;"),
                ("low/inner.rs", code),
            ],
        );
        let found = complaint(|| layering::check(&src, layers));
        assert!(
            found.contains(expected) && found.is_empty() == expected.is_empty(),
            "{code}: {found}"
        );
    }
}

#[test]
fn the_list_must_name_every_module_and_no_other() {
    let src = planted("list", &[("lib.rs", "mod a {} mod b {} #[cfg(test)] mod testing;")]);
    assert_eq!(
        complaint(|| layering::check(&src, &[&["a", "gone"]])),
        "the layers are broken:\n`b` is in no layer\n`gone` is in a layer, but is not a module"
    );
}

#[test]
fn a_planted_cycle_of_siblings_is_caught() {
    for (code, is_cycle) in [
        ("use super::a::First;", true),
        ("use super::First;", true),
        ("use crate::steps; fn f(_: steps::a::First) {}", true),
        ("use super::*; fn f(_: a::First) {}", true),
        ("use super::Step;", false),
    ] {
        let src = planted(
            "siblings",
            &[
                ("lib.rs", "mod steps;"),
                ("steps/mod.rs", "mod a; mod b; mod c; use a::First; trait Step {}"),
                ("steps/a/mod.rs", "use crate::steps::b::Second;"),
                ("steps/b/mod.rs", "use super::c::Third;"),
                ("steps/c/mod.rs", code),
            ],
        );
        let found = complaint(|| layering::check_siblings(&src.join("steps")));
        assert_eq!(found.contains("`super::c::Third` from `c`"), is_cycle, "{code}: {found}");
        assert_eq!(found.is_empty(), !is_cycle, "{code}: {found}");
    }
}
