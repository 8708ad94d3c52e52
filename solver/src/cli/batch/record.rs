//! One game of a file of records, while its tokens come in.

use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Move, Position, Rules, Side};

use super::lines::{Line, MAX_ROW_BYTES};
use super::movetext::Token;
use super::row::{self, Row};

/// The tags that say where a game begins.
const ORIGIN_TAGS: [&str; 2] = ["fen", "position"];
/// The results of draughts records. Without tags they are more likely a mistyped move.
const TAGGED_RESULTS: [&str; 4] = ["2-0", "0-2", "1-1", "0-0"];
/// A move number stands for a turn of each side.
const TURNS_A_NUMBER: usize = 2;

pub struct Record<'a> {
    rules: &'a Rules,
    first_line: Line,
    /// The number of the line in hand.
    line: u64,
    bytes: usize,
    tags: Vec<String>,
    origin: Option<Position>,
    played: Vec<Move>,
    /// Whether a number or a word has come, so that the tags are over.
    has_movetext: bool,
    has_result: bool,
    /// Its first and its latest move number.
    numbers: Option<(u64, u64)>,
    /// The line of the latest.
    numbered_line: u64,
    /// Since the latest move number.
    turns: Turns,
    /// The number that it begins with if it is the next item of a numbered list of games.
    list_number: Option<u64>,
    /// The first thing that is wrong, and its line.
    flaw: Option<(u64, String)>,
    /// The same for its numbering, which matters only as evidence that lines belong together.
    misnumbering: Option<(u64, String)>,
}

impl<'a> Record<'a> {
    pub fn new(rules: &'a Rules, line: &Line, list_number: Option<u64>) -> Record<'a> {
        Record {
            rules,
            first_line: Line::new(line.number, line.excerpt().to_owned(), 0),
            line: line.number,
            bytes: 0,
            tags: Vec::new(),
            origin: None,
            played: Vec::new(),
            has_movetext: false,
            has_result: false,
            numbers: None,
            numbered_line: 0,
            turns: Turns::default(),
            list_number,
            flaw: None,
            misnumbering: None,
        }
    }

    pub fn begin_at(&mut self, position: &str) {
        match row::parse(position, self.rules) {
            Ok(origin) => self.origin = Some(origin),
            Err(cause) => self.fail(cause),
        }
    }

    pub fn fail(&mut self, cause: impl Into<String>) {
        self.flaw.get_or_insert((self.line, cause.into()));
    }

    /// Whether it has a tag or a legal move, as no title has.
    pub fn has_substance(&self) -> bool {
        !self.tags.is_empty() || !self.played.is_empty()
    }

    /// Whether later lines may belong to it. Only tags and move numbers can show that they do.
    pub fn may_go_on(&self) -> bool {
        let is_numbered = self.numbers.is_some() && !self.is_list_item();
        !self.has_result && (!self.tags.is_empty() || is_numbered)
    }

    /// Whether its one number counts games, as in `2. b2 a2 a1`.
    fn is_list_item(&self) -> bool {
        let Some((first, latest)) = self.numbers else { return false };
        let is_next = first > 1 && Some(first) == self.list_number;
        let is_long =
            self.turns.count > TURNS_A_NUMBER && !self.is_wrapped() && self.flaw.is_none();
        first == latest && (is_next || is_long)
    }

    fn is_wrapped(&self) -> bool {
        self.line > self.first_line.number
    }

    /// The number of the next game, if this one is an item of a numbered list.
    pub fn next_list_number(&self) -> Option<u64> {
        self.numbers.filter(|(first, latest)| first == latest)?.0.checked_add(1)
    }

    /// Whether a line with these tokens belongs to it, up to any token that ends it.
    pub fn is_continued_by(&self, tokens: &[Token], follows_gap: bool) -> bool {
        if !self.tags.is_empty() || self.turns.count == 0 {
            return true;
        }
        let mut words = Vec::new();
        for token in tokens {
            match token {
                Token::Number { value: 1, is_reply: false } => break,
                Token::Number { .. } => return true,
                Token::Word(word) => words.push(&word[..]),
                Token::Tag { .. } | Token::Variation => {}
            }
        }
        // With no number to go by, the line may only complete the pair of turns or the whole game.
        let position = self.position();
        words.retain(|word| !position.read_moves(word).is_ok_and(|played| played.is_empty()));
        let played = position.read_moves(&words.join(" "));
        let turns = played.as_ref().map_or(self.turns.count + words.len(), |played| {
            self.turns.after(&position, played).count
        });
        let ends_game =
            played.is_ok_and(|it| it.last().is_some_and(|last| last.to.outcome().is_some()));
        words.is_empty() || !follows_gap && (turns <= TURNS_A_NUMBER || ends_game)
    }

    /// Whether a token is the first of another game.
    pub fn is_ended_by(&self, token: &Token, begins_line: bool) -> bool {
        match token {
            Token::Tag { name, .. } => self.has_movetext || self.tags.contains(name),
            Token::Number { .. } if self.has_result => true,
            Token::Number { value: 1, is_reply: false } => {
                let is_past = |(_, latest)| latest > 1 || self.turns.count >= TURNS_A_NUMBER;
                self.has_movetext && begins_line || self.numbers.is_some_and(is_past)
            }
            _ => false,
        }
    }

    pub fn push(&mut self, token: Token, line: u64) {
        self.line = line;
        self.bytes += match &token {
            Token::Tag { name: text, .. } | Token::Word(text) => text.len(),
            _ => 0,
        };
        if self.bytes > MAX_ROW_BYTES {
            return self.fail(format!("the game is longer than {MAX_ROW_BYTES} bytes"));
        }
        match token {
            Token::Tag { name, value } => {
                if ORIGIN_TAGS.contains(&&name[..]) {
                    self.begin_at(&value);
                }
                self.tags.push(name);
            }
            Token::Number { value, is_reply } => self.number(value, is_reply),
            Token::Word(word) => self.word(&word),
            Token::Variation if self.played.is_empty() => {
                self.fail("( ) hold a variation, and no move comes before this one");
            }
            Token::Variation => {}
        }
    }

    fn number(&mut self, value: u64, is_reply: bool) {
        let misnumbering = match self.numbers {
            Some((_, latest)) if value == latest => return,
            Some((_, latest)) if self.turns.count == 0 => {
                return self.fail(format!("move {latest} is missing"));
            }
            Some((_, latest)) if value.checked_sub(1) != Some(latest) => {
                Some(format!("move {value} follows move {latest}"))
            }
            Some(_) => None,
            None => {
                let lacks_first = value > 1 || is_reply && self.position().side() == Side::X;
                let is_listed = Some(value) == self.list_number && !is_reply;
                if lacks_first && !is_listed && self.origin.is_none() && self.played.is_empty() {
                    self.fail(format!(
                        "the moves begin at number {value}, and no position says where"
                    ));
                }
                None
            }
        };
        self.misnumbering = self.misnumbering.take().or(misnumbering.map(|it| (self.line, it)));
        self.numbers = Some((self.numbers.map_or(value, |(first, _)| first), value));
        self.numbered_line = self.line;
        self.turns = Turns::default();
        self.has_movetext = true;
    }

    fn word(&mut self, word: &str) {
        self.has_movetext = true;
        if self.has_result {
            return self.fail(format!("{} follows the result", quote(word)));
        }
        let position = self.position();
        match position.read_moves(word) {
            // The only other words of no moves are brackets, quotes and dots.
            Ok(played) if played.is_empty() => {
                self.has_result = word.contains(|it: char| it.is_numeric() || it == '*');
            }
            Ok(played) => {
                self.turns = self.turns.after(&position, &played);
                self.played.extend(played);
            }
            Err(_) if !self.tags.is_empty() && TAGGED_RESULTS.contains(&word) => {
                self.has_result = true
            }
            Err(error) => {
                self.turns.count += 1;
                self.fail(error.to_string());
            }
        }
        // Such a line may as well be an item of a numbered list of games.
        if self.turns.count > TURNS_A_NUMBER
            && self.line == self.numbered_line
            && self.tags.is_empty()
        {
            let cause = "a move number has more than a turn of each side; begin each game at 1.";
            self.misnumbering.get_or_insert((self.line, cause.to_owned()));
        }
    }

    fn position(&self) -> Position {
        let latest = self.played.last().map(|last| &last.to).or(self.origin.as_ref());
        latest.cloned().unwrap_or_else(|| self.rules.start())
    }

    pub fn into_row(mut self) -> Row {
        if self.numbers.is_some() && self.played.is_empty() {
            self.fail("a move number has no move");
        }
        let is_wrapped = self.is_wrapped();
        match self.flaw.or(self.misnumbering.filter(|_| is_wrapped)) {
            Some((number, cause)) => Row::bad(&Line { number, ..self.first_line }, cause),
            None => {
                let origin = self.origin.unwrap_or_else(|| self.rules.start());
                Row::of_game(&self.first_line, origin, self.played)
            }
        }
    }
}

/// A count of turns. A side that moves again is still in its turn.
#[derive(Clone, Copy, Default)]
struct Turns {
    count: usize,
    mover: Option<Side>,
}

impl Turns {
    fn after(mut self, origin: &Position, played: &[Move]) -> Turns {
        let positions = std::iter::once(origin).chain(played.iter().map(|it| &it.to));
        // A pass beside another move was put in by the reader, so the record has not counted it.
        let is_written = |it: &Move| it.name != "pass" || played.len() == 1;
        for (position, _) in positions.zip(played).filter(|(_, it)| is_written(it)) {
            self.count += usize::from(self.mover.replace(position.side()) != Some(position.side()));
        }
        self
    }
}
