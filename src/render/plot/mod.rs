//! An SVG plot of population against generation. Its size does not depend on the number of samples.

mod axis;

use std::io::{self, Write};

use axis::{Axis, label};

const WIDTH: f64 = 800.0;
const HEIGHT: f64 = 480.0;
/// The edges of the frame.
const LEFT: f64 = 90.0;
const RIGHT: f64 = WIDTH - 40.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = HEIGHT - 60.0;
/// A generous width for a character of a label.
const LETTER: f64 = 8.0;
const MAX_TICKS: u128 = 10;
/// The frame is cut into so many columns, and only the extremes of each are kept.
const COLUMNS: f64 = 2.0 * (RIGHT - LEFT);
/// With no more samples than this, each gets a dot.
const MAX_DOTS: usize = 130;
const INK: &str = "#1f5fa8";

/// A generation and its population.
type Sample = (u128, u128);

struct Column {
    index: usize,
    least: Sample,
    most: Sample,
}

/// The samples so far.
pub struct Plot {
    title: String,
    generations: Axis,
    is_logarithmic: bool,
    columns: Vec<Column>,
    last: Option<Sample>,
}

impl Plot {
    /// For the generations from `first` to `last`. The title must need no escaping.
    pub fn new(title: String, (first, last): (u128, u128), is_logarithmic: bool) -> Self {
        Self {
            title,
            generations: Axis::new(first, last, is_logarithmic),
            is_logarithmic,
            columns: Vec::new(),
            last: None,
        }
    }

    /// Samples must come in order.
    pub fn add(&mut self, generation: u128, population: u128) {
        let (sample, index) =
            ((generation, population), (self.generations.place(generation) * COLUMNS).ceil() as usize);
        match self.columns.last_mut().filter(|column| column.index == index) {
            Some(column) if population < column.least.1 => column.least = sample,
            Some(column) if population > column.most.1 => column.most = sample,
            Some(_) => {}
            None => self.columns.push(Column { index, least: sample, most: sample }),
        }
        self.last = Some(sample);
    }

    /// # Errors
    /// If writing fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let extremes = self.columns.iter().flat_map(|column| [column.least, column.most]);
        let mut samples: Vec<Sample> = extremes.chain(self.last).collect();
        samples.sort_unstable();
        samples.dedup();
        let counts = || samples.iter().map(|sample| sample.1);
        let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
        let populations = Axis::around(least, most, self.is_logarithmic, MAX_TICKS);
        let x = |generation| LEFT + self.generations.place(generation) * (RIGHT - LEFT);
        let y = |population| BOTTOM - populations.place(population) * (BOTTOM - TOP);

        let (mut grid, mut text) = (String::new(), String::new());
        for (tick, label) in fitting_ticks(self.generations) {
            // A long label at an end moves inwards.
            let (x, reach) = (x(tick), LETTER / 2.0 * label.chars().count() as f64);
            grid += &format!("M{x:.1} {TOP}V{BOTTOM}");
            text += &text_at(x.min(WIDTH - reach).max(reach), BOTTOM + 20.0, "", &label);
        }
        for (tick, label) in labelled(populations.ticks(MAX_TICKS), populations) {
            grid += &format!("M{LEFT} {:.1}H{RIGHT}", y(tick));
            text += &text_at(LEFT - 8.0, y(tick) + 4.5, r#" text-anchor="end""#, &label);
        }
        let name = |name: &str, axis: Axis| {
            name.to_owned() + if axis.is_logarithmic() { " (log scale)" } else { "" }
        };
        let middle = (LEFT + RIGHT) / 2.0;
        text += &text_at(middle, 27.0, r#" font-size="16""#, &self.title);
        text += &text_at(middle, HEIGHT - 14.0, "", &name("generation", self.generations));
        text += &text_at(
            -(TOP + BOTTOM) / 2.0,
            22.0,
            r#" transform="rotate(-90)""#,
            &name("population", populations),
        );

        let places = || samples.iter().map(|&(generation, population)| (x(generation), y(population)));
        let points: Vec<String> = places().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let dots = places().filter(|_| samples.len() <= MAX_DOTS);
        let dots: String = dots
            .map(|(x, y)| format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.5\" fill=\"{INK}\"/>\n"))
            .collect();
        let (title, points, width, height) = (&self.title, points.join(" "), RIGHT - LEFT, BOTTOM - TOP);
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}">
<title>{title}</title>
<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>
<path d="{grid}" stroke="#ddd"/>
<rect x="{LEFT}" y="{TOP}" width="{width}" height="{height}" fill="none" stroke="#555"/>
<g font-family="sans-serif" font-size="13" text-anchor="middle" fill="#222">
{text}</g>
<polyline points="{points}" fill="none" stroke="{INK}" stroke-width="1.5" stroke-linejoin="round"/>
{dots}</svg>
"##
        );
        out.write_all(svg.as_bytes())
    }
}

fn text_at(x: f64, y: f64, attributes: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{attributes}>{text}</text>\n")
}

/// Labels of one axis are all plain, or all have a power of ten where that is shorter.
fn labelled(ticks: Vec<u128>, axis: Axis) -> Vec<(u128, String)> {
    let most_plain = if axis.is_logarithmic() { 100_000 } else { 1_000_000 };
    let plain = if ticks.last().is_some_and(|&last| last > most_plain) { 0 } else { most_plain };
    ticks.into_iter().map(|tick| (tick, label(tick, plain))).collect()
}

/// As many ticks as there is room for along the bottom.
fn fitting_ticks(axis: Axis) -> Vec<(u128, String)> {
    let fit = |ticks: &Vec<(u128, String)>| {
        let letters = ticks.iter().map(|(_, label)| label.chars().count() + 1).max().unwrap_or(0);
        (letters * ticks.len()) as f64 * LETTER <= RIGHT - LEFT
    };
    (1..=MAX_TICKS).rev().map(|most| labelled(axis.ticks(most), axis)).find(fit).unwrap_or_default()
}
