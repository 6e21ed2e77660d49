//! What the targets for tables share.

use rules::{Dataset, Model, Roles, Settings};
use tables::{Format, ReadOptions};

/// Reads `file` and fits a rule. If that succeeds, the model must find the same cells in it again.
pub fn read_twice(file: &[u8], options: &ReadOptions) {
    let Ok(data) = Dataset::from_reader(file, options, &Roles::default()) else { return };
    if data.rows() * data.inputs().columns().len() > 1 << 12 {
        return;
    }
    let fit = rules::fit(&data, &Settings::default()).unwrap();
    let _ = (fit.to_string(), fit.to_json(), fit.report(&data).to_html());
    let model = fit.model;
    assert_eq!(Model::from_json(&model.to_json()).unwrap(), model);
    let classes = |table| Vec::from_iter(model.predict(table).unwrap().iter().map(|row| row.class));

    // A PLA's rows depend on its output, and rows without a label come back only now.
    let again = model.read_from(file, options, None);
    if options.format != Some(Format::Pla) && data.notes().is_empty() {
        assert_eq!(classes(&again.unwrap().0), classes(data.inputs()));
    }
}
