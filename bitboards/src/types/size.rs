//! What a game knows of its own size without playing.

/// Proved bounds on the positions that can follow from one, itself included.
#[derive(Clone, Copy, Debug)]
pub struct SizeBounds {
    /// There are at least so many.
    pub fewest: f64,
    /// There are at most so many.
    pub most: f64,
    /// No symmetry but the identity keeps more of them than this.
    pub most_symmetric: f64,
    /// There are at most `most` times this many moves between them.
    pub mean_moves: f64,
}

impl SizeBounds {
    /// The same bounds for the classes under so many symmetries. By Burnside's lemma, the number
    /// of classes is the mean number of positions that a symmetry keeps.
    pub fn of_classes(self, symmetries: u32) -> SizeBounds {
        let order = f64::from(symmetries);
        let most = (self.most + (order - 1.0) * self.most_symmetric.min(self.most)) / order;
        SizeBounds { fewest: self.fewest / order, most, most_symmetric: 0.0, ..self }
    }
}
