//! The certificate of `kalmar serve F.proof`.

use std::time::Duration;

use kalmar_bitboards::Rules;
use serde_json::{Value as Json, json};

use super::sources::plain_id;
use crate::games::Catalogue;
use crate::players::ProofPlayer;
use crate::prove::{Certificate, Strategy};

/// How long a request tries to prove what the certificate leaves out.
pub(super) const PROVING_TIME: Duration = Duration::from_secs(1);

pub struct ServedProof {
    pub player: ProofPlayer<'static>,
    /// What requests call its game.
    pub id: String,
    /// The text of its rules, unless they are those of the catalogue's game with that id.
    pub text: Option<String>,
}

impl ServedProof {
    pub fn new(strategy: Strategy<'static>, catalogue: &Catalogue) -> ServedProof {
        let certificate = strategy.certificate();
        let is_known = catalogue.definition(certificate.game()).is_ok();
        let source = certificate.rules().definition().source().filter(|_| !is_known);
        let mut id = plain_id(&certificate.game().to_lowercase());
        // It must not take the place of a game whose rules it lacks.
        if id.is_empty() || !is_known && catalogue.definition(&id).is_ok() {
            id.insert(0, '_');
        }
        ServedProof { id, text: source.map(str::to_owned), player: ProofPlayer::new(strategy) }
    }

    pub fn certificate(&self) -> &Certificate {
        self.player.strategy().certificate()
    }

    pub fn is_of(&self, rules: &Rules) -> bool {
        self.certificate().is_of(rules)
    }

    pub fn to_json(&self) -> Json {
        let certificate = self.certificate();
        let named = certificate.rules().options().iter().filter(|it| it.value != it.default);
        let options: String = named.map(|option| format!(" {option}")).collect();
        json!({
            "name": certificate.path().file_name().unwrap_or_default().to_string_lossy(),
            "game": format!("{}{options}", self.id),
            "position": certificate.position().to_string(),
            "side": certificate.position().side().letter(),
            "value": certificate.value(),
        })
    }
}
