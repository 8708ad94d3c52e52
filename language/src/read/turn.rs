//! The keys `moves`, `parts`, `after` and `ends`.

use kalmar_bitboards::Side;

use super::Reader;
use crate::ground::{Condition, End, Entry, Finish, List, Origin, Play, Turn};
use crate::syntax::{Cursor, Diagnostic, Node, Result, Value, is_name_letter};

const RULE: &str = "a rule, such as x . -> . x";

impl Reader<'_> {
    /// The rules with `mover` to move.
    pub(super) fn turn(self, mover: Side) -> Result<Turn> {
        let reader = self.for_side(mover);
        let moves = self.root.required("moves", "[\". -> x\"]")?;
        if moves.list("moves")?.is_empty() {
            return Err(Diagnostic::new(
                moves.span.clone(),
                "there is no move",
                "expected at least one",
            ));
        }
        let mut turn = Turn { lists: vec![reader.list(moves)?], ..Turn::default() };
        for part in self.root.named("parts")? {
            turn.lists.push(reader.list(&part.node)?);
        }
        for node in self.root.get("after").map_or(Ok(&[][..]), |it| it.list("rules"))? {
            turn.after
                .push(self.cursors.read(node, RULE, |it| reader.rule(it, self.origin(node)))?);
        }
        for node in self.root.get("ends").map_or(Ok(&[][..]), |it| it.list("ends"))? {
            let end = |cursor: &mut Cursor| self.end(cursor, mover, self.origin(node));
            turn.ends.push(self.cursors.read(node, "RESULT if CONDITION", end)?);
        }
        (turn.lead, turn.bonuses) = self.leads(mover)?;
        turn.bonus = self.points("bonus", mover)?;
        turn.simplify(self.alphabet);
        Ok(turn)
    }

    fn origin(&self, node: &Node) -> Origin {
        Origin { span: node.span.clone(), has_option: self.cursors.has_option(node) }
    }

    fn list(&self, node: &Node) -> Result<List> {
        let mut sections = Vec::new();
        let mut section = Vec::new();
        for node in node.list("moves")? {
            if let Value::Table(_) = node.value {
                section.extend(self.table(node)?);
                continue;
            }
            self.cursors.read(node, RULE, |cursor| {
                let word = cursor.rest().trim();
                if word.len() > 1 && word.chars().all(is_name_letter) {
                    match cursor.choice("entry", &[("pass", true), ("otherwise", false)])? {
                        true => section.push(Entry::Pass),
                        false => sections.push(std::mem::take(&mut section)),
                    }
                    return Ok(());
                }
                let rule = self.rule(cursor, self.origin(node))?;
                section.push(Entry::Play(Box::new(Play {
                    rule,
                    when: Condition::Always(true),
                    then: None,
                })));
                Ok(())
            })?;
        }
        sections.push(section);
        sections.retain(|section| !section.is_empty());
        Ok(sections)
    }

    /// An entry with keys, unless it is for the other side.
    fn table(&self, node: &Node) -> Result<Option<Entry>> {
        node.check_keys(&["do", "if", "then", "for"])?;
        let owner = |it| self.cursors.choice(it, "side", &[("x", Side::X), ("o", Side::O)]);
        let reader = match node.get("for").map(owner).transpose()? {
            Some(side) if side != self.seat => return Ok(None),
            Some(side) => self.as_written(side),
            None => *self,
        };
        let written = node.required("do", "\"x . -> . x\"")?;
        let origin = Origin { span: written.span.clone(), ..self.origin(node) };
        let rule = self.cursors.read(written, RULE, |cursor| reader.rule(cursor, origin))?;
        let when = |it| self.cursors.read(it, "a condition", |cursor| reader.condition(cursor));
        let when = node.get("if").map_or(Ok(Condition::Always(true)), when)?;
        let then = |it| self.cursors.read(it, "PART or PART if CONDITION", |it| reader.then(it));
        let then = node.get("then").map(then).transpose()?;
        let then = then.filter(|(_, when)| !matches!(when, Condition::Always(false)));
        Ok(Some(Entry::Play(Box::new(Play { rule, when, then }))))
    }

    fn then(&self, cursor: &mut Cursor) -> Result<(usize, Condition)> {
        let names: Vec<&str> = self.root.named("parts")?.iter().map(|part| &*part.key).collect();
        self.cursors.spend(names.len(), &cursor.span)?;
        let (name, span) = cursor.word();
        let part = names.iter().position(|known| *known == name);
        let list = 1 + part.ok_or_else(|| Diagnostic::unknown(span, "part", &name, &names))?;
        if cursor.is_done() {
            Ok((list, Condition::Always(true)))
        } else {
            Ok((list, self.after_if(cursor)?))
        }
    }

    fn after_if(&self, cursor: &mut Cursor) -> Result<Condition> {
        if cursor.take_word("if") {
            self.condition(cursor)
        } else {
            Err(cursor.expected("'if' and a condition"))
        }
    }

    fn end(&self, cursor: &mut Cursor, mover: Side, origin: Origin) -> Result<End> {
        // The words are for the player who has just moved, and a finish for the one to move.
        const RESULTS: [(&str, Finish); 4] = [
            ("win", Finish::Loss),
            ("lose", Finish::Win),
            ("draw", Finish::Draw),
            ("score", Finish::Score),
        ];
        let winner = Side::BOTH.into_iter().find(|side| cursor.take_word(&side.to_string()));
        let (reader, result) = match winner {
            Some(winner) => {
                cursor.choice("word", &[("wins", ())])?;
                (self.as_written(winner), if winner == mover { Finish::Win } else { Finish::Loss })
            }
            None => {
                let help = "expected one of: win, lose, draw, score, x wins, o wins".to_owned();
                let result =
                    cursor.choice("result", &RESULTS).map_err(|it| Diagnostic { help, ..it })?;
                (self.for_side(!mover), result)
            }
        };
        Ok(End { result, when: reader.after_if(cursor)?, origin })
    }
}
