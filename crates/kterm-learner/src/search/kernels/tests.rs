//! The search's kernels against plain loops over rows.

use boolcore::{Bits, Columns, Literal, Point};
use oracles::Rng;
use rand::{RngExt, SeedableRng};

use super::{PackedColumns, STRIP, Scan, ScanCell, Selection, Tile, Tiles, and_into, full_add};

fn tiles(points: &[Point]) -> Tiles {
    let band = |band: usize| {
        points
            .chunks(64)
            .map(move |rows| Tile::from_rows(rows.iter().map(|row| row.as_bits().words()[band])))
    };
    Tiles::new(
        (0..points[0].len().div_ceil(64)).flat_map(band).collect(),
        points.len().div_ceil(64),
    )
}

/// The entropy of the labels in each group of rows, summed.
fn entropy(rows: impl Iterator<Item = (usize, usize)>) -> f64 {
    let mut groups = [[0.0f64; 2]; 16];
    rows.for_each(|(group, label)| groups[group][label] += 1.0);
    let spread = |count: f64| count * count.max(1.0).log2();
    groups.iter().map(|[p, q]| spread(p + q) - spread(*p) - spread(*q)).sum()
}

#[test]
fn a_scan_gives_the_entropy_saved_by_each_literal() {
    for seed in 0..24 {
        let mut rng = Rng::seed_from_u64(seed);
        let (vars, rows) = (rng.random_range(2..140), rng.random_range(1..1500));
        let points = Vec::from_iter((0..rows).map(|_| Point::random(vars, &mut rng)));
        let lean = [0.0, 1.0, -1.0][seed as usize % 3];
        let cell_count = if lean == 0.0 { rng.random_range(1..6) } else { 1 };
        let cell = Vec::from_iter((0..rows).map(|_| rng.random_range(0..cell_count)));
        let label =
            Vec::from_iter(points.iter().map(|p| usize::from(p.get(0) && rng.random_bool(0.8))));
        let (mut all, tiles) = (Selection::default(), tiles(&points));
        for run in 0..2 * cell_count {
            all.push(0, Bits::from_iter((0..rows).map(|r| 2 * cell[r] + label[r] == run)).words());
        }
        let parent = Literal::new(1, rng.random());
        let inside = all.narrowed(&tiles, parent);
        for run in 0..2 * cell_count {
            let expected = Vec::from_iter(all.rows(run).filter(|&row| parent.eval(&points[row])));
            assert_eq!((inside.count(run), inside.rows(run).collect()), (expected.len(), expected));
        }

        // The rows of each cell move to the next, and those of the last to the first.
        let cells = Vec::from_iter((0..cell_count).map(|cell| ScanCell {
            rows: [all.count(2 * cell), all.count(2 * cell + 1)],
            source: Some((cell + cell_count - 1) % cell_count),
        }));
        let bonuses = vec![[-2.0; STRIP]; vars.div_ceil(STRIP)];
        let gains =
            Scan { tiles: &tiles, cells: &cells, inside: &inside, lean, bonuses: &bonuses }.gains();
        let grouped =
            |group: &dyn Fn(usize) -> usize| entropy((0..rows).map(|r| (group(r), label[r])));
        let parent_rows = points.iter().filter(|point| parent.eval(point)).count();
        for literal in (0..2 * vars).map(Literal::from_index) {
            let holds =
                |row: usize| usize::from(parent.eval(&points[row]) && literal.eval(&points[row]));
            let count = |label_of: usize| {
                (0..rows).filter(|&r| label[r] == label_of).map(holds).sum::<usize>()
            };
            let leaning =
                (count(0) * cells[0].rows[1]) as f32 - (count(1) * cells[0].rows[0]) as f32;
            let sign = if lean * leaning < 0.0 { -1.0 } else { 1.0 };
            let free = sign * (grouped(&|r| cell[r]) - grouped(&|r| 2 * cell[r] + holds(r)));
            let tied = grouped(&|_| 0) - grouped(&|r| (cell[r] + holds(r)) % cell_count);
            let gains = &gains[literal.var() / STRIP];
            for (found, expected) in [(gains.free, free), (gains.tied, tied)] {
                let found = f64::from(found[literal.index() % 2][literal.var() % STRIP]);
                if (1..parent_rows).contains(&(count(0) + count(1))) {
                    assert!((found - (expected - 2.0)).abs() < 0.05, "{found} for {expected}");
                } else {
                    assert_eq!(found, f64::NEG_INFINITY);
                }
            }
        }
    }
}

#[test]
fn packed_distances_are_hamming_distances() {
    let mut rng = Rng::seed_from_u64(1);
    for (vars, rows) in [(1, 1), (2, 64), (7, 700), (9, 2048), (13, 5000)] {
        let columns = Columns::new((0..vars).map(|_| Bits::random(rows, &mut rng)).collect(), rows);
        let packed = PackedColumns::new(columns.iter().map(Bits::words), rows.div_ceil(64));
        let distances = |from: &Bits, first: usize| {
            let differing =
                |other: &Bits| from.iter().zip(other.iter()).filter(|(a, b)| a != b).count();
            Vec::from_iter(columns.iter().skip(first).map(|other| differing(other) as u32))
        };
        let (offset, mut visited) = (Bits::random(rows, &mut rng), Vec::new());
        packed.each_distance(offset.words(), vars / 3, |var, found| {
            let mut moved = offset.clone();
            moved ^= columns.column(var);
            assert_eq!(found, distances(&moved, var + 1));
            visited.push(var);
        });
        assert_eq!(visited, Vec::from_iter(vars / 3..vars));

        let (others, mut found) = ([(); 6].map(|()| Bits::random(rows, &mut rng)), Vec::new());
        let words = others.each_ref().map(|other| other.words().to_vec());
        packed.each_distance_to(&words, |distances| found.push(distances.to_vec()));
        assert_eq!(found, others.map(|other| distances(&other, 0)));
    }
}

#[test]
fn and_into_says_whether_anything_is_left() {
    let mut out = [7; 2];
    assert!(and_into(&mut out, &[0b110, 0], &[0b011, 5], !0));
    assert_eq!(out, [0b100, 0]);
    assert!(!and_into(&mut out, &[0b100, 2], &[0b011, 5], 0));
    assert_eq!(out, [0, 0]);
}

#[test]
fn a_full_adder_adds_three_bits() {
    let mut sum = [0b1111_0000];
    assert_eq!(full_add(&mut sum, &[0b1100_1100], &[0b1010_1010]), [0b1110_1000]);
    assert_eq!(sum, [0b1001_0110]);
}
