//! Checks whether two rules over named variables agree, and shows a case where they do not.

use boolcore::{Formula, Names};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let names = Names::new(["fever", "cough", "short of breath"])?;
    let old = Formula::parse(r#"atleast(2, fever, cough, "short of breath")"#, &names)?;
    let new = Formula::parse(r#"fever & (cough | "short of breath")"#, &names)?;
    match old.difference(&new, names.count()) {
        None => println!("The rules agree everywhere."),
        Some(point) => {
            let holding: Vec<_> = point.iter_ones().map(|var| names.name(var)).collect();
            println!("The rules differ when just these hold: {}", holding.join(", "));
        }
    }
    Ok(())
}
