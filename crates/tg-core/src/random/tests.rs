use super::*;
use crate::{Field, Isa, assert_near, unit};

#[test]
fn lanes_draw_what_rand_chacha_gives_wherever_each_is_in_its_stream() {
    for isa in Isa::available() {
        let width = isa.width();
        let key = |lane: usize| Key {
            seed: u64::MAX / 7 * (lane as u64 % 7),
            lane: lane as u32,
            episode: 3,
        };
        let keys: Vec<u32> =
            (0..KEY_ROWS * width).map(|i| key(i % width).words()[i / width]).collect();
        let mut streams = LaneStreams::new(isa, Purpose::Process, 1);
        let mut expected: Vec<Stream> =
            (0..width).map(|lane| key(lane).stream(Purpose::Process)).collect();

        let mut first = vec![0.0; 40 * width];
        for lanes in [1 << (width - 1), (1 << width) - 1] {
            first.fill(0.0);
            ResetDraws::new(isa).fill_lanes(&keys, Purpose::Process, lanes, &mut first);
            let mut last_lane = expected[width - 1].clone();
            assert!(
                first.chunks(width).all(|row| f64::from(row[width - 1]) == last_lane.uniform())
            );
        }
        streams.restart(0, 1, &keys);

        let kinds = [Field::default(), unit("").uniform(), Field::default()];
        let mut rows = vec![0.0; kinds.len() * width];
        for step in 0..400 {
            if step > 50 && step % if step < 150 { 3 } else { 29 } == 0 {
                let (lane, position) = (step * 7 % width, step as u32 % 41);
                streams.seek(lane, position);
                expected[lane] = key(lane).stream(Purpose::Process);
                expected[lane].0.set_word_pos(position.into());
            }
            if step > 200 && step % 3 != 0 {
                // One lane starts anew beside the others, at every row of the window in turn.
                let lane = step * 5 % width;
                streams.restart(0, 1 << lane, &keys);
                expected[lane] = key(lane).stream(Purpose::Process);
            }
            streams.draw(&keys, &kinds, &mut rows);
            for (lane, stream) in expected.iter_mut().enumerate() {
                let drawn = [0, 1, 2].map(|row| f64::from(rows[row * width + lane]));
                assert_eq!(drawn, [stream.normal(), stream.uniform(), stream.normal()], "{isa:?}");
            }
        }
    }
}

#[test]
fn every_part_of_the_key_gives_another_stream() {
    let base = Key::new(1);
    let keys = [base, Key::new(1 | 1 << 63), Key { lane: 1, ..base }, Key { episode: 1, ..base }];
    let purposes = [
        Purpose::Reset,
        Purpose::Process,
        Purpose::Sensor,
        Purpose::SensorStart,
        Purpose::Randomisation,
    ];
    let firsts =
        keys.iter().flat_map(|key| purposes.map(|purpose| key.stream(purpose).uniform().to_bits()));
    assert_eq!(firsts.collect::<std::collections::HashSet<_>>().len(), 20);
}

#[test]
fn normals_have_the_tabulated_quantiles() {
    let table = [
        (0.5, 0.0),
        (0.841344746068543, 1.0),
        (0.975, 1.959963985),
        (1e-3, -3.090232306),
        (1e-7, -5.199337582),
    ];
    for (probability, quantile) in table {
        assert_near!(normal(probability), quantile, 1e-6);
    }
}

#[test]
fn normals_have_unit_variance_and_no_memory() {
    let mut stream = Stream::new(0);
    let draws: Vec<f64> = (0..200_000).map(|_| stream.normal()).collect();
    let moment = |power| draws.iter().map(|z| z.powi(power)).sum::<f64>() / 2e5;
    assert_near!(moment(1), 0.0, 0.008);
    assert_near!(moment(2), 1.0, 0.012);
    assert_near!(moment(4), 3.0, 0.08);
    assert_near!(draws.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / 2e5, 0.0, 0.008);
}
