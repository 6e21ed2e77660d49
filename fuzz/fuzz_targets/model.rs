#![no_main]

use rules::Model;
use tables::ReadOptions;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(model) = Model::from_json(json) else { return };
    assert_eq!(Model::from_json(&model.to_json()).unwrap(), model);
    let _ =
        (model.to_string(), model.to_sql(&Default::default()), model.to_python(), model.to_pla());
    let file = b"smoker,age,ward\n1,51,east\n0,?,007\n";
    if let Ok((table, _)) = model.read_from(&file[..], &ReadOptions::default(), None) {
        assert_eq!(model.predict(&table).unwrap().iter().len(), 2);
    }
});
