//! The member of a game that people know by its name.

use crate::Rules;

impl Rules {
    /// Whether this is the game as it was published, from its own start.
    ///
    /// ```
    /// assert!(kalmar_bitboards::game("connect-four")?.is_published());
    /// assert!(!kalmar_bitboards::game("connect-four size=5x4")?.is_published());
    /// # Ok::<(), kalmar_bitboards::Error>(())
    /// ```
    pub fn is_published(&self) -> bool {
        self.options().iter().all(|option| option.value == option.published)
    }

    /// The options that pick the published game, such as `size=8x8`. For most games there is none.
    pub fn published_options(&self) -> String {
        let differing = self.options().iter().filter(|option| option.published != option.default);
        Vec::from_iter(differing.map(|it| format!("{}={}", it.name, it.published))).join(" ")
    }
}
