//! Materials.
pub fn most_occupied(_: &super::Ground) -> Option<usize> {
    None
}
