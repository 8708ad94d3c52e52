//! `kalmar serve`.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use crate::program::output::{self, BOLD, paint};
use crate::program::web::{Guard, Server};
use crate::program::{Context, Failure, Result};

/// Open the explorer: play and solve every game in a browser
#[derive(clap::Args)]
#[command(after_help = examples!("kalmar serve", "kalmar serve --port 8080 --memory 4G"))]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 7878)]
    port: u16,
    /// The address to listen on. Whoever can reach it may solve games on this machine
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Also answer to this name, such as the machine's own or a proxy's
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result {
    let server = Server::new(context)?;
    let wanted = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(wanted).map_err(|error| unbound(wanted, &error))?;
    let url = format!("http://{}/", listener.local_addr()?);
    if !args.host.is_loopback() {
        output::note("the explorer has no password: whoever can reach it may solve games here");
    }
    if context.json {
        output::json(&serde_json::json!({ "url": url }))?;
    } else {
        say!("The explorer is at {} (Ctrl-C stops it)", paint(BOLD, url))?;
    }
    Ok(server.serve(listener, Guard::new(args.host, args.allow_host))?)
}

fn unbound(address: SocketAddr, error: &io::Error) -> Failure {
    Failure::Other(match error.kind() {
        ErrorKind::AddrInUse => {
            format!("port {} is already in use; choose another with --port", address.port())
        }
        _ => format!("cannot listen on {address}: {error}"),
    })
}
