//! What the server refuses.

use super::Served;

#[test]
fn it_listens_on_the_loopback_address_and_names_a_port_in_use() {
    let served = Served::start("");
    let port = served.address.strip_prefix("127.0.0.1:").unwrap();
    served.sandbox.fails(&format!("serve --port {port}"), 1, "already in use");
}

#[test]
fn only_its_own_names_are_hosts() {
    let served = Served::start("--allow-host games.test");
    let with = |host: &str| served.send("GET", "/", &[&format!("Host: {host}")]);
    for host in ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:80", "games.test:80"] {
        assert_eq!(with(host).status, 200, "{host}");
    }
    for host in ["", "a.test", "localhost.a.test", "127.0.0.1.test", "a@localhost", "192.0.2.1"] {
        with(host).is_error(403, "Host");
    }
    served.send("GET", "/", &[]).is_error(403, "Host");
    served.send("GET", "/", &[&served.host(), "Host: a.test"]).is_error(403, "Host");
}

#[test]
fn other_sites_may_link_to_the_page_and_do_no_more() {
    let served = Served::start("");
    let with =
        |method, target, header: &str| served.send(method, target, &[&served.host(), header]);
    let solve = "/api/v1/solve?game=mnk";
    for origin in ["http://a.test", "null", "http://127.0.0.1:1", "http://127.0.0.1"] {
        with("POST", solve, &format!("Origin: {origin}")).is_error(403, "Origin");
    }
    with("GET", "/api/v1/games", "Sec-Fetch-Site: cross-site").is_error(403, "another site");
    assert_eq!(served.get("solve")["state"], "idle");
    let page = with("GET", "/?game=mnk", "Sec-Fetch-Site: cross-site");
    assert!(page.status == 200 && page.head.contains("default-src 'self'"), "{page:?}");
    assert_eq!(with("POST", solve, &format!("Origin: http://{}", served.address)).status, 202);
}

#[test]
fn sizes_are_limited() {
    let served = Served::start("");
    let (long, host) = ("a".repeat(40_000), served.host());
    served.call("GET", &format!("board?game=mnk&moves={long}")).is_error(414, "address");
    served.send("GET", "/", &[&host, &format!("Cookie: {long}")]).is_error(431, "headers");
    let heavy = served.send("POST", "/api/v1/solve?game=mnk", &[&host, "Content-Length: 9000000"]);
    heavy.is_error(413, "body");
}

#[test]
fn no_request_names_a_file() {
    let served = Served::start("");
    served.sandbox.ok("solve mnk --out mine.kalmar");
    served.call("GET", "info?game=mine.kalmar").is_error(400, "unknown game");
    served.call("POST", "solve?game=mnk&out=other.kalmar").is_error(400, "`out`");
    served.call("GET", "export?game=mnk&out=rows.csv").is_error(400, "`out`");
    for target in ["/mine.kalmar", "/../mine.kalmar", "/%2e%2e/mine.kalmar"] {
        served.send("GET", target, &[&served.host()]).is_error(404, "no such path");
    }
}

#[test]
fn a_bad_request_is_told_its_fault() {
    let served = Served::start("");
    served.solve("mnk");
    for (path, status, cause) in [
        ("probe", 400, "missing field `game`"),
        ("probe?game=mnk&game=mnk", 400, "duplicate field `game`"),
        ("probe?game=mnk&move=a1", 400, "unknown field `move`"),
        ("probe?game=shove-of", 400, "did you mean 'shove-off'"),
        ("probe?game=mnk size=99x99", 400, "size cannot be"),
        ("probe?game=mnk&position=%ff", 400, "malformed position"),
        ("probe?game=mnk&moves=a1 a1", 400, "illegal move"),
        ("probe?game=mnk line=2", 404, "solve it first"),
        ("board?game=mnk&moves=a1&ply=2", 400, "beyond"),
        ("board?game=mnk&ply=-1", 400, "`ply`"),
        ("search?game=mnk&time=600", 400, "at most"),
        ("search?game=mnk&time=NaN", 400, "at most"),
        ("choice?game=mnk&player=oracle", 400, "not a player"),
        ("choice?game=mnk line=2&player=perfect", 404, "solve it first"),
        ("export?game=mnk&depth=deep", 400, "depth"),
        ("stats?game=mnk&files=please", 400, "files"),
        ("choice?game=mnk&player=random&seed=-1", 400, "seed"),
        ("games?game=mnk", 400, "unknown field `game`"),
        ("solve?game=mnk", 400, "unknown field `game`"),
        ("nothing", 404, "no such path"),
    ] {
        served.call("GET", path).is_error(status, cause);
    }
    served.call("PUT", "solve").is_error(405, "method");
}

#[test]
fn a_users_text_reaches_no_header() {
    let served = Served::start("");
    let answer = served.call("GET", "export?game=mnk%0d%0aPlanted:+yes");
    answer.is_error(400, "is not an option");
    assert!(!answer.head.to_lowercase().contains("planted"));
}

#[test]
fn solving_obeys_the_flags() {
    Served::start("--no-solve").call("POST", "solve?game=mnk").is_error(403, "--no-solve");
    let served = Served::start("--memory 2M");
    assert!(served.get("plan?game=shove-off")["obstacle"].is_string());
    assert_eq!(served.call("POST", "solve?game=shove-off").status, 202);
    let job = served.ended();
    assert!(job["state"] == "failed" && job["error"].as_str().unwrap().contains("memory"), "{job}");
}

#[test]
fn a_proxy_may_rewrite_the_host_or_drop_its_port() {
    let served = Served::start("--allow-host games.test --allow-host exact.test:8080");
    let cancel = |host: &str, origin: &str| {
        let headers = [&format!("Host: {host}")[..], &format!("Origin: {origin}")];
        served.send("DELETE", "/api/v1/solve", &headers).status
    };
    for (host, origin, status) in [
        (&served.address[..], "https://games.test", 200),
        ("games.test", "http://games.test:8080", 200),
        ("exact.test:8080", "http://exact.test:8080", 200),
        ("exact.test", "http://exact.test:8080", 200),
        ("exact.test", "http://exact.test:9090", 403),
        ("games.test", "http://games.test.a.test", 403),
        ("localhost", "http://localhost:9090", 403),
    ] {
        assert_eq!(cancel(host, origin), status, "{host}, {origin}");
    }
    served.sandbox.fails("serve --allow-host https://games.test/", 2, "a name and a port");
}

#[test]
fn a_browser_that_does_not_say_whence_it_calls_must_show_its_page() {
    let served = Served::start("");
    let own = format!("Referer: http://{}/", served.address);
    let browse = |target, header: &str| {
        let headers =
            [&served.host()[..], "User-Agent: Mozilla/5.0", "Accept-Language: en", header];
        served.send("GET", target, &headers)
    };
    let search = "/api/v1/search?game=mnk";
    browse(search, "Referer: http://a.test/").is_error(403, "another site");
    browse(search, "Accept: image/*").is_error(403, "no Referer");
    assert_eq!(browse(search, &own).status, 200);
    assert_eq!(browse(search, "Sec-Fetch-Site: none").status, 200);
    assert_eq!(browse("/", "Referer: http://a.test/").status, 200);
}
