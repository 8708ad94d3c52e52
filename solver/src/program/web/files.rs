//! The page's files, which are inside the program. No request reaches the file system by name.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal)+) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),+] };
}

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = embedded!(
        "address.js" "api.js" "board.css" "board.js" "catalogue.js" "dom.js" "entry.js"
        "explorer.js" "game.css" "icon.svg" "layout.js" "main.js" "overlay.js" "page.css" "pieces.js"
        "reports.js" "setup.js" "solving.js" "words.js"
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
