//! Classes under all symmetries, where some of them move the start.

use kalmar_bitboards::LimitError;
use kalmar_bitboards::internal::Key;

use super::PlainRules;
use super::position::Position;
use crate::ground::views::Element;

/// A set of views, with bit `v` for view `v`.
pub type ViewSet = u64;

/// A game's positions by *orbit*: the images of one under every symmetry that keeps the sides.
///
/// An orbit has one verdict, and is known by the key of its least position. Its *views* are the
/// classes under the symmetries that also keep the start, of which some can arise and some not.
pub trait Orbits: Send + Sync {
    /// How many views an orbit has, at most 64. With just one, orbits are the usual classes.
    fn views(&self) -> usize;

    /// A position's orbit, and the views that are its class. There are several if the orbit's
    /// positions are symmetric in themselves.
    fn locate(&self, key: Key) -> Option<(Key, ViewSet)>;

    /// A position of one view, unless an earlier view is the same class.
    fn member(&self, orbit: Key, view: usize) -> Option<Key>;

    /// Appends where the moves lead from some views of an orbit.
    fn spread(
        &self,
        orbit: Key,
        views: ViewSet,
        out: &mut Vec<(Key, ViewSet)>,
    ) -> Result<(), LimitError>;
}

impl<const W: usize, const P: usize> PlainRules<W, P> {
    /// The orbit of a position, and its views that hold some `views` of that position.
    fn orbit(&self, position: &Position<W, P>, views: ViewSet) -> Option<(Key, ViewSet)> {
        let mut least = (*position, 0);
        for element in self.symmetries.all() {
            let image = self.image(element, position);
            if image < least.0 {
                least = (image, 0);
            }
            if image == least.0 {
                least.1 |= self.onward(views, self.views.inverses[element]);
            }
        }
        Some((self.key(&least.0)?, least.1))
    }

    fn onward(&self, views: ViewSet, element: Element) -> ViewSet {
        crate::bits::ones(views)
            .fold(0, |onward, view| onward | 1 << self.views.onward(view, element))
    }
}

impl<const W: usize, const P: usize> Orbits for PlainRules<W, P> {
    fn views(&self) -> usize {
        self.views.len()
    }

    fn locate(&self, key: Key) -> Option<(Key, ViewSet)> {
        self.orbit(&self.position(key), 1)
    }

    fn member(&self, orbit: Key, view: usize) -> Option<Key> {
        let member = self.image(self.views.representatives[view], &self.position(orbit));
        let (_, same) = self.orbit(&member, 1)?;
        self.key(&member).filter(|_| same.trailing_zeros() as usize == view)
    }

    fn spread(
        &self,
        orbit: Key,
        views: ViewSet,
        out: &mut Vec<(Key, ViewSet)>,
    ) -> Result<(), LimitError> {
        let position = self.position(orbit);
        let mut children = Vec::with_capacity(32);
        if self.ending(&position).is_none() {
            self.children(&position, &mut children)?;
        }
        out.extend(children.iter().filter_map(|(_, child)| self.orbit(child, views)));
        Ok(())
    }
}
