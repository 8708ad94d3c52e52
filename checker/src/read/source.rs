//! The strings of a file with their options filled in, and the budget for grounding them.

use std::cell::Cell;

use super::cursor::{Cursor, is_name_letter};
use super::node::Node;
use super::options::Options;
use crate::fault::{Result, ensure, excerpt};

/// A little over the language's 20 million, since steps are not counted in just the same way.
const MAX_STEPS: usize = 25_000_000;
const MAX_INSTANCES: usize = 400_000;

pub struct Source<'a> {
    pub root: Node<'a>,
    pub options: Options,
    steps: Cell<usize>,
    instances: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(root: Node<'a>, options: Options) -> Self {
        Source { root, options, steps: Cell::new(0), instances: Cell::new(0) }
    }

    /// Parses the whole of a string.
    pub fn parse<T>(&self, node: Node, parse: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
        let text = self.text(node)?;
        let mut cursor = Cursor::new(&text);
        let parsed = parse(&mut cursor).and_then(|value| {
            if cursor.is_done() { Ok(value) } else { Err(cursor.expected("nothing more")) }
        });
        parsed.map_err(|fault| fault.within(&excerpt(&text)))
    }

    /// The string under a key, or a default.
    pub fn text_of(&self, table: Node, key: &str, default: &str) -> Result<String> {
        let text = table.get(key).map_or(Ok(default.to_owned()), |node| self.text(node))?;
        Ok(text.trim().to_owned())
    }

    /// A string with each `$NAME` replaced. `$2` is left for the rule.
    pub fn text(&self, node: Node) -> Result<String> {
        let written = node.text()?;
        let mut cursor = Cursor::new(&written);
        let mut text = String::new();
        while !cursor.rest.is_empty() {
            let piece = match cursor.take_adjoining("$") {
                false => cursor.take_while(|letter| letter != '$'),
                true => match cursor.take_while(is_name_letter) {
                    "" => "$",
                    name => self.options.get(name).ok_or_else(|| cursor.expected("an option"))?,
                },
            };
            self.spend(16 * piece.len())?;
            text += piece;
        }
        Ok(text)
    }

    pub fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get() + steps);
        ensure!(self.steps.get() <= MAX_STEPS, "the rules take too many steps to ground");
        Ok(())
    }

    pub fn spend_on_instance(&self, cells: usize) -> Result<()> {
        self.instances.set(self.instances.get() + 1);
        ensure!(self.instances.get() <= MAX_INSTANCES, "there are over {MAX_INSTANCES} instances");
        self.spend(8 * cells)
    }
}
