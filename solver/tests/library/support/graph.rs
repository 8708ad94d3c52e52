//! A game that is written out node by node.

use kalmar::bitboards::board::Board;
use kalmar::bitboards::{AnyGame, Error, Family, Game, KeyReader, KeyWriter, Options};
use kalmar::{Outcome, Rules, Side};

pub const GRAPH: Family = Family::new("graph", "A graph", Graph::build);

/// The game whose nodes are listed with `;` between them, and numbered from 0, the start.
///
/// A node is the side to move, and then either `>` and its children, or `=` and its ending: `x`,
/// `o` or `draw`. So in `"x>1 2; o=x; o>"`, x may win at once, or leave o blocked. The position
/// of node 2 is `2 o`, and a move is named by the node that it leads to.
///
/// After `~`, a node may name another as its image under a symmetry: `o=x~2`.
pub fn graph(nodes: &str) -> Rules {
    GRAPH.member([format!("nodes={nodes}")]).unwrap()
}

struct Graph(Vec<Node>);

struct Node {
    side: Side,
    ending: Option<Outcome>,
    children: Vec<u32>,
    image: Option<u32>,
}

impl Graph {
    fn build(options: &mut Options) -> Result<AnyGame, Error> {
        let nodes = options.custom("nodes", "x>", "a list of nodes", "The graph", |text| {
            Some((text.split(';').map(Node::read).collect::<Option<_>>()?, text.to_owned()))
        })?;
        Ok(Graph(nodes).into())
    }
}

impl Node {
    fn read(text: &str) -> Option<Node> {
        if let Some((node, image)) = text.split_once('~') {
            return Some(Node { image: Some(image.parse().ok()?), ..Node::read(node)? });
        }
        let side = |text: &str| Side::from_letter(text.trim().parse().ok()?);
        if let Some((mover, winner)) = text.split_once('=') {
            let ending = Some(side(winner).map_or(Outcome::Draw, Outcome::Won));
            return Some(Node { side: side(mover)?, ending, children: Vec::new(), image: None });
        }
        let (mover, children) = text.split_once('>')?;
        let children = children.split_whitespace().map(|child| child.parse().ok());
        Some(Node {
            side: side(mover)?,
            ending: None,
            children: children.collect::<Option<_>>()?,
            image: None,
        })
    }
}

impl Game for Graph {
    type Position = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn side(&self, &node: &u32) -> Side {
        self.0[node as usize].side
    }

    fn outcome(&self, &node: &u32) -> Option<Outcome> {
        self.0[node as usize].ending
    }

    fn moves(&self, &node: &u32, mut each: impl FnMut(u32, u32)) {
        self.0[node as usize].children.iter().for_each(|&child| each(child, child));
    }

    fn move_name(&self, _: &u32, child: u32) -> String {
        child.to_string()
    }

    fn write(&self, node: &u32, out: &mut String) {
        out.push_str(&node.to_string());
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<u32, Error> {
        let exists = |node: &u32| self.0.get(*node as usize).is_some_and(|it| it.side == side);
        fields[0].parse().ok().filter(exists).ok_or_else(|| Error::position("no such node"))
    }

    fn pack(&self, &node: &u32, key: &mut KeyWriter) {
        key.number(node, self.0.len() as u32);
    }

    fn unpack(&self, key: &mut KeyReader) -> u32 {
        key.number(self.0.len() as u32)
    }

    fn board(&self, _: &u32) -> Board {
        Board::default()
    }

    fn images(&self, &node: &u32, mut each: impl FnMut(u32)) {
        each(node);
        each(self.0[node as usize].image.unwrap_or(node));
    }

    fn pieces(&self, _: &u32) -> u32 {
        0
    }
}
