//! `table`, and charts as files.

use crate::grids::GRID;
use crate::sandbox::{Sandbox, files_under};

const NAME: &str = "=a|b_c & 5% <i>";

fn with_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("grid.toml", GRID);
    sandbox.json("run grid.toml --out grid");
    sandbox.json(&format!(
        "tournament 'pst,name={NAME}' rival rogers --games 4 --nodes 9 --out league"
    ));
    sandbox
}

#[test]
fn each_format_has_a_row_for_each_step_and_keeps_names_as_text() {
    let sandbox = with_runs();
    sandbox.json("table grid league --to all.csv");
    let mut reader = csv::Reader::from_path(sandbox.path("all.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().flatten().collect();
    let last_cell = &sandbox.json("run grid")["steps"][5];
    assert_eq!((rows.len(), &rows[5]["nodes"][..], &rows[5]["seed"][..]), (7, "30", "3"));
    assert_eq!(rows[5]["elo_low"], last_cell["elo_low"].to_string());

    for (file, name, lines) in [
        ("t.csv", "'=a|b_c & 5% <i>", 4),
        ("t.md", r"=a\|b_c &amp; 5% &lt;i&gt;", 5),
        ("t.tex", r"=a\textbar{}b\_c \& 5\% \textless{}i\textgreater{}", 9),
    ] {
        sandbox.json(&format!("table league --rows players --columns 'name,elo*' --to {file}"));
        let text = sandbox.read(file);
        assert!(text.contains(name) && text.lines().count() == lines, "{text}");
    }
    for (flags, words) in [
        ("--to t.xlsx", [".xlsx", ".parquet"]),
        ("--rows player", ["player", "`players`?"]),
        ("--columns nods", ["nods", "`nodes`?"]),
    ] {
        sandbox.refuses(&format!("table grid {flags}"), &words);
    }
}

#[test]
#[ignore = "needs Python's pyarrow"]
fn parquet_keeps_the_types_of_its_columns() {
    let sandbox = with_runs();
    sandbox.json("table grid league --rows players --to t.parquet");
    let script = "import pyarrow.parquet as p; t = p.read_table('t.parquet'); \
        print(*(t.schema.field(it).type for it in ['nodes', 'elo', 'chess960']), *t['name'].to_pylist())";
    let printed =
        crate::sandbox::printed_by(&mut sandbox.shell(&format!("python3 -c \"{script}\"")));
    assert!(printed.starts_with("int64 double bool") && printed.contains(NAME), "{printed}");
}

#[test]
fn every_chart_of_a_report_can_be_saved() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("runs/fit", "fit");
    sandbox.json("report fit --out page.html --charts charts");
    let files = files_under(&sandbox.path("charts"));
    assert_eq!(files.len(), sandbox.read("page.html").matches("<figure").count());
    assert!(files.iter().any(|file| file.contains("men_square")), "{files:?}");
    assert!(files.iter().all(|file| sandbox.read(&format!("charts/{file}")).starts_with("<svg")));
}

#[test]
fn a_setting_that_only_one_run_has_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.json("match pst rogers --games 2 --nodes 9 --out plain");
    sandbox.json("match pst rogers --games 2 --nodes 9 --book theory --out booked");
    let (table, _) = sandbox.run("table plain booked");
    assert!(table.contains("theory"), "{table}");
}
