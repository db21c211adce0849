//! Statistics and Markdown.

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Three significant digits, or all of the whole part.
pub fn significant(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 5.0);
    format!("{value:.*}", decimals as usize)
}

pub fn times(ratio: Option<f64>) -> String {
    ratio.map_or("–".to_owned(), |ratio| format!("{}×", significant(ratio)))
}

/// Starts a table. Rows are printed as they are measured.
pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

/// The ratios of a table's rows, where there is one.
#[derive(Default)]
pub struct Ratios {
    known: Vec<(String, f64)>,
    unknown: usize,
}

impl Ratios {
    /// Returns the ratio as a table cell.
    pub fn add(&mut self, name: &str, ratio: Option<f64>) -> String {
        self.known.extend(ratio.map(|ratio| (name.to_owned(), ratio)));
        self.unknown += usize::from(ratio.is_none());
        times(ratio)
    }

    pub fn summary(&self) -> String {
        let by_ratio = |a: &&(String, f64), b: &&(String, f64)| a.1.total_cmp(&b.1);
        let (Some(least), Some(most)) =
            (self.known.iter().min_by(by_ratio), self.known.iter().max_by(by_ratio))
        else {
            return "no row has a ratio".to_owned();
        };
        let mean = (self.known.iter().map(|entry| entry.1.ln()).sum::<f64>() / self.known.len() as f64).exp();
        let [mean, low, high] = [mean, least.1, most.1].map(|ratio| times(Some(ratio)));
        let (known, all) = (self.known.len(), self.known.len() + self.unknown);
        format!(
            "geometric mean {mean} over {known} of {all} rows, from {low} ({}) to {high} ({})",
            least.0, most.0
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_are_right_and_admit_gaps() {
        assert_eq!([median(vec![9.0, 1.0, 2.0]), median(vec![4.0, 1.0])], [2.0, 2.5]);
        assert_eq!([0.012_34, 1.0, 1234.5].map(significant), ["0.0123", "1.00", "1234"]);
        let mut ratios = Ratios::default();
        for (name, ratio) in [("a", Some(8.0)), ("b", None), ("c", Some(0.5))] {
            ratios.add(name, ratio);
        }
        assert_eq!(ratios.summary(), "geometric mean 2.00× over 2 of 3 rows, from 0.500× (c) to 8.00× (a)");
    }
}
