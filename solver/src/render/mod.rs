//! SVG and HTML: boards, charts, and the pages that hold them.

pub(crate) mod chart;
pub(crate) mod markup;
pub(crate) mod picture;
