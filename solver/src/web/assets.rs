//! The front end's files, embedded in the program. No URL reaches the file system.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use include_dir::{Dir, include_dir};

static FRONTEND: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/frontend");

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FRONTEND.files().fold(Router::new(), |router, file| {
        let name = file.path().to_string_lossy();
        let (path, media_type) = match name.rsplit('.').next() {
            _ if name == "index.html" => ("", "text/html; charset=utf-8"),
            Some("js") => (&name[..], "text/javascript; charset=utf-8"),
            Some("css") => (&name[..], "text/css; charset=utf-8"),
            Some("svg") => (&name[..], "image/svg+xml"),
            _ => return router,
        };
        router.route(&format!("/{path}"), get(([(CONTENT_TYPE, media_type)], file.contents())))
    })
}
