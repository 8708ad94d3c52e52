//! One call of the API: its parameters, and the thread that answers it.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::{MethodFilter, MethodRouter, on};
use kalmar_bitboards::internal::quote;
use kalmar_bitboards::{Position, Rules, catch_refusal};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::refusal::{Refusal, Result};
use super::{Server, own_threads};
use crate::solve::Needs;
use crate::table::Table;
use crate::util::memory::Bytes;

#[derive(Clone)]
pub struct Call {
    pub server: Arc<Server>,
    parameters: Vec<(String, String)>,
    client: Weak<()>,
}

/// Lives for as long as somebody waits for a call's answer.
pub type Client = Arc<()>;

impl Call {
    /// A call that takes the parameters in `known`, once each.
    pub fn new(server: Arc<Server>, uri: &Uri, known: &str) -> Result<(Call, Client)> {
        let query = Query::<Vec<(String, String)>>::try_from_uri(uri);
        let Query(parameters) = query.map_err(Refusal::bad_request)?;
        for (i, (name, _)) in parameters.iter().enumerate() {
            let cause = if !known.split_whitespace().any(|it| it == name) {
                format!("is not one of this path's: [{}]", known.replace(' ', ", "))
            } else if parameters[..i].iter().any(|(earlier, _)| earlier == name) {
                "is given twice".to_owned()
            } else {
                continue;
            };
            return Err(Refusal::bad_request(format!("parameter {} {cause}", quote(name))));
        }
        let client = Client::default();
        Ok((Call { server, parameters, client: Arc::downgrade(&client) }, client))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    pub fn parsed<T, E: Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let wrong = |error| Refusal::bad_request(format!("parameter '{name}' is wrong: {error}"));
        self.text(name).map(parse).transpose().map_err(wrong)
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.parsed(name, str::parse)
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        let parse = |text: &str| match text {
            "yes" | "no" => Ok(text == "yes"),
            _ => Err("it takes yes or no"),
        };
        Ok(self.parsed(name, parse)?.unwrap_or(false))
    }

    /// The parameter `time`, in seconds.
    pub fn time(&self, usual: f64, most: f64) -> Result<Duration> {
        let seconds = self.optional("time")?.unwrap_or(usual);
        if seconds > 0.0 && seconds <= most {
            return Ok(Duration::from_secs_f64(seconds));
        }
        Err(Refusal::bad_request(format!(
            "parameter 'time' takes over 0 and at most {most} seconds"
        )))
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        let missing = || Refusal::bad_request(format!("parameter '{name}' is missing"));
        self.optional(name)?.ok_or_else(missing)
    }

    /// The rules that `game` names, in the text of `rules` if that is given. Neither names a file.
    pub fn rules(&self) -> Result<Rules> {
        self.server.sources.rules(&self.required::<String>("game")?, self.text("rules"), self)
    }

    /// Where `moves` begin: `position`, or else the start.
    pub fn origin(&self, rules: &Rules) -> Result<Position> {
        Ok(self.text("position").map_or(Ok(rules.start()), |text| rules.parse(text))?)
    }

    /// Where `moves` end.
    pub fn position(&self, rules: &Rules) -> Result<Position> {
        let origin = self.origin(rules)?;
        self.check_width(&origin)?;
        let position = origin.play(self.text("moves").unwrap_or_default())?;
        self.check_width(&position)?;
        Ok(position)
    }

    /// Refuses a position whose list of moves is too long for a call's memory, or for a page.
    pub fn check_width(&self, position: &Position) -> Result<()> {
        const BYTES_PER_MOVE: u64 = 500;
        let most = (self.server.call_memory.0 / BYTES_PER_MOVE).clamp(10_000, 100_000);
        let count = position.move_count() as u64;
        if count <= most {
            return Ok(());
        }
        let cause = format!("the position has {count} moves, and this server takes at most {most}");
        Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, cause))
    }

    /// The stored table. Only `POST solve` ever makes one.
    pub fn table(&self, rules: &Rules, needs: Needs) -> Result<Arc<Table>> {
        let lack = match self.server.tables.table(rules)? {
            Some(table) if needs.unmet_by(&table) == Needs::VALUES => return Ok(table),
            Some(_) => "a table that lacks depths or the census",
            None => "no table",
        };
        Err(Refusal::new(StatusCode::NOT_FOUND, format!("{rules} has {lack}; solve it first")))
    }

    /// The stored table with a cache of the call's own, for work that probes it all over.
    pub fn whole_table(&self, rules: &Rules, needs: Needs) -> Result<Table> {
        let table = Table::open_for(self.table(rules, needs)?.path(), rules)?;
        Ok(table.with_cache(self.half_memory()))
    }

    /// What a slow call may use, besides the cache of a [`Call::whole_table`].
    pub fn half_memory(&self) -> Bytes {
        Bytes(self.server.call_memory.0 / 2)
    }

    /// Waits for one of the `turns`, and then does `work`.
    pub async fn in_turn<T: Send + 'static>(
        self,
        turns: Arc<Semaphore>,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = turns.acquire_owned().await;
        self.at_once(move |call| {
            let _turn = turn;
            own_threads()?.install(|| work(call))
        })
        .await
    }

    /// Does `work` on a thread that may block.
    pub async fn at_once<T: Send + 'static>(
        self,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let guarded = move || catch_refusal(|| work(&self))?;
        tokio::task::spawn_blocking(guarded).await.map_err(Refusal::internal)?
    }
}

/// Long work stops when its client hangs up.
impl crate::util::progress::Progress for Call {
    fn cancelled(&self) -> bool {
        self.client.strong_count() == 0
    }
}

pub fn json(document: impl Serialize) -> Result {
    Ok(Json(document).into_response())
}

type Answer = fn(&Call) -> Result;
type Route = MethodRouter<Arc<Server>>;

/// The route to an answer that takes a moment.
pub fn quick(method: MethodFilter, parameters: &'static str, answer: Answer) -> Route {
    on(method, move |State(server), uri: Uri| async move {
        let (call, _client) = Call::new(server, &uri, parameters)?;
        call.at_once(answer).await
    })
}

/// The route to an answer that may take seconds.
pub fn slow(method: MethodFilter, parameters: &'static str, answer: Answer) -> Route {
    on(method, move |State(server), uri: Uri| async move {
        let (call, _client) = Call::new(server, &uri, parameters)?;
        let turns = call.server.slow_calls.clone();
        call.in_turn(turns, answer).await
    })
}
