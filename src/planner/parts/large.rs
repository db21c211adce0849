//! A region with a race of its own, for cells that another engine may step far faster than tiles do.

use std::sync::Arc;

use crate::Result;
use crate::engine::Budget;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::planner::claimed::Claimed;
use crate::planner::policy::FairShares;
use crate::planner::race::Race;
use crate::planner::setting::Setting;

/// It has no guests. Nothing else touches its area, which holds all that its cells can reach in the stride.
pub(super) struct Large<'a> {
    pub area: Rect,
    pub due: i128,
    pub stride: i128,
    pub reviews: u32,
    /// At the start of the stride.
    pub population: u128,
    /// The greatest that its longer side has been, and the strides since that last grew.
    pub widest: (i128, u32),
    race: Race<'a>,
    /// The time of the race's generation 0.
    start: i128,
}

impl<'a> Large<'a> {
    /// Its first stride is yet to be planned.
    pub fn new(cells: Pattern, area: Rect, time: i128, reviews: u32, setting: Setting<'a>) -> Result<Self> {
        let context = setting.context.on(setting.context.grid.without_seams());
        let setting = Setting { context, is_whole: false, tracks_parts: false, ..setting };
        let race =
            Race::new(Claimed::new(Arc::new(cells), context.memory)?, setting, Box::<FairShares>::default());
        Ok(Self { area, due: time, stride: 0, reviews, population: 0, widest: (0, 0), race, start: time })
    }

    /// Of its cells. They are stepped only when they are needed, and so are never ahead of the other things.
    pub fn time(&self) -> i128 {
        self.start + self.race.generation() as i128
    }

    /// Returns whether it got there before the budget was spent.
    pub fn step_to(&mut self, time: i128, budget: Budget<'_>) -> Result<bool> {
        self.race.advance((time - self.start) as u128, budget)
    }

    pub fn cells_at(&mut self, time: i128) -> Result<Arc<Pattern>> {
        self.step_to(time, Budget::UNLIMITED)?;
        self.race.pattern(false)
    }

    /// Goes on with other cells, and keeps what its engines have learnt.
    pub fn replace(&mut self, cells: Claimed<'a>) {
        self.race.replace(cells);
    }
}
