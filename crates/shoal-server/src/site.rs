//! What every request shares.

use std::collections::HashMap;
use std::sync::Arc;

use shoal_base::Problem;
use shoal_site::html::Audience;
use shoal_site::invitation;
use shoal_store::online::Collector;
use shoal_web::protocol::{Invitation, Setup};

use crate::assets::{Asset, assets};
use crate::bursts::Bursts;
use crate::limits::Limits;
use crate::log::{Log, Message};

pub(crate) struct Site {
    pub(crate) collector: Collector,
    pub(crate) assets: HashMap<&'static str, Asset>,
    pub(crate) invitation: Invitation,
    pub(crate) setup: Setup,
    pub(crate) secret: String,
    pub(crate) limits: Limits,
    pub(crate) bursts: Bursts,
    pub(crate) log: Log,
}

impl Site {
    pub(crate) fn new(collector: Collector, tell: fn(Message)) -> Result<Arc<Self>, Problem> {
        let (experiment, mode) = (collector.experiment(), collector.store().mode());
        // A session goes on with the trials that it began with.
        let needs_depth = experiment.has_depth()
            || experiment.online.vr.is_some()
            || collector.may_resume_another_design();
        Ok(Arc::new(Self {
            assets: assets(experiment, Audience::Online(mode), needs_depth),
            invitation: invitation::invitation(experiment, mode)?,
            setup: invitation::setup(experiment, mode),
            secret: collector.experimenter_secret()?,
            limits: Limits::default(),
            bursts: Bursts::default(),
            log: Log::new(tell),
            collector,
        }))
    }
}
