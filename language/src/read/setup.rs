//! What a game is played with: the board, the pieces, the counters and the start.

use kalmar_bitboards::Side;
use kalmar_bitboards::geometry::Grid;

use super::directions;
use super::zones::Zones;
use crate::ground::board::{Board, Line, Tiling, Zone};
use crate::ground::counters::{Counter, CounterBits, Slot};
use crate::ground::letters::{Alphabet, EMPTY, Letter};
use crate::ground::notation::read_board;
use crate::limits;
use crate::syntax::{Cursor, Cursors, Diagnostic, Node, Result, Value};

const TILINGS: [(&str, Tiling); 3] =
    [("square", Tiling::Square), ("hex", Tiling::HexNe), ("hex-nw", Tiling::HexNw)];

pub fn grid(root: &Node, cursors: &Cursors) -> Result<Grid> {
    cursors.read(root.required("board", "\"3x3\"")?, "a size, WIDTHxHEIGHT", |cursor| {
        let start = cursor.skip_spaces();
        let width = cursor.number()?;
        if !cursor.take("x") {
            return Err(cursor.expected("a size, WIDTHxHEIGHT, such as 5x4"));
        }
        let height = cursor.number()?;
        let fits = (1..=limits::WIDTH).contains(&width)
            && (1..=limits::HEIGHT).contains(&height)
            && width * height <= limits::CELLS as i64;
        if fits {
            return Ok(Grid::new(width as usize, height as usize));
        }
        let help = format!(
            "expected 1 to {} files, 1 to {} ranks, and at most {} cells",
            limits::WIDTH,
            limits::HEIGHT,
            limits::CELLS
        );
        Err(cursor.fault(start, "is outside the limits of a board", &help))
    })
}

pub fn board(root: &Node, zones: &Zones, cursors: &Cursors) -> Result<Board> {
    let tiling = |node| cursors.choice(node, "tiling", &TILINGS);
    let tiling = root.get("tiling").map_or(Ok(Tiling::Square), tiling)?;
    let holes = root.get("holes").map_or(Ok(Zone::EMPTY), |node| zones.fixed(node, cursors))?;
    let mut points = zones.grid.all() - holes;
    let lines_on = |board: &Board, node: &Node| -> Result<Vec<Line>> {
        let line = |node| cursors.read(node, "a line of cells", |it| line(it, zones, board));
        node.list("lines")?.iter().map(line).collect()
    };
    let groups = root.named("lines")?;
    if let Some(drawn) = groups.iter().find(|field| field.key == "board") {
        let whole = Board::new(zones.grid, tiling, points);
        let named: Zone = lines_on(&whole, &drawn.node)?
            .iter()
            .flat_map(|it| &it.cells)
            .map(|&it| it.into())
            .collect();
        points =
            points.iter().enumerate().filter(|&(cell, _)| named.has(cell)).map(|it| it.1).collect();
    }
    if points.is_empty() {
        let node = root.get("lines").or(root.get("holes")).unwrap_or(root);
        return Err(Diagnostic::new(
            node.span.clone(),
            "the board has no cell",
            "expected at least one",
        ));
    }
    let mut board = Board::new(zones.grid, tiling, points);
    for field in groups {
        if directions::words().chain(["along"]).any(|word| word == field.key) {
            return Err(field.fault("is a word of the language", "expected another name"));
        }
        board.groups.push((field.key.clone(), lines_on(&board, &field.node)?));
    }
    Ok(board)
}

fn line(cursor: &mut Cursor, zones: &Zones, board: &Board) -> Result<Line> {
    let mut line = Line { cells: Vec::new(), is_ring: false };
    while line.cells.is_empty() || !cursor.is_done() {
        let start = cursor.skip_spaces();
        let cell = board.cell_of(zones.point(cursor)?).ok_or_else(|| {
            cursor.fault(start, "is no part of the board", "expected a cell that exists")
        })?;
        if line.cells.len() >= 3 && line.cells[0] == cell && cursor.rest().trim().is_empty() {
            line.is_ring = true;
        } else if line.cells.contains(&cell) {
            let help = "expected each cell once; only a ring of three or more ends where it began";
            return Err(cursor.fault(start, "is in the line twice", help));
        } else {
            line.cells.push(cell);
        }
    }
    Ok(line)
}

pub fn alphabet(root: &Node, cursors: &Cursors) -> Result<Alphabet> {
    let pieces = root.get("pieces");
    pieces.map_or(Ok(()), |node| node.check_keys(&["x", "o", "neutral"]))?;
    let signs = |key: &str, default: &str| match pieces.and_then(|node| node.get(key)) {
        None => Ok(default.to_owned()),
        Some(node) => cursors.read(node, "letters", |cursor| {
            let signs = cursor.take_while(|sign| sign.is_ascii_alphabetic() || sign == '#');
            if cursor.is_done() {
                Ok(signs)
            } else {
                Err(cursor.expected("ASCII letters or #, with no spaces"))
            }
        }),
    };
    let [x, o, neutral] = [signs("x", "x")?, signs("o", "o")?, signs("neutral", "")?];
    let span = pieces.unwrap_or(root).span.clone();
    if x.len() != o.len() {
        let cause = format!("x has the letters '{x}', but o has '{o}'");
        return Err(Diagnostic::new(
            span,
            cause,
            "expected as many for each side, since they are partners",
        ));
    }
    let mut signs = vec!['.'];
    for sign in x.chars().zip(o.chars()).flat_map(<[char; 2]>::from).chain(neutral.chars()) {
        if signs.contains(&sign) {
            let cause = format!("the letter '{sign}' is used twice");
            return Err(Diagnostic::new(span, cause, "expected each letter once"));
        }
        signs.push(sign);
    }
    Ok(Alphabet { signs, kinds: x.len() as u8 })
}

/// The counters, and their values at the start.
pub fn counters(root: &Node, cursors: &Cursors) -> Result<(Vec<Counter>, CounterBits)> {
    let amount = |node: &Node| {
        let negative = |_| {
            Diagnostic::new(node.span.clone(), "a counter cannot be negative", "expected 0 or more")
        };
        u32::try_from(cursors.number(node)?).map_err(negative)
    };
    let mut counters = Vec::new();
    let mut tallies = 0;
    let mut shift = 0;
    for field in root.named("counters")? {
        let [x, o, most] = if let Value::Table(_) = field.node.value {
            field.node.check_keys(&["x", "o", "most"])?;
            ["x", "o", "most"].map(|key| field.node.get(key))
        } else {
            [Some(&field.node), Some(&field.node), None]
        };
        let starts = [x.map_or(Ok(0), amount)?, o.map_or(Ok(0), amount)?];
        let larger = starts[0].max(starts[1]);
        let most = most.map_or(Ok(larger), amount)?;
        if most < larger {
            return Err(field
                .fault("starts above its most", &format!("expected a start of at most {most}")));
        }
        let of_x = Slot { shift, most, side: Side::X };
        shift += 2 * of_x.bits();
        if shift > limits::COUNTER_BITS {
            let help = format!(
                "expected all counters of both sides to fit in {} bits",
                limits::COUNTER_BITS
            );
            return Err(field.fault("takes the counters over their limit", &help));
        }
        let slots = [of_x, of_x.partner()];
        tallies = Side::BOTH.iter().fold(tallies, |all, &side| slots[side].set(all, starts[side]));
        counters.push(Counter { name: field.key.clone(), slots });
    }
    Ok((counters, tallies))
}

pub fn start(
    root: &Node,
    zones: &Zones,
    board: &Board,
    alphabet: &Alphabet,
    cursors: &Cursors,
) -> Result<Vec<Letter>> {
    let mut letters = vec![EMPTY; board.len()];
    let Some(node) = root.get("start") else { return Ok(letters) };
    let Value::Table(fields) = &node.value else {
        return cursors.read(node, "a board, or a table with a zone for each letter", |cursor| {
            let start = cursor.skip_spaces();
            let text = cursor.take_while(|sign| !sign.is_whitespace());
            let help = "expected the ranks from top to bottom, joined by /, with a letter or . for each cell";
            read_board(&text, board, alphabet).map_err(|cause| Diagnostic::new(cursor.since(start), cause, help))
        });
    };
    let signs: Vec<String> = alphabet.signs[1..].iter().map(char::to_string).collect();
    let signs: Vec<&str> = signs.iter().map(String::as_str).collect();
    for field in fields {
        let unknown = || Diagnostic::unknown(field.key_span.clone(), "piece", &field.key, &signs);
        let letter = 1 + signs.iter().position(|sign| *sign == field.key).ok_or_else(unknown)?;
        for cell in board.zone_of(zones.fixed(&field.node, cursors)?).iter() {
            if std::mem::replace(&mut letters[cell], letter as Letter) != EMPTY {
                let cause = format!("two pieces start on {}", board.name(cell as u16));
                return Err(Diagnostic::new(
                    field.node.span.clone(),
                    cause,
                    "expected zones that do not overlap",
                ));
            }
        }
    }
    Ok(letters)
}
