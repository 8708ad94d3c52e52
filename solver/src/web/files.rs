//! The page's files, which are inside the program. No request reaches the file system by name.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal)+) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),+] };
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = embedded!(
        "address.js" "api.js" "board.css" "board.js" "calls.js" "catalogue.js" "controls.js"
        "dom.js" "editor.css" "editor.js" "entry.js" "frame.js" "game.css" "game.js" "icon.svg"
        "layout.js" "main.js" "moves.js" "options.js" "overlay.js" "page.css" "page.js" "pieces.js"
        "play.js" "players.js" "proofs.js" "report.js" "rows.js" "solving.js" "state.js" "stats.js"
        "table.js" "words.js"
    );
    let all = files.into_iter().chain([("/", include_str!("page/index.html"))]);
    all.fold(Router::new(), |router, (path, text)| {
        router.route(path, get(([(CONTENT_TYPE, media_type(path))], text)))
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
