//! The whole command, from its start to its exit.

use std::fs;

use anyhow::Ok;

use crate::case::{BOOLLEARN, Case};
use crate::files::{FORMATS, ROWS, TRIALS, model, results, run_trials};
use crate::samples::{read_once, table_file, tiny_trials, write_table};

pub(crate) fn cases() -> Vec<Case> {
    let fits = FORMATS.map(|(format, sizes)| {
        let line = move |rows| format!("fit {}", table_file(format, rows));
        Case::command(&format!("fit {format}"), sizes, line)
            .after(move |rows| write_table(format, rows))
    });
    let save_model = |terms: usize| {
        write_table("csv", ROWS.0)?;
        Ok(model(terms)?.save(format!("model-{terms}.json"))?)
    };
    let exports = ["sql", "python", "pla"].map(|language| {
        let line = move |terms| format!("export model-{terms}.json --to {language}");
        Case::command(&format!("export to {language}"), (2, 50, "terms"), line).after(save_model)
    });
    let exact =
        [("exact", ""), ("exact with a journal", "--journal SCRATCH")].map(|(name, options)| {
            Case::command(name, (100, 3000, "variables"), move |vars| {
                let target = read_once(vars, 9, 7).expect("63 literals fit");
                format!("exact --vars {vars} {options} -- '{BOOLLEARN}' teach '{target}' --lies 16")
            })
        });
    let others = [
        Case::command("start-up", (1, 1, "run"), |_| "--version".into()),
        Case::command("exact against many lies", (10, 1000, "lies"), |lies| {
            let target = read_once(100, 9, 7).expect("63 literals fit");
            format!("exact --vars 100 -- '{BOOLLEARN}' teach '{target}' --liar first --lies {lies}")
        }),
        Case::command("predict", ROWS, |rows| {
            format!("predict model-5.json {}", table_file("csv", rows))
        })
        .after(move |rows| write_table("csv", rows).and(save_model(5))),
        Case::command("probe a shell script", (12, 150, "options"), |options| {
            let script = r#"case " $* " in *" -o2 "*"-o9 "*) exit 1; esac"#;
            format!(
                "probe --options options-{options} --journal SCRATCH -- sh -c '{script}' sh {{}}"
            )
        })
        .after(|options| {
            let lines: Vec<String> = (0..options).map(|i| format!("-o{i}")).collect();
            Ok(fs::write(format!("options-{options}"), lines.join("\n"))?)
        }),
        Case::command("experiment", TRIALS, |trials| {
            format!("experiment {trials}.toml --out SCRATCH")
        })
        .after(|trials| Ok(fs::write(format!("{trials}.toml"), tiny_trials(trials))?)),
        Case::command("report", TRIALS, |trials| format!("report {}", results(trials)))
            .after(|trials| run_trials(trials, results(trials).as_ref())),
    ];
    fits.into_iter().chain(exports).chain(exact).chain(others).collect()
}
