//! The search of Catagolue's soups.

use std::convert::Infallible;
use std::ops::{ControlFlow, RangeInclusive};

use super::Haul;
use super::schedule::Schedule;
use super::source::{Recipe, Source};
use crate::{Grid, Options, Result, Rule, SoupSymmetry, Universe};

/// Which soups to settle on the infinite plane, and how far to follow each.
///
/// Soup *i* is the one that [Catagolue](https://catagolue.hatsya.com) makes from the root followed by *i*. The result does not
/// depend on the [`Options`].
///
/// ```
/// use lifewarp::Search;
///
/// let search = Search::new("benchseed");
/// let haul = search.run(1000)?;
/// assert!(haul.census["xs4_33"] > haul.census["xq4_153"]);
/// let longest = haul.longest[0];
/// assert_eq!(search.soup(longest.soup).settle(100_000)?.unwrap().lifespan, longest.lifespan);
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Search {
    pub(super) root: String,
    pub(super) symmetry: SoupSymmetry,
    pub(super) rule: Rule,
    pub(super) max_steps: u128,
}

impl Search {
    /// Conway's Life on the `C1` soups of a root, for up to 10⁶ steps each.
    pub fn new(root: &str) -> Self {
        Self {
            root: root.to_owned(),
            symmetry: SoupSymmetry::default(),
            rule: Rule::LIFE,
            max_steps: 1_000_000,
        }
    }

    /// Sets the symmetry.
    pub fn symmetry(self, symmetry: SoupSymmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Sets the rule.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Sets the steps within which a soup must settle. One that passes 2¹⁶ live cells is given up sooner, and so is one in
    /// which something that is not periodic has spread 2,048 cells.
    pub fn max_steps(self, max_steps: u128) -> Self {
        Self { max_steps, ..self }
    }

    /// One of its soups.
    pub fn soup(&self, number: u64) -> Universe {
        Universe::catagolue_soup(&format!("{}{number}", self.root), self.symmetry).with_rule(self.rule)
    }

    /// Settles so many soups, from soup 0 on, and sums them up.
    ///
    /// # Errors
    /// If the rule has B0, or as [`Universe::settle`] for one of the soups.
    pub fn run(&self, soups: u64) -> Result<Haul> {
        self.run_with(soups, &Options::new())
    }

    /// As [`Search::run`], with these options.
    ///
    /// # Errors
    /// As [`Search::run`].
    pub fn run_with(&self, soups: u64, options: &Options) -> Result<Haul> {
        let mut haul = Haul::default();
        let ControlFlow::Continue(()) =
            self.extend(&mut haul, soups, options, |_| ControlFlow::<Infallible>::Continue(()))?;
        Ok(haul)
    }

    /// Adds to a haul of this search until it covers so many soups, and shows it to `watch`, on this thread, at least about every
    /// 50 ms. If that breaks, the search ends and its value is returned.
    ///
    /// However it ends, the haul is the exact sum of its first [`soups`](Haul::soups), and can be extended again.
    ///
    /// # Errors
    /// As [`Search::run`].
    pub fn extend<B>(
        &self,
        haul: &mut Haul,
        soups: u64,
        options: &Options,
        watch: impl FnMut(&Haul) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        self.rule.check_grid(Grid::INFINITE).map_err(crate::Error::without_remedy)?;
        if haul.soups < soups {
            self.add(haul, haul.soups..=soups - 1, options, watch)
        } else {
            Ok(ControlFlow::Continue(()))
        }
    }

    /// As [`Self::extend`], for any soups.
    pub(crate) fn add<B>(
        &self,
        haul: &mut Haul,
        soups: RangeInclusive<u64>,
        options: &Options,
        watch: impl FnMut(&Haul) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let recipe = Recipe::Catagolue { root: self.root.clone(), symmetry: self.symmetry };
        let source = &Source { grid: Grid::INFINITE, rule: self.rule, recipe };
        Schedule { source, max_steps: self.max_steps, soups, options }.sum_up(haul, watch)
    }
}
