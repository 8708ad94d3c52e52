//! Every change to a certificate is refused, or leaves claims that the general engine confirms.
//! `KALMAR_FUZZ=N` tries N times as many.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;

use kalmar::{Certificate, Position, Rules, Side, Value, game};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value as Json, json};

use super::{Certified, MEMORY, prover};
use crate::rules_files::seeds;
use crate::support::{Solved, solve};

/// They are large enough for the derived prover's lemmas, and small enough to be solved often.
const MEMBERS: [&str; 11] = [
    "breakthrough size=3x5 rows=1",
    "hex size=3x3",
    "mnk",
    "mnk size=4x3 line=4",
    "connect-four size=4x3 line=3",
    "connect-four size=4x3",
    "domineering size=4x4",
    "clobber size=4x3",
    "othello size=4x4 start=..o./.oo./xxx./.x.. o",
    "dodgem size=3x3",
    "pentana size=3x3",
];

#[derive(Clone, PartialEq)]
struct Forgery {
    header: Json,
    /// The claims and their nodes.
    lines: Vec<String>,
}

type Change = fn(&mut Forgery, &mut Random) -> Option<()>;

const CHANGES: [(&str, Change); 9] = [
    ("token", Forgery::change_token),
    ("order", Forgery::swap_lines),
    ("node", Forgery::drop_line),
    ("cell", Forgery::change_cell),
    ("position", Forgery::change_position),
    ("symmetry", Forgery::change_symmetry),
    ("option", Forgery::change_option),
    ("value", Forgery::change_value),
    ("rule", Forgery::change_rule),
];

impl Forgery {
    fn of(certified: &Certified) -> Forgery {
        let text = certified.text();
        let lines = Vec::from_iter(text.lines().skip(1).map(str::to_owned));
        let header = serde_json::from_str(&lines[0]).unwrap();
        Forgery { header, lines: lines[1..lines.len() - 1].to_vec() }
    }

    /// A file whose checksum and count are right.
    fn bytes(&self) -> Vec<u8> {
        let nodes = self.lines.iter().filter(|line| !line.starts_with("claim")).count();
        let mut out = zstd::Encoder::new(Vec::new(), 1).unwrap();
        out.include_checksum(true).unwrap();
        writeln!(out, "kalmar proof 1\n{}\n{}\nend {nodes}", self.header, self.lines.join("\n"))
            .unwrap();
        out.finish().unwrap()
    }

    fn any_node(&self, random: &mut Random) -> Option<usize> {
        Some(random.random_range(0..self.lines.len()))
            .filter(|&it| !self.lines[it].starts_with('c'))
    }

    /// Changes, drops or adds a token, a premise or a pair.
    fn change_token(&mut self, random: &mut Random) -> Option<()> {
        let node = self.any_node(random)?;
        let mut words = Vec::from_iter(self.lines[node].split(' ').map(str::to_owned));
        let first = words.iter().position(|it| it.ends_with(':')).map_or(3, |it| it + 1);
        let at = random.random_range(first..=words.len());
        let [a, b] = [0; 2].map(|_| random.random_range(0..12));
        let rank = random.random_range(0..self.lines.len());
        let word = match words.get(at).map_or("", |it| &it[..]) {
            old if old.contains('-') => format!("{a}-{b}"),
            _ if words[0] == "z" && a < 4 => format!("{rank}/{a}"),
            _ if words[0] == "z" => {
                if a < 11 {
                    rank.to_string()
                } else {
                    "pairs".to_owned()
                }
            }
            _ if a < 7 => a.to_string(),
            _ => ["(", "*", "F", "C", "T"][a - 7].to_owned(),
        };
        match random.random_range(0..5) {
            _ if at == words.len() => words.push(word),
            0 => drop(words.remove(at)),
            // A lemma may take the place of a whole tree.
            1 => drop(words.splice(at.., [word])),
            _ => words[at] = word,
        }
        self.lines[node] = words.join(" ");
        Some(())
    }

    fn swap_lines(&mut self, random: &mut Random) -> Option<()> {
        let (a, b) = (self.any_node(random)?, self.any_node(random)?);
        self.lines.swap(a, b);
        Some(())
    }

    fn drop_line(&mut self, random: &mut Random) -> Option<()> {
        self.lines.remove(self.any_node(random)?);
        Some(())
    }

    /// Changes a cell of a node's position or zone.
    fn change_cell(&mut self, random: &mut Random) -> Option<()> {
        let node = self.any_node(random)?;
        let mut words = Vec::from_iter(self.lines[node].split(' ').map(str::to_owned));
        let (word, signs) = if words[0] == "z" { (2, "1234567") } else { (1, ".xo") };
        words[word] = with_another_sign(&words[word], signs, random)?;
        self.lines[node] = words.join(" ");
        Some(())
    }

    /// Changes the header's position, and the nodes that have it.
    fn change_position(&mut self, random: &mut Random) -> Option<()> {
        let old = self.header["position"].as_str()?.to_owned();
        let new = with_another_sign(&old, ".xo", random)?;
        self.lines.iter_mut().for_each(|line| *line = line.replace(&old, &new));
        self.header["position"] = new.into();
        Some(())
    }

    fn change_symmetry(&mut self, random: &mut Random) -> Option<()> {
        let position = self.header["position"].as_str()?;
        let cells = position.split(' ').next()?.replace('/', "").len();
        let symmetries = self.header["symmetries"].as_array_mut()?;
        let at = random.random_range(0..=symmetries.len());
        if at == symmetries.len() {
            symmetries.push((0..cells).rev().collect());
        }
        if random.random_bool(0.7) {
            let [a, b] = [0; 2].map(|_| random.random_range(0..cells));
            symmetries[at].as_array_mut()?.swap(a, b);
        }
        Some(())
    }

    fn change_option(&mut self, random: &mut Random) -> Option<()> {
        let options = self.header["options"].as_object_mut()?;
        let at = random.random_range(0..options.len());
        let value = options.values_mut().nth(at)?;
        *value = match value.as_str()? {
            "no" => json!("yes"),
            "wins" => json!("ignored"),
            number => {
                json!((number.parse::<i32>().ok()? + random.random_range(-3..=3)).to_string())
            }
        };
        Some(())
    }

    /// Claims another value, and keeps the nodes of one claim for each claim that this needs.
    fn change_value(&mut self, random: &mut Random) -> Option<()> {
        let value = *["win", "draw", "loss"].choose(random)?;
        let mover = Side::from_letter(self.header["position"].as_str()?.chars().last()?)?;
        let claims = match value {
            "draw" => vec!["claim x holds".to_owned(), "claim o holds".to_owned()],
            _ => vec![format!("claim {} wins", if value == "win" { mover } else { !mover })],
        };
        let parts = Vec::from_iter(self.lines.split(|line| line.starts_with('c')).skip(1));
        let mut with_nodes = |claim| [&[claim][..], parts.choose(random).unwrap()].concat();
        self.lines = claims.into_iter().flat_map(&mut with_nodes).collect();
        self.header["value"] = value.into();
        Some(())
    }

    fn change_rule(&mut self, random: &mut Random) -> Option<()> {
        const WORDS: [(&str, &str); 14] = [
            ("win if", "lose if"),
            ("win if", "draw if"),
            ("lose if", "win if"),
            ("\"draw\"", "\"lose\""),
            ("\"draw\"", "\"win\""),
            ("\"pass\"", "\"score\""),
            ("x", "o"),
            ("o", "x"),
            ("o", "."),
            ("1", "2"),
            ("along", "along diagonal"),
            ("\nends", "\n# ends"),
            ("\nmoves", "\nstuck = \"win\"\nmoves"),
            ("\nbonus", "\n# bonus"),
        ];
        let mut text = self.header["rules"].as_str()?.to_owned();
        let (old, new) = WORDS.choose(random)?;
        let rules = text.find("\nboard")?;
        let places = text.match_indices(old).map(|it| it.0).filter(|&at| at > rules);
        let at = *Vec::from_iter(places).choose(random)?;
        text.replace_range(at..at + old.len(), new);
        self.header["rules"] = text.into();
        Some(())
    }
}

fn with_another_sign(text: &str, signs: &str, random: &mut Random) -> Option<String> {
    let at = random.random_range(0..text.len());
    let sign = char::from(*signs.as_bytes().choose(random)?);
    signs.contains(&text[at..=at]).then(|| format!("{}{sign}{}", &text[..at], &text[at + 1..]))
}

/// The general engine, asked about any position of one game.
struct Oracle {
    rules: Rules,
    tables: Vec<Solved>,
}

impl Oracle {
    fn new(rules: &Rules) -> Oracle {
        Oracle { rules: rules.clone(), tables: Vec::new() }
    }

    fn value(&mut self, position: &Position) -> Value {
        if let Some(known) = self.tables.iter().find_map(|it| it.look_up(position).unwrap()) {
            return known.value;
        }
        let options = self.rules.options().iter().filter(|it| it.name != "start");
        let options = options.map(ToString::to_string).chain([format!("start={position}")]);
        self.tables
            .push(solve(&self.rules.definition().clone().lenient().member(options).unwrap()));
        self.tables.last().unwrap().summary().verdict.value
    }

    /// Whether a line such as `claim x wins` is true of a position.
    fn confirms(&mut self, claim: &str, position: &Position) -> bool {
        let value = self.value(position);
        let is_movers = claim.starts_with(&format!("claim {}", position.side()));
        let least = if claim.ends_with("wins") { Value::Win } else { Value::Draw };
        least <= if is_movers { value } else { !value }
    }

    /// Some positions that a node vouches for: all of its tree, or a few of its zone.
    fn vouched_for(&self, node: &str, random: &mut Random) -> Vec<Position> {
        if let Some((root, tokens)) = node.strip_prefix("p ").and_then(|it| it.split_once(':')) {
            let mut found = Vec::new();
            follow(self.rules.parse(root).unwrap(), &mut tokens.split_whitespace(), &mut found);
            return found;
        }
        let words = Vec::from_iter(node.split(' '));
        let start = self.rules.start().to_string();
        let mut any = || {
            let mut sets = words[2].chars().map(|digit| digit.to_digit(16).unwrap());
            let mut letter = || {
                let set = sets.next().unwrap();
                let letters = ".xo".chars().enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
                Vec::from_iter(letters).choose(random).unwrap().1
            };
            let shape = start[..start.len() - 2].chars();
            let board: String = shape.map(|it| if it == '/' { it } else { letter() }).collect();
            self.rules.parse(&format!("{board} {}", words[1]))
        };
        (0..4).flat_map(|_| any()).collect()
    }
}

fn follow(position: Position, tokens: &mut std::str::SplitWhitespace, found: &mut Vec<Position>) {
    let children = position.moves().into_iter().map(|legal| (legal.to.to_string(), legal.to));
    let children = Vec::from_iter(BTreeMap::from_iter(children).into_values());
    let followed = match children.first().and_then(|_| tokens.next()) {
        Some("(") => &children[..],
        Some(token) => token.parse::<usize>().map_or(&[][..], |it| &children[it..=it]),
        None => &[],
    };
    followed.iter().for_each(|child| follow(child.clone(), tokens, found));
    found.push(position);
}

/// Makes so many forgeries of each kind for each game, and counts the refused and the accepted.
fn forge(count: u64) -> BTreeMap<&'static str, [u32; 2]> {
    let mut tally = BTreeMap::new();
    let mut unseen = vec!["p", "z", "pairs", "F", "C"];
    for member in MEMBERS {
        let rules = game(member).unwrap();
        let certified = Certified::by(&mut prover(&rules), &rules.start());
        let honest = Forgery::of(&certified);
        std::fs::write(&certified.path, honest.bytes()).unwrap();
        certified.verified().unwrap_or_else(|fault| panic!("{member}: {fault}"));
        unseen
            .retain(|word| !honest.lines.iter().any(|line| line.split(' ').any(|it| it == *word)));
        let honest_lines = HashSet::<&String>::from_iter(&honest.lines);
        let mut honest_oracle = Oracle::new(&rules);
        for (seed, (kind, change)) in seeds(count).flat_map(|seed| CHANGES.map(|it| (seed, it))) {
            let (mut forgery, random) = (honest.clone(), &mut Random::seed_from_u64(seed));
            if (0..20)
                .find(|_| change(&mut forgery, random).is_some() && forgery != honest)
                .is_none()
            {
                continue;
            }
            std::fs::write(&certified.path, forgery.bytes()).unwrap();
            let opened = Certificate::open(&certified.path);
            let accepted = opened.ok().filter(|it| it.verify(&[], MEMORY, &()).is_ok());
            tally.entry(kind).or_insert([0; 2])[usize::from(accepted.is_some())] += 1;
            let Some(accepted) = accepted else { continue };

            let own_oracle = &mut Oracle::new(accepted.rules());
            let oracle = if accepted.is_of(&rules) { &mut honest_oracle } else { own_oracle };
            let case = format!("{member}, {kind} {seed}");
            assert_eq!(oracle.value(accepted.position()), accepted.value(), "{case}");
            let mut claim = "";
            for line in &forgery.lines {
                if line.starts_with('c') {
                    claim = line;
                } else if !honest_lines.contains(line) {
                    for position in oracle.vouched_for(line, random) {
                        assert!(oracle.confirms(claim, &position), "{case}: {line}: {position}");
                    }
                }
            }
        }
    }
    assert!(unseen.is_empty(), "no certificate has {unseen:?}");
    tally
}

#[test]
fn a_forgery_is_refused_or_true() {
    let tally = forge(8);
    assert!(CHANGES.iter().all(|(kind, _)| tally[kind][0] > 10), "too few are refused: {tally:?}");
    assert!(tally.values().map(|it| it[1]).sum::<u32>() > 20, "too few are accepted: {tally:?}");
}

#[test]
fn a_file_that_is_cut_or_damaged_is_refused() {
    let rules = game("mnk size=4x3").unwrap();
    let certified = Certified::by(&mut prover(&rules), &rules.start());
    let (honest, text) = (std::fs::read(&certified.path).unwrap(), certified.text());
    for at in (0..honest.len()).step_by(honest.len() / 20).chain([honest.len() - 1]) {
        std::fs::write(&certified.path, &honest[..at]).unwrap();
        assert!(certified.verified().is_err(), "cut at {at}");
        let mut damaged = honest.clone();
        damaged[at] ^= 4;
        std::fs::write(&certified.path, damaged).unwrap();
        // A few bits of a frame do not change what it holds.
        assert!(certified.verified().is_err() || certified.text() == text, "damaged at {at}");
    }
}

mod slow {
    #[test]
    #[ignore = "slow"]
    fn many_forgeries_are_refused_or_true() {
        let tally = super::forge(50);
        assert!(tally.values().all(|it| it[0] > 60), "too few are refused: {tally:?}");
    }
}
