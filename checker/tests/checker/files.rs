//! Files that are cut, damaged or huge.

use std::io::Write;

use kalmar_check::{Checked, Fault, Proof, Settings, is_proof};

use crate::support::{MEMORY, assert_fault, compressed, file, tiny};

fn check_within(bytes: &[u8], memory: u64) -> Result<Checked, Fault> {
    let file = file(bytes);
    Proof::open(file.path())?.check(&Settings::new(memory))
}

fn check(bytes: &[u8]) -> Result<Checked, Fault> {
    check_within(bytes, MEMORY)
}

/// The example up to its first claim, and then a gigabyte of something.
fn bomb(repeated: &str) -> Vec<u8> {
    let start = String::from_iter(tiny().text().split_inclusive('\n').take(3));
    let frame = compressed(repeated.repeat((1 << 20) / repeated.len()).as_bytes());
    [compressed(start.as_bytes()), frame.repeat(1 << 10)].concat()
}

#[test]
fn a_cut_at_any_byte_is_refused() {
    let text = tiny().text().into_bytes();
    let whole = compressed(&text);
    assert!((0..whole.len()).all(|len| check(&whole[..len]).is_err()));
    assert!((0..text.len()).all(|len| check(&compressed(&text[..len])).is_err()));
}

#[test]
fn damage_is_refused_unless_the_text_is_intact() {
    let text = tiny().text().into_bytes();
    let whole = compressed(&text);
    for bit in 0..8 * whole.len() {
        let mut damaged = whole.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if check(&damaged).is_ok() {
            assert_eq!(zstd::decode_all(&damaged[..]).unwrap(), text);
        }
    }
}

#[test]
fn frames_may_be_joined_but_nothing_may_follow() {
    let text = tiny().text().into_bytes();
    check(&[compressed(&text[..40]), compressed(&text[40..])].concat()).unwrap();
    let whole = compressed(&text);
    for junk in [&b"\0"[..], b"(", b"some junk", &compressed(b"\n"), &whole] {
        assert!(check(&[&whole, junk].concat()).is_err());
    }
}

#[test]
fn each_line_is_checked() {
    for (old, new, cause) in [
        ("proof 1", "proof 2", "line 1: the proof has version 2"),
        ("kalmar proof", "kalmar table", "not a proof"),
        ("\"tables\"", "\"lemmas\"", "line 2: in the header"),
        ("{\"game\"", "{\"value\":\"win\",\"game\"", "duplicate"),
        ("[[1,0]]", &"[".repeat(100_000), "line 2"),
        ("\".. x\"", "\"é\"", "a side is"),
        ("claim o wins\n", "", "line 3"),
        ("end 2", "\nend 2", "line 6"),
        ("end 2", "claim x wins\nend 2", "line 6"),
        ("end 2", "end 3", "has 2 nodes"),
    ] {
        assert_fault(check(&compressed(tiny().text().replace(old, new).as_bytes())), cause);
    }
}

#[test]
fn bombs_are_refused() {
    assert_fault(check(&bomb("p")), "over 16 MiB");
    assert_fault(check(&bomb("\n")), "line 4");
    for node in ["p x. o: 0\n", "z o 21\n"] {
        assert!(check_within(&bomb(node), 100_000).unwrap_err().is_too_large());
    }
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(tiny().text().as_bytes()).unwrap();
    let mut wide = encoder.finish().unwrap();
    // The window descriptor, which now asks for a gigabyte.
    wide[5] = 20 << 3;
    assert_fault(check(&wide), "memory");
}

#[test]
fn proofs_are_told_from_other_files() {
    let whole = compressed(tiny().text().as_bytes());
    assert!(is_proof(file(&whole).path()) && is_proof(file(&whole[..20]).path()));
    for other in [&b""[..], tiny().text().as_bytes(), &compressed(b"some other text")] {
        assert!(!is_proof(file(other).path()));
    }
    assert!(!is_proof(env!("CARGO_MANIFEST_DIR").as_ref()));
}
