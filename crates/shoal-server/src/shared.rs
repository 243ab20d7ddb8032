//! A server that the window runs for its network. The experimenter's page has an address of its own,
//! which only this computer reaches, so that no tunnel to the participants' port can expose it.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::middleware::map_response;
use shoal_base::Problem;
use shoal_store::clock;
use shoal_store::online::Collector;
use shoal_store::results::status::Status;
use tokio::sync::oneshot;

use crate::dashboard::standing::{Category, summaries};
use crate::listener::{self, Server};
use crate::log::Message;
use crate::site::Site;
use crate::{dashboard, routes};

/// The first that is free. So the link is the same the next time, and people can go on where they stopped.
const PORTS: std::ops::Range<u16> = 8080..8100;

const TIME_TO_TYPE: Duration = Duration::from_secs(300);

/// It stops when it is dropped, which waits for the last saves and the backups.
pub struct SharedLink {
    pub port: u16,
    pub experimenter_url: String,
    site: Arc<Site>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// Numbers of people.
#[derive(Clone, Default)]
pub struct Progress {
    /// Those who have finished and will be analysed.
    pub finished: usize,
    pub under_way: usize,
    pub stopped_early: usize,
    pub excluded: usize,
    pub messages: Vec<Message>,
}

impl SharedLink {
    pub fn open(collector: Collector) -> Result<Self, Problem> {
        let free = PORTS
            .into_iter()
            .find_map(|port| Server::bind(&format!("0.0.0.0:{port}")).ok());
        let public = free.ok_or_else(|| {
            let cause = format!(
                "none of the ports {} to {} is free",
                PORTS.start,
                PORTS.end - 1
            );
            Problem::new(
                "the link",
                cause,
                "Close other servers, or let Shoal through the firewall.",
            )
        })?;
        let (private, site) = (Server::bind("127.0.0.1:0")?, Site::new(collector, drop)?);
        let (address, own) = (public.address(), Arc::clone(&site));
        let experimenter_url = format!(
            "http://{}/{}",
            private.address(),
            dashboard::path(&site.secret)
        );
        let pages = dashboard::router().layer(map_response(routes::secure));
        let servers = vec![
            (public, routes::router(Arc::clone(&site), Router::new())),
            (private, pages.with_state(Arc::clone(&site))),
        ];
        let (stop, stopped) = oneshot::channel();
        let serve = move || {
            let end = async { stopped.await.or(Ok(())) };
            if let Err(error) = listener::serve(&own, servers, end) {
                own.log
                    .add_recurring(listener::cannot_serve(address, &error));
            }
        };
        Ok(Self {
            port: address.port(),
            experimenter_url,
            site,
            stop: Some(stop),
            thread: Some(thread::spawn(serve)),
        })
    }

    /// Stops, and returns what was said meanwhile, such as that an erasure has not reached a backup.
    pub fn close(self) -> Vec<Message> {
        let (site, began) = (Arc::clone(&self.site), clock::now());
        drop(self);
        let logged = site.log.latest().into_iter();
        logged
            .filter_map(|(time, message)| (time >= began).then_some(message))
            .collect()
    }

    /// Work that reads every session, and so should not hold up a window.
    pub fn count(&self) -> impl FnOnce() -> Result<Progress, Problem> + use<> {
        let site = Arc::clone(&self.site);
        move || {
            let status = Status::of(site.collector.store(), &[])?;
            let logged = site.log.latest().into_iter().map(|(_, message)| message);
            let damage = status.damage.iter().cloned().map(Message::Warning);
            let mut progress = Progress {
                messages: damage.chain(logged).collect(),
                ..Progress::default()
            };
            for (session, summary) in summaries(&site, &status) {
                // Someone has finished at their last trial, and may still be typing their closing answers.
                let is_there = session.is_open()
                    && clock::since(summary.last_active, clock::now()) < TIME_TO_TYPE;
                *match Category::of(&site, &summary) {
                    Category::Finished | Category::Excluded if is_there => &mut progress.under_way,
                    Category::Finished => &mut progress.finished,
                    Category::UnderWay => &mut progress.under_way,
                    Category::DroppedOut | Category::Left => &mut progress.stopped_early,
                    Category::Excluded => &mut progress.excluded,
                } += 1;
            }
            Ok(progress)
        }
    }
}

impl Drop for SharedLink {
    fn drop(&mut self) {
        self.stop = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
