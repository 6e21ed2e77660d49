//! The page for a reviewer.

use std::fs;

use rand::RngExt;
use rules::{Dataset, Review};

use crate::support::{assert_refused, table, try_fit};

const HOSTILE: &str = "</svg></pre><script>alert(1)</script><img src=//x>";

#[test]
fn a_report_has_every_part_and_hostile_names_stay_text() {
    for classes in [2, 3] {
        let text = table(&format!("a{HOSTILE},b,y{HOSTILE}"), 600, 1, |_, rng| {
            let [a, b, noise] = [100, 3, 40].map(|values| rng.random_range(0..values));
            format!("{a},{b}{HOSTILE},<b>{}", (a + 30 * b + noise) * classes / 200)
        });
        let (data, folder) = (Dataset::from_text(&text).unwrap(), tempfile::tempdir().unwrap());
        let (table, page) = (folder.path().join("table.csv"), folder.path().join("report.html"));
        fs::write(&table, &text).unwrap();
        let fit = try_fit(&data, |settings| settings.frontier = true).unwrap();
        let review = Review::on(fit.model.clone(), &table, &Default::default()).unwrap();
        for (report, plots, part) in
            [(fit.report(&data), 3, "Smaller and larger rules"), (review.report(), 2, "Drift")]
        {
            report.clone().reproduced_by(HOSTILE).save(&page).unwrap();
            let html = fs::read_to_string(&page).unwrap();
            assert_eq!([html.matches("<svg").count(), html.matches("</svg>").count()], [plots; 2]);
            assert!(
                html.contains(part)
                    && html.contains("alert(1)")
                    && !["<script", "<img", "<b>"].iter().any(|tag| html.contains(tag))
            );
            assert_refused(report.save(&table), &["is not a boollearn report"]);
            assert_refused(fit.model.save(&page), &["is not a boollearn model"]);
        }
    }
}
