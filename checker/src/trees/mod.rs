//! Position nodes: `p POSITION: TOKENS`.

pub mod file_game;
pub mod plain_game;
pub mod table;

use smallvec::SmallVec;
use table::RankTable;

use crate::claim::Claim;
use crate::fault::{Fault, Result, ensure, excerpt};
use crate::file::number;
use crate::game::{Side, Winner};

const MAX_DEPTH: usize = 1000;
/// What the unvisited siblings in one tree may take, whatever the memory limit.
const MAX_PENDING_BYTES: usize = 128 << 20;

/// Bytes that only equivalent positions share.
pub type Key = SmallVec<[u8; 32]>;
/// The winner of a position by the trusted tables, if they have it.
pub type Oracle<'a> = &'a (dyn Fn(&str) -> Option<Winner> + Sync);

/// What a tree needs of either kind of game.
pub trait TreeGame: Sync {
    type Position;

    fn read(&self, text: &str) -> Result<Self::Position>;
    fn write(&self, position: &Self::Position) -> String;
    fn to_move(&self, position: &Self::Position) -> Result<Side>;
    /// The winner if a position is finished. Otherwise fills `children`, sorted and distinct.
    fn play(
        &self,
        position: &Self::Position,
        children: Option<&mut Vec<Self::Position>>,
    ) -> Result<Option<Winner>>;
    fn key(&self, position: &Self::Position) -> Result<Key>;
    /// Checks a lemma, by its token, in a position that is not finished.
    fn lemma(&self, token: &str, position: &Self::Position, claim: Claim) -> Result<()>;
}

/// What the tokens of one node may refer to.
pub struct Tree<'a> {
    pub claim: Claim,
    pub rank: usize,
    pub ranks: &'a RankTable,
    pub has_tables: bool,
    pub oracle: Option<Oracle<'a>>,
}

/// The position of a node, and its tokens.
pub fn split(node: &str) -> Result<(&str, &str)> {
    Ok(node.rsplit_once(':').ok_or("expected a colon after the position")?)
}

impl Tree<'_> {
    /// Checks a node, and returns the number of its `T` tokens.
    pub fn check(&self, game: &impl TreeGame, node: &str) -> Result<u64> {
        let (root, tokens) = split(node)?;
        let mut tokens = tokens.split_ascii_whitespace().peekable();
        ensure!(tokens.peek() != Some(&"*"), "a node cannot begin with *");
        let mut trusted = 0;
        let mut children = Vec::new();
        // The positions to come in preorder, with their depths. The next is last.
        let mut pending = vec![(game.read(root)?, 0)];
        while let Some((position, depth)) = pending.pop() {
            ensure!(depth <= MAX_DEPTH, "the tree is over {MAX_DEPTH} plies deep");
            let located = |fault: Fault| fault.within(&excerpt(&game.write(&position)));
            // A leaf needs no children, only to know that it is not finished.
            let is_branch = tokens.peek().is_some_and(|token| is_branch(token));
            let ending = game.play(&position, is_branch.then_some(&mut children));
            if let Some(winner) = ending.map_err(located)? {
                if !self.claim.is_met_by(winner) {
                    return Err(located("the game is over, and the ending is bad".into()));
                }
                continue;
            }
            let token = tokens.next().ok_or_else(|| located("the tokens end too soon".into()))?;
            if is_branch {
                self.select(token, game.to_move(&position)?, &mut children).map_err(located)?;
                pending.extend(children.drain(..).rev().map(|child| (child, depth + 1)));
            } else {
                self.check_leaf(game, token, &position).map_err(located)?;
                trusted += u64::from(token == "T");
            }
            if pending.len() * (128 + root.len()) > MAX_PENDING_BYTES {
                return Err(Fault::too_large("the tree is too wide and deep to hold".to_owned()));
            }
        }
        ensure!(tokens.next().is_none(), "there are tokens left over");
        Ok(trusted)
    }

    /// Keeps the children that follow a token.
    fn select<P>(&self, token: &str, to_move: Side, children: &mut Vec<P>) -> Result<()> {
        if token == "(" {
            ensure!(to_move != self.claim.prover, "( needs the opponent to move");
            return Ok(());
        }
        let chosen = number(token)?;
        ensure!(to_move == self.claim.prover, "a number needs the prover to move");
        ensure!(chosen < children.len(), "there is no child {chosen}");
        children.swap(0, chosen);
        children.truncate(1);
        Ok(())
    }

    fn check_leaf<G: TreeGame>(&self, game: &G, token: &str, position: &G::Position) -> Result<()> {
        match token {
            "*" => {
                let rank = self.ranks.get(&game.key(position)?).ok_or("no node is equivalent")?;
                let is_founded = !self.claim.wins || rank < self.rank;
                ensure!(is_founded, "the equivalent node has rank {rank}, which is not lower");
            }
            "T" => {
                ensure!(self.has_tables, "T needs a table in the header");
                if let Some(oracle) = self.oracle {
                    let winner = oracle(&game.write(position)).ok_or("no trusted table has it")?;
                    ensure!(self.claim.is_met_by(winner), "the table contradicts the claim");
                }
            }
            _ => game.lemma(token, position, self.claim)?,
        }
        Ok(())
    }
}

fn is_branch(token: &str) -> bool {
    token == "(" || token.starts_with(|first: char| first.is_ascii_digit())
}
