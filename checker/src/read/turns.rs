//! The keys `moves`, `parts`, `after`, `ends`, `stuck`, `score` and `bonus`.

use super::Reader;
use super::cursor::Cursor;
use super::node::Node;
use crate::fault::{Result, ensure};
use crate::game::Side;
use crate::game::condition::{Condition, Sum};
use crate::game::rules::{End, Entry, Outcome, Section, Turn};

impl Reader<'_> {
    /// The rules with this reader's side to move.
    pub(super) fn turn(&self) -> Result<Turn> {
        let (source, root) = (self.source, self.source.root);
        let parts = root.fields_of("parts")?;
        let mut turn = Turn {
            ends: Vec::new(),
            lists: vec![self.list(root.required("moves")?, &parts)?],
            after: Vec::new(),
            stuck: match source.text_of(root, "stuck", "lose")?.as_str() {
                "pass" => None,
                word => Some(self.outcome(word)?),
            },
            score: self.points("score")?,
            bonus: self.points("bonus")?,
        };
        for &(_, part) in &parts {
            turn.lists.push(self.list(part, &parts)?);
        }
        for node in root.list_of("after")? {
            turn.after.push(source.parse(node, |cursor| self.rule(cursor))?);
        }
        for node in root.list_of("ends")? {
            turn.ends.push(source.parse(node, |cursor| self.end(cursor))?);
        }
        Ok(turn)
    }

    fn list(&self, list: Node, parts: &[(&str, Node)]) -> Result<Vec<Section>> {
        let mut sections = Vec::new();
        let mut section = Section::default();
        for node in list.list()? {
            if node.0.is_table() {
                section.entries.extend(self.table_entry(node, parts)?);
                continue;
            }
            self.source.parse(node, |cursor| {
                if cursor.take_word("pass") {
                    section.has_pass = true;
                } else if cursor.take_word("otherwise") {
                    sections.push(std::mem::take(&mut section));
                } else {
                    let rule = self.rule(cursor)?;
                    section.entries.push(Entry { rule, when: Condition::Always(true), then: None });
                }
                Ok(())
            })?;
        }
        sections.push(section);
        Ok(sections)
    }

    /// An entry with keys, unless it is for the other side.
    fn table_entry(&self, node: Node, parts: &[(&str, Node)]) -> Result<Option<Entry>> {
        let source = self.source;
        node.allow_keys(&["do", "if", "then", "for"])?;
        let reader = match node.get("for") {
            None => *self,
            Some(side) if Side::read(source.text(side)?.trim())? != self.seat => return Ok(None),
            Some(_) => Reader { is_swapped: false, ..*self },
        };
        let rule = source.parse(node.required("do")?, |cursor| reader.rule(cursor))?;
        let when = node.get("if").map(|it| source.parse(it, |cursor| reader.condition(cursor)));
        let then = node.get("then").map(|it| source.parse(it, |cursor| reader.then(cursor, parts)));
        let when = when.unwrap_or(Ok(Condition::Always(true)))?;
        Ok(Some(Entry { rule, when, then: then.transpose()? }))
    }

    fn then(&self, cursor: &mut Cursor, parts: &[(&str, Node)]) -> Result<(usize, Condition)> {
        self.source.spend(parts.len())?;
        let name = cursor.word();
        let part = parts.iter().position(|(known, _)| *known == name).ok_or("no such part")?;
        let is_conditional = cursor.take_word("if");
        let when = if is_conditional { self.condition(cursor)? } else { Condition::Always(true) };
        Ok((1 + part, when))
    }

    fn end(&self, cursor: &mut Cursor) -> Result<End> {
        let mut word = cursor.word();
        // An end is read for the side that it names, or else for the one that has just moved.
        let mut reader = self.for_side(!self.seat);
        if let Ok(seat) = Side::read(word) {
            ensure!(cursor.word() == "wins", "expected {seat} wins");
            (reader, word) = (Reader { seat, is_swapped: false, ..*self }, "win");
        }
        ensure!(cursor.take_word("if"), "expected RESULT if CONDITION");
        Ok(End { outcome: reader.outcome(word)?, when: reader.condition(cursor)? })
    }

    /// What a word means for this reader's side, after `misere`.
    fn outcome(&self, word: &str) -> Result<Outcome> {
        let is_misere = self.source.options["misere"] == "yes";
        let winner = if is_misere { !self.seat } else { self.seat };
        match word {
            "win" => Ok(Outcome::Wins(winner)),
            "lose" => Ok(Outcome::Wins(!winner)),
            "draw" => Ok(Outcome::Draw),
            "score" => Ok(Outcome::Score),
            _ => Err("expected win, lose, draw or score".into()),
        }
    }

    fn points(&self, key: &str) -> Result<Sum> {
        let mut sum = Sum::default();
        if let Some(node) = self.source.root.get(key) {
            self.source.parse(node, |cursor| self.add_terms(cursor, 1, &mut sum))?;
        }
        Ok(sum)
    }
}
