//! What the targets for tables share.

use boolcore::{KTerm, Literal, Outer};
use tables::{Condition, Dataset, LabelOptions, Model, ReadOptions, Test, Values};

/// Reads `file`. If that succeeds, a model of its columns must find the same cells in it again.
pub fn read_twice(file: &[u8], options: &ReadOptions) {
    let Ok(data) = Dataset::from_reader(file, options, &LabelOptions::default()) else { return };
    let conditions = Vec::from_iter(data.inputs.columns().iter().take(8).map(|column| {
        let test = match column.values() {
            Values::Flags(_) => Test::Flag,
            Values::Numbers(_) => Test::AtMost(1.5),
            Values::Categories(all) => {
                all.level(0).map_or(Test::Missing, |level| Test::Is(level.into()))
            }
        };
        Condition::new(column.name(), test)
    }));
    let terms = (0..conditions.len()).map(|var| vec![Literal::new(var, true)].into());
    let rule = KTerm::new(terms.collect(), Outer::Odd).unwrap();
    let model = Model::new(&data, &conditions, &rule).unwrap();
    assert_eq!(Model::from_json(&model.to_json()).unwrap(), model);
    let labels = model.predict(&data.inputs).unwrap();
    assert_eq!(labels.len(), data.labels.len());

    // A PLA's rows depend on its output, and rows without a label come back only now.
    let again = model.read_from(file, options);
    let same_rows = options.format != Some(tables::Format::Pla) && data.inputs.notes().is_empty();
    if same_rows {
        assert_eq!(model.predict(&again.unwrap()).unwrap(), labels);
    }
}
