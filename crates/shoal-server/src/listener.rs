//! Takes connections until the program is told to stop, and sees to the backups meanwhile.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use shoal_base::Problem;
use shoal_store::lab::SelfErasure;
use shoal_store::online::Collector;
use tokio::signal;
use tokio::sync::Semaphore;

use crate::limits::{MAX_CONNECTIONS, READ_TIMEOUT};
use crate::log::Message;
use crate::site::Site;
use crate::{dashboard, routes};

const BACKUP_INTERVAL: Duration = Duration::from_secs(15);
/// How long the last saves, and then the backups, get at the end.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Takes the address, as in `127.0.0.1:8080`.
    pub fn bind(address: &str) -> Result<Self, Problem> {
        let bound = TcpListener::bind(address).and_then(|listener| {
            Ok(Self {
                address: listener.local_addr()?,
                listener,
            })
        });
        bound.map_err(|error| {
            let next_step = match error.kind() {
                ErrorKind::AddrInUse => "Stop the program that has this port, or name another, as in: --listen 127.0.0.1:8081",
                _ => "Name one of this computer's addresses and a port above 1023, as in: --listen 127.0.0.1:8080",
            };
            Problem::new(address, format!("cannot listen here: {error}"), next_step)
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until Ctrl-C or a service manager stops it. `started` is given the path of the experimenter's page.
    pub fn run(
        self,
        collector: Collector,
        tell: fn(Message),
        started: impl FnOnce(&str),
    ) -> Result<(), Problem> {
        let (site, address) = (Site::new(collector, tell)?, self.address);
        let router = routes::router(Arc::clone(&site), dashboard::router());
        serve(&site, vec![(self, router)], async {
            let stopped = stop_signal()?;
            started(&dashboard::path(&site.secret));
            stopped.await;
            Ok(())
        })
        .map_err(|error| cannot_serve(address, &error))
    }
}

pub(crate) fn cannot_serve(address: SocketAddr, error: &io::Error) -> Problem {
    Problem::new(
        address.to_string(),
        format!("cannot serve: {error}"),
        "Try again.",
    )
}

/// Until `end` is over. Then it waits for the last saves, and for the backups.
pub(crate) fn serve(
    site: &Site,
    servers: Vec<(Server, axum::Router)>,
    end: impl Future<Output = io::Result<()>>,
) -> io::Result<()> {
    // Many systems start at 1,024. Where it cannot be raised, further connections wait.
    let _ = rlimit::increase_nofile_limit(2 * MAX_CONNECTIONS as u64);
    let runtime = tokio::runtime::Runtime::new()?;
    runtime.block_on(async {
        for (Server { listener, .. }, router) in servers {
            listener.set_nonblocking(true)?;
            tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, router));
        }
        tokio::select! {
            () = keep_up(site) => Ok(()),
            ended = end => ended,
        }
    })?;
    runtime.shutdown_timeout(PATIENCE);
    report(site, site.collector.finish(PATIENCE));
    let backups = site.collector.backups();
    for backup in backups.iter().filter(|backup| backup.busy) {
        site.log.add(Message::Warning(Problem::new(
            backup.folder.display(),
            "this backup is behind: it did not answer in time",
            "Run `shoal backup`.",
        )));
    }
    Ok(())
}

fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut other = signal::unix::signal(signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut other = signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = signal::ctrl_c() => {}
            _ = other.recv() => {}
        }
    })
}

/// Not `axum::serve`, which waits for a silent client for ever.
pub(crate) async fn accept(listener: tokio::net::TcpListener, router: axum::Router) {
    let service = TowerToHyperService::new(router);
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Ok(permit) = Arc::clone(&room).try_acquire_owned() else {
            continue;
        };
        let _ = stream.set_nodelay(true);
        let service = service.clone();
        let with_peer = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer.ip());
            service.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(READ_TIMEOUT)
            .max_buf_size(64 << 10)
            .serve_connection(TokioIo::new(stream), with_peer);
        tokio::spawn(async move { drop((connection.await, permit)) });
    }
}

async fn keep_up(site: &Site) {
    loop {
        tokio::time::sleep(BACKUP_INTERVAL).await;
        report(site, site.collector.take_erasures());
        site.collector.back_up();
    }
}

fn report(site: &Site, erasures: Vec<SelfErasure>) {
    for erasure in erasures {
        let again = format!("run: shoal withdraw \"{}\"", erasure.participant);
        let problems = (erasure.remaining().into_iter()).chain(erasure.warnings().iter().cloned());
        let mut messages = vec![Message::Note(erasure.summary(&again))];
        messages.extend(problems.map(Message::Warning));
        site.log.add_together(messages);
    }
    for backup in site.collector.backups() {
        for problem in backup.failure.clone().into_iter().chain(backup.warnings()) {
            site.log.add_recurring(problem);
        }
    }
}
