//! What each site may use: its models, its prompt and its tools.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use steward_kit::{
    config::{self, Config},
    tools,
};
use steward_llm::Model;
use steward_proto::SiteId;

use crate::prompt::Prompt;

/// The group of the tools that end a call. Calls have it, and no other site.
pub const CALL: &str = "call";
/// All that a caller may use, unless `sites.call.tools` says otherwise.
const FOR_CALLERS: &str = "clock";

pub struct Profile {
    /// In the order in which they are tried.
    pub models: Vec<Arc<Model>>,
    pub prompt: Prompt,
    tools: Vec<String>,
}

pub struct Profiles {
    usual: Profile,
    callers: Profile,
    by_site: HashMap<String, Profile>,
}

impl Profile {
    pub fn allows(&self, tool: &str, group: &str) -> bool {
        tools::lists(&self.tools, tool, group)
    }
}

impl Profiles {
    pub fn load(config: &Config) -> Result<Self> {
        let model = |(name, settings)| Ok((name, Arc::new(Model::new(String::as_str(name), settings)?)));
        let models: HashMap<&String, _> = config.llms.iter().map(model).collect::<Result<_>>()?;
        let is_a_sites =
            |name: &&String| config.sites.values().flat_map(|site| &site.llm).flatten().any(|it| it == *name);
        let usual_order = match &config.agent.llm[..] {
            [] => config.llms.keys().filter(|name| !is_a_sites(name)).cloned().collect(),
            named => named.to_vec(),
        };
        // The household's prompt and tools are not handed down to callers.
        let profile = |site: &config::Profile, is_call: bool| {
            let order = site.llm.as_ref().unwrap_or(&usual_order);
            let (prompt, mut tools) = match (is_call, site.prompt.as_deref()) {
                (true, None) => (Prompt::for_callers()?, vec![FOR_CALLERS.into()]),
                (true, own) => (Prompt::load(own)?, vec![FOR_CALLERS.into()]),
                (false, own) => {
                    (Prompt::load(own.or(config.agent.prompt.as_deref()))?, config.agent.tools.clone())
                }
            };
            tools = site.tools.clone().unwrap_or(tools);
            tools.push(if is_call { CALL.into() } else { format!("-{CALL}") });
            anyhow::Ok(Profile {
                models: order.iter().filter_map(|name| models.get(name).cloned()).collect(),
                prompt,
                tools,
            })
        };
        let of_site = |(name, site): (&String, _)| {
            let is_call = name.eq_ignore_ascii_case(CALL) || SiteId::named(&name.to_lowercase())?.is_call();
            Ok((name.clone(), profile(site, is_call)?))
        };
        Ok(Self {
            usual: profile(&config::Profile::default(), false)?,
            callers: profile(&config::Profile::default(), true)?,
            by_site: config.sites.iter().map(of_site).collect::<Result<_>>()?,
        })
    }

    pub fn of(&self, config: &Config, site: &SiteId) -> &Profile {
        let own = config.profile_of(site).and_then(|(name, _)| self.by_site.get(name));
        own.unwrap_or(if site.is_call() { &self.callers } else { &self.usual })
    }
}
