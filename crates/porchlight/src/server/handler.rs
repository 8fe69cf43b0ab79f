//! Speaks MCP, in either era, and sends each call to the sidecar or to this process's own engine.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use porchlight_engine::{Caller, Code, Error, PERSON, Progress, Scope, locked, words};
use porchlight_tools::{Block, Options, Reply, Request, Toolset};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::mpsc;

use super::{Report, Runner};
use crate::link::Link;
use crate::setup;

/// The client name under which the set-up is checked.
pub const DOCTOR: &str = "porchlight-doctor";

#[derive(Clone)]
pub struct Server(Arc<State>);

struct State {
    runner: Arc<Runner>,
    link: Link,
    caller: Caller,
    options: Options,
    sets: Vec<Toolset>,
    /// The ID of the assistant whose configuration started this server.
    client: Option<String>,
    owes_notice: AtomicBool,
    /// The names under which it has been reached so far. Over HTTP there may be several.
    reached_as: Mutex<BTreeSet<String>>,
}

impl Server {
    pub fn new(
        runner: Arc<Runner>,
        caller: Caller,
        options: Options,
        sets: Vec<Toolset>,
        client: Option<String>,
    ) -> Self {
        let owes_notice =
            (sets.contains(&Toolset::Conduit) && matches!(caller.scope, Scope::SavedOr(_))).into();
        Self(Arc::new(State {
            runner,
            link: Link::default(),
            caller,
            options,
            sets,
            client,
            owes_notice,
            reached_as: Mutex::default(),
        }))
    }

    /// Well above the limit for a request, so that one that is too large still gets its refusal.
    pub fn most_request_bytes(&self) -> usize {
        usize::try_from(self.0.caller.limits.payload_bytes.saturating_mul(8))
            .unwrap_or(usize::MAX)
            .max(128 << 20)
    }

    /// `client_name` is what the client calls itself.
    pub async fn call(
        &self,
        tool: String,
        arguments: serde_json::Map<String, serde_json::Value>,
        client_name: Option<&str>,
        report: Report,
    ) -> Reply {
        self.reached_by(client_name);
        let State { runner, caller, options, .. } = &*self.0;
        let request = Request {
            tool,
            arguments,
            caller: Caller {
                actor: self.actor(client_name),
                is_checking_setup: self.is_the_doctor(client_name),
                ..caller.clone()
            },
            options: options.clone(),
        };
        let fallback = match &caller.scope {
            Scope::Saved => None,
            Scope::Given(folders) => Some(folders),
            Scope::SavedOr(folders) => {
                runner.engine.settings().is_ok_and(|settings| settings.folders.is_none()).then_some(folders)
            }
        };
        let Some(folders) = fallback else {
            let answered = if runner.is_sidecar() {
                None
            } else {
                self.0.link.hand_over(runner.engine.home(), &request, &report).await
            };
            return match answered {
                Some(reply) => reply,
                None => runner.run(request, report).await,
            };
        };
        let tool = request.tool.clone();
        let mut reply = runner.run(request, report).await;
        if self.0.owes_notice.load(Ordering::Relaxed) {
            let paths: Vec<_> =
                folders.iter().map(|folder| folder.path.to_string_lossy().into_owned()).collect();
            self.0
                .owes_notice
                .store(!porchlight_tools::with_notice(&mut reply, &tool, options, &paths), Ordering::Relaxed);
        }
        reply
    }

    /// The name of the assistant whose configuration, written by Connect, started this server.
    fn connected_name(&self) -> Option<&'static str> {
        self.0.client.as_deref().and_then(porchlight_clients::display_name)
    }

    /// The check of a connected assistant's set-up is the person's own doing. Any other program that
    /// calls itself so is treated like the rest.
    fn is_the_doctor(&self, client_name: Option<&str>) -> bool {
        let is_admitted =
            |name| self.0.runner.engine.settings().is_ok_and(|settings| settings.admission.admits(name));
        client_name == Some(DOCTOR) && self.connected_name().is_some_and(is_admitted)
    }

    fn actor(&self, client_name: Option<&str>) -> String {
        if self.is_the_doctor(client_name) {
            return PERSON.to_owned();
        }
        match self.connected_name().or_else(|| porchlight_clients::name_in_handshake(client_name?)) {
            Some(name) => name.to_owned(),
            None => {
                // Over HTTP the older protocol has no sessions, so the library gives its own name for the caller's.
                let name = client_name
                    .map(|name| if name == "rmcp" { "A program over HTTP" } else { name.trim() })
                    .filter(|name| !matches!(*name, "" | PERSON));
                words::clipped(&words::one_line(name.unwrap_or("An assistant")), 60)
            }
        }
    }

    /// Notes that the assistant has really reached the server. A bare probe does not count.
    fn reached_by(&self, client_name: Option<&str>) {
        let name = self.actor(client_name);
        if name == PERSON || !locked(&self.0.reached_as).insert(name.clone()) {
            return;
        }
        let (engine, id) =
            (self.0.runner.engine.clone(), self.0.client.clone().filter(|_| self.connected_name().is_some()));
        let record = move || {
            let registry = setup::registry(&engine)?;
            id.iter().try_for_each(|id| registry.record_handshake(id))?;
            // An entry that was copied into another configuration is set up by hand too.
            let is_ours =
                |id: &String| registry.registered_command(id).is_ok_and(|command| command.is_some());
            let is_admitted = engine.settings().is_ok_and(|settings| settings.admission.admits(&name));
            if id.is_none_or(|id| !is_ours(&id) && is_admitted) {
                registry.record_visitor(&name)?;
            }
            engine.home().signal(porchlight_api::Topic::Assistants);
            anyhow::Ok(())
        };
        tokio::task::spawn_blocking(|| {
            record().inspect_err(|error| tracing::warn!(%error, "the handshake was not recorded"))
        });
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("porchlight", setup::VERSION).with_title("Porchlight"))
            .with_instructions(porchlight_tools::INSTRUCTIONS)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.reached_by(context.peer.peer_info().as_ref().map(|info| info.client_info.name.as_str()));
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.reached_by(client_name(&context).as_deref());
        let tools =
            porchlight_tools::listing(&self.0.sets, &self.0.options).into_iter().map(serde_json::from_value);
        Ok(ListToolsResult::with_all_items(tools.collect::<Result<_, _>>().map_err(internal)?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, client_name) = (request.name.into_owned(), client_name(&context));
        let (sender, mut reports) = mpsc::unbounded_channel::<Progress>();
        let report = Arc::new(move |progress| drop(sender.send(progress)));
        let mut calling = std::pin::pin!(self.call(
            tool.clone(),
            request.arguments.unwrap_or_default(),
            client_name.as_deref(),
            report
        ));
        let mut told = 0.0;
        let reply = loop {
            tokio::select! {
                reply = &mut calling => break reply,
                () = context.ct.cancelled() => break porchlight_tools::failure(&tool, &Error::new(Code::Cancelled, "The call was cancelled.")),
                Some(Progress { message, done, total }) = reports.recv() => {
                    let Some(token) = context.meta.get_progress_token() else { continue };
                    // The protocol wants it to grow, though a call's later stages count from zero again.
                    told = f64::max(told + 1.0, done as f64);
                    let mut progress = ProgressNotificationParam::new(token, told).with_message(message);
                    progress.total = total.map(|total| total as f64).filter(|&total| told <= total);
                    let _ = context.peer.notify_progress(progress).await;
                }
            }
        };
        let block = |block| match block {
            Block::Text { text } => Ok(ContentBlock::text(text)),
            other => serde_json::to_value(other).and_then(serde_json::from_value).map_err(internal),
        };
        let content = reply.content.into_iter().map(block).collect::<Result<_, _>>()?;
        let mut result = CallToolResult::success(content);
        result.is_error = reply.is_error.then_some(true);
        Ok(result.into())
    }
}

fn client_name(context: &RequestContext<RoleServer>) -> Option<String> {
    context.client_info().map(|info| info.name)
}

fn internal(error: serde_json::Error) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}
