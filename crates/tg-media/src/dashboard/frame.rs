//! Where everything goes in a frame.

use tg_core::{Result, Task};

use super::board::in_words;
use super::{Dashboard, Episode, gauges};
use crate::chart::{Chart, Line, Look, stack};
use crate::picture::{Area, Picture, Shape, Style, area};
use crate::scale::{fixed, time_unit};
use crate::theme::{AMBER, BLUE, Colour, GREEN, HIDDEN, PAGE, PANEL, SERIES, TARGET, TRIP};

/// The width and height of a frame, in pixels.
pub const FRAME_SIZE: [u32; 2] = [1400, 750];
/// The width and height of a schematic, in pixels.
pub const SCHEMATIC_SIZE: [u32; 2] = [640, 410];

const SCHEMATIC: Area = area(14.0, 72.0, 654.0, 482.0);
const GAUGES: Area = area(14.0, 492.0, 654.0, 738.0);
const STRIPS: Area = area(664.0, 72.0, 1386.0, 738.0);
/// The errors within which the lamp reads on target and near target, in precision floors.
const BANDS: [f32; 2] = [5.0, 50.0];
/// An episode longer than this has a time axis that grows with it.
const WHOLE_EPISODE_STEPS: u32 = 2000;

impl Dashboard {
    /// Its task, what its controller is called, and its strips.
    pub(crate) fn traces(&self) -> Result<(&Task, &str, Vec<Chart>)> {
        let episode = self.episode()?;
        Ok((&episode.names.task, &self.controller, episode.charts()))
    }
}

impl Episode {
    pub(super) fn frame(&self, controller: &str) -> Picture {
        let (mut picture, scene) = (Picture::new(FRAME_SIZE), self.scene());
        let (task, schematic) = (scene.task(), self.schematic());
        let panel =
            if schematic.is_some() { GAUGES } else { Area { top: SCHEMATIC.top, ..GAUGES } };
        for panel in [panel, STRIPS].into_iter().chain(schematic.is_some().then_some(SCHEMATIC)) {
            picture.fill(panel.rounded(8.0), PANEL);
        }
        picture.text([18.0, 25.0], Style::TITLE.fit(task.name(), 620.0), Style::TITLE);
        let style = Style::LABEL.size(14.0);
        picture.text([18.0, 52.0], style.fit(task.summary(), 630.0), style);
        picture.settle();
        if let Some(schematic) = schematic {
            picture.place(schematic, [SCHEMATIC.left, SCHEMATIC.top], 1.0);
        }
        self.header(&mut picture, controller);
        let shown = self.board.gauges.len().min(gauges::capacity(panel));
        gauges::draw(&mut picture, panel, &self.board.gauges[..shown], &scene);

        let (terms, mut steps) = (task.terms(), WHOLE_EPISODE_STEPS);
        while steps < scene.step().min(terms.steps) {
            steps *= 2;
        }
        let (steps, seconds) = (steps.min(terms.steps) as f32, terms.seconds_per_step as f32);
        stack(&mut picture, STRIPS, &self.charts(), steps, seconds);
        picture
    }

    pub(super) fn schematic(&self) -> Option<Picture> {
        let mut picture = Picture::new(SCHEMATIC_SIZE);
        (self.board.schematic?)(&mut picture, &self.scene());
        Some(picture)
    }

    fn header(&self, picture: &mut Picture, controller: &str) {
        let (scene, terms) = (self.scene(), self.names.task.terms());
        let (unit, seconds) = time_unit(terms.steps as f32 * terms.seconds_per_step as f32);
        let whole = terms.seconds_per_step >= f64::from(seconds);
        let time = scene.seconds() / seconds;
        let time = fixed(time, if whole { 0 } else { 1 + usize::from(time < 100.0) });
        let figures = [
            ("Controller", controller.to_owned(), 108.0),
            ("Step", format!("{} / {}", scene.step(), terms.steps), 132.0),
            ("Time", format!("{time} {unit}"), 100.0),
            ("Reward", fixed(self.now.reward, 3), 70.0),
            ("Return", fixed(self.total_reward as f32, 1), 80.0),
        ];
        let (mut x, style) = (STRIPS.left + 4.0, Style::VALUE.size(16.0));
        for (label, value, width) in figures {
            if !value.is_empty() {
                picture.text([x, 25.0], label, Style::LABEL.size(12.0));
                picture.text([x, 46.0], style.fit(&value, width - 8.0), style);
            }
            x += width;
        }
        self.lamp(picture, area(x, 15.0, STRIPS.right, 57.0));
    }

    fn lamp(&self, picture: &mut Picture, lamp: Area) {
        let ([x, y], style) = (lamp.centre(), Style::VALUE.size(15.0).centred());
        if let Some(trip) = &self.trip {
            picture.fill(lamp.rounded(8.0), TRIP);
            let style = style.size(13.0).colour(PAGE);
            picture.text([x, y - 9.0], "TRIPPED", style);
            picture.text([x, y + 8.0], style.fit(&in_words(trip), lamp.width() - 12.0), style);
            return;
        }
        let (word, colour) = match self.scene().worst_error() {
            error if error <= BANDS[0] => ("On target", GREEN),
            error if error <= BANDS[1] => ("Near target", BLUE),
            error if error.is_nan() => ("Running", BLUE),
            _ => ("Off target", AMBER),
        };
        picture.fill(lamp.rounded(8.0), PANEL);
        let width = picture.text([x + 10.0, y], word, style);
        picture.fill(Shape::circle([x - width / 2.0 - 5.0, y], 6.0), colour);
    }

    fn charts(&self) -> Vec<Chart> {
        let mut points = self.history.lines();
        let charts = self.strips.iter().map(|strip| {
            let (mut lines, mut colours) = (Vec::new(), SERIES.into_iter().cycle());
            let targets = strip.readings.iter().filter(|reading| reading.target.is_some()).count();
            for reading in &strip.readings {
                let (colour, look) = match reading.hidden {
                    true => (HIDDEN, Look::Hidden),
                    false => (colours.next().unwrap_or(BLUE), Look::Solid),
                };
                let needless = reading.label == strip.title && strip.readings.len() == 1;
                let label = match (needless, reading.hidden) {
                    (true, true) => "Hidden".to_owned(),
                    (true, false) => String::new(),
                    (false, _) => reading.label.clone(),
                };
                lines.push(Line { label, colour, look, points: points.next().unwrap_or_default() });
                if reading.target.is_some() {
                    let colour: Colour = if targets > 1 { colour } else { TARGET };
                    lines.push(Line::target("Target", colour, points.next().unwrap_or_default()));
                }
            }
            let (title, range, weight) = (strip.title.clone(), strip.range, strip.weight);
            let trips = strip.readings.iter().flat_map(|r| r.trips.iter().copied()).collect();
            Chart { title, unit: strip.readings[0].unit.clone(), range, lines, trips, weight }
        });
        charts.collect()
    }
}
