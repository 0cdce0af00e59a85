//! Takes turns, and prints the medians as Markdown.

use std::path::{Path, PathBuf};

/// The providers by name, ours first.
pub struct Table(Vec<(String, PathBuf)>);

impl Table {
    pub fn new(providers: Vec<(String, PathBuf)>) -> Self {
        let names = providers.iter().map(|(name, _)| name.clone());
        let ratios = names.clone().skip(1).map(|name| format!("{name} ÷ ours"));
        let columns: Vec<_> = names.chain(ratios).collect();
        println!("| measure | {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len()));
        Self(providers)
    }

    pub fn ours(&self) -> &Path {
        &self.0[0].1
    }

    pub fn name_of(&self, binary: &Path) -> &str {
        &self.0.iter().find(|(_, path)| path == binary).unwrap().0
    }

    /// Prints a row for each figure that `measure` gives. It gives none to leave a provider out.
    pub fn rows<const N: usize>(
        &self,
        names: [&str; N],
        rounds: usize,
        measure: impl Fn(&Path) -> Option<[f64; N]>,
    ) {
        let mut samples = vec![Vec::new(); self.0.len()];
        for round in 0..rounds {
            // Each round starts with another provider, so that none always follows the same one.
            for turn in (0..self.0.len()).map(|turn| (turn + round) % self.0.len()) {
                samples[turn].extend(measure(&self.0[turn].1));
            }
        }
        for (row, name) in names.iter().enumerate() {
            let medians = samples.iter().map(|own| median(own.iter().map(|s| s[row]).collect()));
            let medians: Vec<_> = medians.collect();
            let ratios = medians[1..].iter().map(|peer| Some((*peer)? / medians[0]?));
            let cells: Vec<_> = medians.iter().copied().chain(ratios).map(cell).collect();
            println!("| {name} | {} |", cells.join(" | "));
        }
    }
}

fn median(mut figures: Vec<f64>) -> Option<f64> {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied()
}

/// Three significant digits.
fn cell(figure: Option<f64>) -> String {
    figure.map_or("not run".into(), |figure| {
        format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 6.0) as usize)
    })
}
