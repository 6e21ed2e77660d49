//! Where marks land, and what becomes of awkward values and text.

use plots::{Axis, Mark, Plot, Scale, Series, Style};

fn svg(x: Scale, y: Scale, style: Style, points: &[(f64, f64)]) -> Option<String> {
    let series = Series::new("a", style, points.iter().map(|&(x, y)| Mark::new(x, y)));
    Plot::new("", Axis::new("x", x), Axis::new("y", y)).with(series).svg()
}

#[test]
fn marks_land_where_their_scales_say() {
    // The area is 292 wide and 200 high, and heights are measured from its top.
    let points = [(1.0, 10.0), (0.0, -10.0), (0.5, 5.0)];
    let linear = svg(Scale::Between(0.0, 1.0), Scale::Linear, Style::Curve(0), &points).unwrap();
    assert!(linear.contains("M0.0 200.0L146.0 50.0L292.0 0.0") && linear.contains(">−10<"));

    let log =
        svg(Scale::Linear, Scale::Auto, Style::Points(0), &[(0.0, 1.0), (1.0, 3.0), (2.0, 9.0)]);
    let log = log.unwrap();
    assert!(
        log.contains("M146.0 100.0m") && log.contains("y (log scale)") && !log.contains("L146")
    );
}

#[test]
fn awkward_values_give_a_sound_drawing_or_none() {
    let scales = [
        Scale::Auto,
        Scale::Linear,
        Scale::Between(1.0, 1.0),
        Scale::Grid(vec![0.0]),
        Scale::Categories(vec![]),
    ];
    let values = [0.0, -0.0, 5.0, -5.0, 1e-300, 1e300, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY];
    for scale in scales {
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            let drawn = svg(scale.clone(), scale.clone(), Style::Band(9), &[(a, a), (b, b)]);
            assert_eq!(drawn.is_some(), a.is_finite() || b.is_finite());
            let drawn = drawn.unwrap_or_default();
            assert!(!drawn.contains("NaN") && !drawn.contains("inf"), "{scale:?} {a} {b}");
        }
    }
    assert_eq!(svg(Scale::Auto, Scale::Auto, Style::Guide, &[(0.0, 0.0), (1.0, 1.0)]), None);
}

#[test]
fn text_stays_text() {
    let text = "<b>&\u{1b}";
    let x = Axis::new(text, Scale::Categories(vec![text.into()]));
    let plot = Plot::new(text, x, Axis::new(text, Scale::Auto));
    let svg = plot.with(Series::new(text, Style::Band(0), [Mark::new(0.0, 1.0)])).svg().unwrap();
    assert!(!svg.contains("<b>") && !svg.contains('\u{1b}'));
    assert_eq!(svg.matches("&#60;b&#62;&#38;").count(), 5);
}

#[test]
fn a_log_axis_has_a_tick_under_its_lowest_mark_and_a_break_after_0() {
    let draw = |xs: [f64; 3]| {
        let points = Vec::from_iter(xs.into_iter().zip([300.0, 4e3, 9e4]));
        svg(Scale::Grid(xs.into()), Scale::Auto, Style::Band(0), &points).unwrap()
    };
    let with_zero = draw([0.0, 1.0, 64.0]);
    assert!(with_zero.contains(">100<") && with_zero.contains("class=\"break\""));
    assert!(!draw([1.0, 8.0, 64.0]).contains("break") && !draw([0.0, 1.0, 2.0]).contains("break"));
}

#[test]
fn crosses_stand_above_the_scale_and_signs_are_named_only_if_drawn() {
    let draw = |series: Series| {
        let x = Axis::new("x", Scale::Between(0.0, 1.0));
        let plot = Plot::new("", x, Axis::new("y", Scale::Auto));
        plot.crosses_mean("lost").rings_mean("rough").with(series).svg().unwrap()
    };
    let crossed = draw(Series::new("a", Style::Band(0), []).crossed([0.5, f64::NAN]));
    assert!(crossed.contains("class=\"crosses\" d=\"M146.0 -14m") && !crossed.contains("NaN"));
    assert!(crossed.contains(">a<") && crossed.contains(">lost<") && !crossed.contains("rough"));
    let ringed = draw(Series::new("a", Style::Band(0), [Mark::new(0.5, 1.0).ringed(true)]));
    assert!(ringed.contains("class=\"rings\" d=\"M146.0 0.0m"));
    assert!(ringed.contains(">rough<") && !ringed.contains("lost"));
}
