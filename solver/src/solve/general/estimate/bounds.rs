//! What is known of the size of a class graph.

use kalmar_bitboards::Rules;

use super::size::Size;

#[derive(Clone, Copy, Default)]
pub struct SizeBounds {
    pub least: Size,
    pub likely: Size,
    /// Only if it is proved.
    pub most: Option<Size>,
}

impl SizeBounds {
    pub fn exactly(size: Size) -> SizeBounds {
        SizeBounds { least: size, likely: size, most: Some(size) }
    }

    /// What the game declares of itself, and the number of its roots.
    pub fn declared(rules: &Rules) -> SizeBounds {
        let mut bounds = SizeBounds::default();
        if let Some(own) = rules.start().size_bounds().filter(|_| rules.endgame().is_none()) {
            let classes = own.of_classes(rules.batch().symmetries());
            let moves = classes.most * classes.mean_moves;
            bounds.most = Some(Size { classes: classes.most, moves, busiest: moves });
            bounds = bounds.at_least(Size::new(classes.fewest, 0.0));
        }
        bounds.at_least(Size::of_roots(rules))
    }

    pub fn at_least(self, floor: Size) -> SizeBounds {
        SizeBounds { least: self.least.max(floor), ..self.likely_at_least(floor) }
    }

    pub fn likely_at_least(self, size: Size) -> SizeBounds {
        SizeBounds { likely: self.likely.max(size), ..self }
    }

    /// Whether more effort would tell nothing.
    pub fn is_settled(self, rules: &Rules) -> bool {
        /// A sample adds nothing to a floor of this many nodes and moves, and may choke on them.
        const BEYOND_SAMPLING: f64 = 1e9;
        let width = rules.start().size_bounds().map_or(1.0, |bounds| 1.0 + bounds.mean_moves);
        self.most == Some(self.least) || self.least.classes * width > BEYOND_SAMPLING
    }

    /// Whether random games meet often enough for the likely size to mean something.
    pub fn is_dense(self) -> bool {
        self.least.classes > 0.4 * self.likely.classes
    }

    /// Whether random games meet so often that the floor is near the likely size.
    pub fn is_close(self) -> bool {
        self.least.classes > 0.7 * self.likely.classes
    }
}
