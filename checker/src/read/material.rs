//! The keys `pieces`, `counters` and `start`.

use super::board::Board;
use super::node::Node;
use super::source::Source;
use crate::fault::{Result, ensure};
use crate::game::Side;
use crate::game::notation::Notation;
use crate::game::position::{Counter, Letter, Position};

const MAX_COUNTER_BITS: u32 = 63;

/// The notation of a game, and its start.
pub fn read(source: &Source, board: &Board) -> Result<(Notation, Position)> {
    let ranks = board.points.chunk_by(|a, b| a.1 == b.1).map(<[_]>::len).collect();
    let mut notation = Notation { ranks, ..Notation::default() };
    read_pieces(source, &mut notation)?;
    let counters = read_counters(source, &mut notation)?;
    let cells = read_start(source, board, &notation)?.into();
    Ok((notation, Position { cells, counters, side: Side::X }))
}

fn read_pieces(source: &Source, notation: &mut Notation) -> Result<()> {
    let signs = |key, default: &str| match source.root.get("pieces") {
        Some(pieces) => source.text_of(pieces, key, default),
        None => Ok(default.to_owned()),
    };
    source.root.get("pieces").map_or(Ok(()), |it| it.allow_keys(&["x", "o", "neutral"]))?;
    let (x, o) = (signs("x", "x")?, signs("o", "o")?);
    ensure!(x.len() == o.len(), "the sides need equally many letters");
    notation.signs = vec![b'.'];
    for sign in [&x, &o, &signs("neutral", "")?].into_iter().flat_map(|signs| signs.bytes()) {
        ensure!(sign.is_ascii_alphabetic() || sign == b'#', "a piece is an ASCII letter or #");
        ensure!(!notation.signs.contains(&sign), "a letter is used twice");
        notation.signs.push(sign);
    }
    notation.signs.sort_unstable();
    let letter = |sign| notation.signs.binary_search(&sign).ok().map(|letter| letter as Letter);
    notation.letters = (0..128).map(letter).collect();
    notation.empty = notation.letter(b'.')?;
    let letters = |signs: &str| signs.bytes().map(|it| notation.letter(it)).collect::<Result<_>>();
    notation.pieces = [letters(&x)?, letters(&o)?];
    Ok(())
}

/// Returns the values at the start.
fn read_counters(source: &Source, notation: &mut Notation) -> Result<u64> {
    let amount = |node: Option<Node>, default| match node {
        Some(node) => source.parse(node, |cursor| cursor.number()),
        None => Ok(default),
    };
    let (mut values, mut shift) = (0, 0);
    for (name, node) in source.root.fields_of("counters")? {
        let [x, o, most] = if node.0.is_table() {
            node.allow_keys(&["x", "o", "most"])?;
            ["x", "o", "most"].map(|key| node.get(key))
        } else {
            [Some(node), Some(node), None]
        };
        let (x, o) = (amount(x, 0)?, amount(o, 0)?);
        let most = amount(most, x.max(o))?;
        ensure!(x.min(o) >= 0 && x.max(o) <= most, "a counter starts out of its range");
        let bits = Counter { shift, most }.bits();
        let pair = [shift, shift + bits].map(|shift| Counter { shift, most });
        shift += 2 * bits;
        ensure!(shift <= MAX_COUNTER_BITS, "the counters take over {MAX_COUNTER_BITS} bits");
        pair[Side::X].add(&mut values, x);
        pair[Side::O].add(&mut values, o);
        notation.counters.push((name.to_owned(), pair));
    }
    Ok(values)
}

fn read_start(source: &Source, board: &Board, notation: &Notation) -> Result<Vec<Letter>> {
    let mut cells = vec![notation.empty; board.points.len()];
    let Some(start) = source.root.get("start") else { return Ok(cells) };
    if !start.0.is_table() {
        // Letter case matters only in a game that has capitals.
        let has_capitals = notation.signs.iter().any(u8::is_ascii_uppercase);
        let text = source.text(start)?;
        let text = if has_capitals { text } else { text.to_ascii_lowercase() };
        return Ok(notation.read_board(text.trim())?.to_vec());
    }
    for (sign, node) in start.fields()? {
        let &[sign] = sign.as_bytes() else { return Err("a key of start is no letter".into()) };
        let zone = board.within(board.grid.fixed(source, node)?);
        for (cell, _) in cells.iter_mut().zip(zone).filter(|(_, is_in)| *is_in) {
            ensure!(*cell == notation.empty, "the zones of start overlap");
            *cell = notation.letter(sign)?;
        }
    }
    Ok(cells)
}
