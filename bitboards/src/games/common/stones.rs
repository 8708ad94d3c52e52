//! What all games on [`Stones`](crate::geometry::Stones) do alike.

/// Implements the listed methods of [`Game`](crate::Game) by passing them on.
///
/// | Item | Needs |
/// |---|---|
/// | `side`, `pieces` | |
/// | `images` | a field `symmetries` |
/// | `inputs`, `sites(of grid)` | for `sites`, the field with the board |
/// | `write(on grid)`, `write(on_diagram diagram)` | the field with the board |
/// | `keys(bitmaps grid.area())` | the number of cells |
/// | `keys(sparse men)` | a field that packs few pieces |
macro_rules! stones_methods {
    ($($method:ident $(($($how:tt)+))?),+ $(,)?) => {
        $(stones_methods!(@$method $($($how)+)?);)+
    };
    (@side) => {
        fn side(&self, position: &Self::Position) -> $crate::Side {
            position.side
        }
    };
    (@pieces) => {
        fn pieces(&self, position: &Self::Position) -> u32 {
            position.occupied().count()
        }
    };
    (@inputs) => {
        fn inputs(&self, position: &Self::Position, out: &mut $crate::geometry::Inputs) {
            position.inputs(out);
        }
    };
    (@sites of $($board:tt)+) => {
        fn sites(&self) -> Vec<$crate::geometry::Site> {
            self.$($board)+.sites()
        }
    };
    (@images) => {
        fn site_symmetries(&self) -> Option<&$crate::geometry::Symmetries> {
            Some(&self.symmetries)
        }

        fn images(&self, position: &Self::Position, mut each: impl FnMut(Self::Position)) {
            let image = |of| each($crate::geometry::Stones { of, ..*position });
            self.symmetries.each_image(position.of, image);
        }

        #[inline]
        fn least_image(&self, position: &Self::Position) -> Self::Position {
            $crate::geometry::Stones { of: self.symmetries.least_image(position.of), ..*position }
        }
    };
    (@write on $($grid:tt)+) => {
        fn write(&self, position: &Self::Position, out: &mut String) {
            position.write(self.$($grid)+, out);
        }
    };
    (@write on_diagram $($diagram:tt)+) => {
        fn write(&self, position: &Self::Position, out: &mut String) {
            self.$($diagram)+.write_stones(position, out);
        }
    };
    (@keys bitmaps $($cells:tt)+) => {
        fn pack(&self, position: &Self::Position, key: &mut $crate::KeyWriter) {
            position.pack(self.$($cells)+, key);
        }

        fn unpack(&self, key: &mut $crate::KeyReader) -> Self::Position {
            $crate::geometry::Stones::unpack(self.$($cells)+, key)
        }
    };
    (@keys sparse $packer:ident) => {
        fn pack(&self, position: &Self::Position, key: &mut $crate::KeyWriter) {
            self.$packer.pack_stones(position, key);
        }

        fn unpack(&self, key: &mut $crate::KeyReader) -> Self::Position {
            self.$packer.unpack_stones(key)
        }
    };
}

pub(crate) use stones_methods;
